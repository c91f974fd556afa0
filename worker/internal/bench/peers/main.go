// Command peers serves the benchmark's baselines in Go behind the same HTTP face
// as a worker. It is a module of its own, so that Valet does not depend on them.
//
//	PORT=8080 peers bare|colly
package main

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"os"
	"runtime"

	"codeberg.org/readeck/go-readability/v2"
	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/gocolly/colly/v2"
)

func main() {
	// The baselines get the same floor under their heap as the worker has.
	defer runtime.KeepAlive(make([]byte, 48<<20))
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	fetch := bareGet(&http.Client{Transport: transport})
	if os.Args[len(os.Args)-1] == "colly" {
		fetch = collyStack(transport)
	}
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if err := fetch(r.URL.Query().Get("url")); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
	log.Print(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}

func bareGet(client *http.Client) func(string) error {
	return func(url string) error {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.ReadAll(resp.Body)
		return err
	}
}

func collyStack(transport http.RoundTripper) func(string) error {
	base := colly.NewCollector(colly.AllowURLRevisit())
	base.IgnoreRobotsTxt = false
	base.WithTransport(transport)
	return func(url string) error {
		collector := base.Clone() // clones share the robots.txt cache
		collector.OnResponse(func(r *colly.Response) {
			// A page with no article has still been paid for.
			article, err := readability.FromReader(bytes.NewReader(r.Body), r.Request.URL)
			if err == nil && article.Node != nil {
				_, _ = htmltomarkdown.ConvertNode(article.Node)
			}
		})
		return collector.Visit(url)
	}
}
