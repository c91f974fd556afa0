// Package corpus reads the benchmark pages and scores extracted text as their benchmarks do.
// Only training, evaluation and tests use it.
package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/url"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/net/publicsuffix"
)

// The sets of pages, by the names of their files.
const (
	WCXB     = "wcxb-dev.jsonl.zst"
	Articles = "articles.jsonl.zst"
	News     = "news.jsonl.zst" // its licence allows measuring only, so nothing may learn from it
	Mixed    = "mixed.jsonl.zst"
	Snippets = "snippets.jsonl.zst"
	Manuals  = "manuals.jsonl.zst" // written by FetchManuals
)

// Page is a real page with its main content marked.
type Page struct {
	Set         string `json:"-"`
	ID          string `json:"id"`
	URL         string `json:"url"`
	Type        string `json:"type"`
	Language    string `json:"language"`
	MainContent string `json:"main_content"`
	HTML        string `json:"html"`
	Title       string `json:"title"`
	Author      string `json:"author"`
	Date        string `json:"date"`
	// With and Without are phrases that must and must not be kept. The snippets have them in place of MainContent.
	With    []string `json:"with"`
	Without []string `json:"without"`
	// Generator is the program that wrote a manual, and Passages are the paragraphs, terms, headings and code
	// blocks of its page's own text.
	Generator string   `json:"generator"`
	Passages  []string `json:"passages"`
}

// Read returns the pages of the published sets in one directory, and of the manuals in another.
func Read(published, manuals string) ([]Page, error) {
	var pages []Page
	for _, set := range []string{WCXB, Articles, News, Mixed, Snippets, Manuals} {
		dir := published
		if set == Manuals {
			dir = manuals
		}
		more, err := ReadSet(dir, set)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", set, err)
		}
		pages = append(pages, more...)
	}
	return pages, nil
}

// ReadLarge returns WCXB and the articles, which are whole pages as sites serve them today.
func ReadLarge(dir string) ([]Page, error) {
	wcxb, wcxbErr := ReadSet(dir, WCXB)
	articles, articlesErr := ReadSet(dir, Articles)
	return append(wcxb, articles...), cmp.Or(wcxbErr, articlesErr)
}

// ReadSet returns the pages of one set.
func ReadSet(dir, set string) ([]Page, error) {
	file, err := os.Open(filepath.Join(dir, set))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := zstd.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer lines.Close()
	var pages []Page
	for decoder := json.NewDecoder(lines); decoder.More(); {
		page := Page{Set: set}
		if err := decoder.Decode(&page); err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// Site is a hash of the page's registered domain, or of a manual's generator. Folds are split on it, so that no site
// or generator is on both sides.
func (p Page) Site() uint32 {
	site := p.ID
	if p.Generator != "" {
		site = p.Generator
	} else if address, err := url.Parse(p.URL); err == nil {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(address.Hostname()); err == nil {
			site = domain
		}
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(site))
	return hash.Sum32()
}
