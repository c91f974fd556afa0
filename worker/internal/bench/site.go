package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/askvalet/valet/worker/internal/eval/corpus"
)

// maxSites is how many loopback addresses the site may listen on.
const maxSites = 10_000

// site serves the real pages as /0.html and so on, and some made ones. It runs
// in the benchmark's own process, so its CPU is in no figure.
type site struct {
	dir    string
	routes *http.ServeMux
	server *http.Server

	mu    sync.Mutex
	hosts map[int]string
}

func startSite(dir string, pages []corpus.Page) (*site, error) {
	s := &site{dir: dir, routes: http.NewServeMux(), hosts: map[int]string{}}
	s.server = &http.Server{Handler: s.routes}
	s.routes.Handle("/", http.FileServer(http.Dir(dir)))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	files := map[string]string{
		"robots.txt": "User-agent: *\nDisallow: /private\nDisallow: /*?session=\n",
		"small.txt":  strings.Repeat("Pears ripen in autumn, and keep well in the cold. ", 41)[:2048],
		"100k.html":  article(100 << 10), "1m.html": article(1000 << 10), "10m.html": article(10 << 20),
	}
	for i, page := range pages {
		files[pageFile(i)] = page.HTML
	}
	for name, text := range files {
		if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *site) stop() { _ = s.server.Close() } // the benchmark is over

func (s *site) path(file string) string { return filepath.Join(s.dir, file) }

// url returns a file's URL on one of the sites, each of which has a loopback address of its own.
func (s *site) url(site int, file string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hosts[site] == "" {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.%d.%d:0", site/250, site%250+1))
		if err != nil {
			log.Print(err) // the call fails, and its section reports that
			return ""
		}
		go func() { _ = s.server.Serve(listener) }() // it ends with stop
		s.hosts[site] = listener.Addr().String()
	}
	return "http://" + s.hosts[site] + "/" + file
}

func pageFile(i int) string { return fmt.Sprint(i, ".html") }

func (s *site) page(i int) string { return s.url(0, pageFile(i)) }

// article makes a page with as many tags to the byte as an ordinary one has.
func article(size int) string {
	var page strings.Builder
	page.WriteString("<!doctype html><title>Orchard notes</title><nav><a href=/>Home</a></nav><main>")
	for i := 0; page.Len() < size; i++ {
		fmt.Fprintf(&page, `<section class="note"><h2>Row %d</h2><p>The pears in row %[1]d were <em>pruned</em> `+
			`in February and thinned in June, which left <a href="/rows/%[1]d">fewer and larger fruit</a> `+
			`than in the year before. They were picked hard, and ripened indoors.</p>`+
			`<ul><li>Watered %[1]d times</li><li>No scab was seen in row %[1]d</li></ul></section>`, i)
	}
	return page.String()[:size]
}
