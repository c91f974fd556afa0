//go:build unix

package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/eval/corpus"
	"github.com/askvalet/valet/worker/internal/extract"
)

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?([\w-]+)`)

// reportCharsets counts the pages that read differently when their header names no charset. The sets hold every page
// as UTF-8, so one whose <meta> names another charset no longer says what it is, and is counted apart.
func reportCharsets(pages []corpus.Page) error {
	extractor := extract.New("")
	request, err := extract.NewRequest(shared.ScrapeArgs{Scope: "full", Format: "text"})
	if err != nil {
		return err
	}
	hash := func(page corpus.Page, contentType string) string {
		source := extract.Source{URL: page.URL, ContentType: contentType, Body: []byte(page.HTML)}
		out, err := extractor.Extract(context.Background(), source, request)
		if err != nil {
			return err.Error()
		}
		return out.ContentSHA256
	}
	var all, truthful corpus.Count
	for _, page := range pages {
		if page.Set != corpus.WCXB && page.Set != corpus.Articles {
			continue
		}
		differs := hash(page, "text/html") != hash(page, "text/html; charset=utf-8")
		all.Add(differs)
		if named := metaCharset.FindStringSubmatch(page.HTML); named == nil || strings.EqualFold(named[1], "utf-8") {
			truthful.Add(differs)
		}
	}
	fmt.Printf("%-48s %v\n", "pages that differ as bare text/html", all)
	fmt.Printf("%-48s %v\n", "the same, where no <meta> names another charset", truthful)
	return nil
}
