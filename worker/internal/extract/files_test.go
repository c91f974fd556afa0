package extract_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract"
)

func readFile(t testing.TB, name, contentType, body string, args shared.ScrapeArgs) (*shared.Page, error) {
	t.Helper()
	request, err := extract.NewRequest(args)
	if err != nil {
		t.Fatal(err)
	}
	source := extract.Source{URL: "https://example.com/" + name, ContentType: contentType, Body: []byte(body)}
	defer clear(source.Body) // which spoils any part of the page that is not a copy
	return extract.New("").Extract(t.Context(), source, request)
}

const (
	notebook = `{"nbformat": 4, "metadata": {"language_info": {"name": "python"}}, "cells": [
		{"cell_type": "markdown", "source": ["# Yield\n", "![plot](data:image/png;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA)"]},
		{"cell_type": "code", "source": "crop.sum()", "outputs": [{"data": {"text/plain": ["41"]}},
			{"data": {"image/png": "AAAA", "text/plain": "<Figure>"}}, {"ename": "E", "traceback": ["\u001b[31mKeyError"]}]}]}`
	rss = `<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Orchard</title>
		<item><title>Caf` + "\xe9" + `</title><link>/cafe</link><pubDate>Sun, 01 Mar 2026 09:00:00 GMT</pubDate>
		<description>&lt;div hidden&gt;unclosed</description></item><item><title>Frost</title><description>&lt;b&gt;Late&lt;/b&gt;</description></item></channel></rss>`
	table = "| fruit | kg |\n| --- | --- |\n| pear, red | 4 |"
)

func TestConvertTurnsDataIntoMarkdownUnlessToldNotTo(t *testing.T) {
	for _, c := range []struct{ name, contentType, body, want string }{
		{"a.ipynb", "text/plain", notebook, "# Yield\n\nplot\n\n```python\ncrop.sum()\n```\n\n```output\n41\n```\n\n" +
			"```output\n(an image) <Figure>\n```\n\n```output\nKeyError\n```"},
		{"feed", "application/rss+xml", rss, "# Orchard\n\n## [Café](https://example.com/cafe)\n\n2026-03-01T09:00:00Z\n\n## Frost\n\n**Late**"},
		{"a", "text/csv", "fruit,kg\n\"pear, red\",4\n", table},
		{"a.csv", "text/plain", "\ufefffruit;kg\r\npear, red;4\r\n", table},
		{"a", "text/csv", "sep=;\r\nfruit;kg\r\npear, red;4", table},
		{"a", "text/tab-separated-values", "fruit\tkg\rpear, red\t4\r", table},
		{"README.md", "application/octet-stream", "<div>\n\n__Pears__", "**Pears**"},
		{"a", "application/json", `{"items": [1]}`, `{"items": [1]}`},
	} {
		page, err := readFile(t, c.name, c.contentType, c.body, shared.ScrapeArgs{})
		if err != nil || strings.TrimSpace(page.Content) != c.want {
			t.Errorf("%s: got %q (%v), want %q", c.contentType, page, err, c.want)
		}
		page, err = readFile(t, c.name, c.contentType, c.body, shared.ScrapeArgs{Convert: new(false)})
		if err != nil || !strings.HasPrefix(page.Content, strings.TrimPrefix(c.body, "\ufeff")[:5]) {
			t.Errorf("%s did not pass through: %q (%v)", c.contentType, page, err)
		}
	}
}

func TestEveryPieceOfACSVHasItsHeader(t *testing.T) {
	body := "tree,kg\n"
	for i := range 300 {
		body += fmt.Sprintf("tree%d,%d\n", i, i)
	}
	for _, args := range []shared.ScrapeArgs{{Offset: 2000}, {Focus: "tree250"}} {
		args.MaxChars = 400
		page, err := readFile(t, "a", "text/csv", body, args)
		if err != nil || !strings.HasPrefix(page.TableHeader+page.Content, "| tree | kg |\n| --- | --- |") || !strings.Contains(page.Content, args.Focus) {
			t.Errorf("%+v: got %q (%v)", args, page, err)
		}
	}
}

func gzipped(text string) string {
	var out strings.Builder
	packer, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return out.String()
}

func TestAGzippedFileReadsAsWhatItHolds(t *testing.T) {
	samples, _ := filepath.Glob("testdata/samples/*")
	for _, sample := range samples {
		body, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(sample)
		if strings.HasSuffix(name, ".pdf") {
			continue // the engine is slow to start, and sees only the bytes
		}
		want := scrape(t, name, "", string(body), shared.ScrapeArgs{Links: "none"})
		for _, contentType := range []string{"application/gzip", "application/octet-stream"} {
			got := scrape(t, name+".gz", contentType, gzipped(string(body[:9]))+gzipped(string(body[9:]))+strings.Repeat("\x00", 20), shared.ScrapeArgs{Links: "none"})
			if got.Content != want.Content || got.ContentType != want.ContentType || got.Truncated {
				t.Errorf("%s as %s: got %s, %q", name, contentType, got.ContentType, got.Content)
			}
		}
	}
}

func TestAGzippedFileHasTheLimitsOfWhatItHolds(t *testing.T) {
	lines := gzipped(strings.Repeat("a line\n", 1<<17))
	for name, body := range map[string]string{"a long text": strings.Repeat(lines, 1000), "a text that is cut off": lines[:len(lines)/2]} {
		page := scrape(t, "log.gz", "application/gzip", body, shared.ScrapeArgs{})
		if !strings.HasPrefix(page.Content, "a line\n") || page.TotalChars > extract.MaxTextBytes || !slices.Contains(page.Warnings, shared.WarnBodyCut) {
			t.Errorf("%s: got %d characters with %v", name, page.TotalChars, page.Warnings)
		}
	}
	for want, body := range map[string]string{
		"too_large: the file is over the limit of 64 MiB":       gzipped("%PDF-1.7\n") + strings.Repeat(lines, 1000),
		"unsupported_content: the page is \"application/gzip\"": gzipped(lines),
		"unsupported_content: the file is gzipped, and damaged": lines[:3] + "\x00 not really",
	} {
		if _, err := readFile(t, "a.gz", "application/gzip", body, shared.ScrapeArgs{}); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzFiles reads the same bytes as each kind. The answer must be a page, or an error with a code.
func FuzzFiles(f *testing.F) {
	for _, seed := range []string{notebook, rss, "a;b\n\"c", "GIF89a", "PK\x03\x04", gzipped("a,b\n1,2"), "\xff\xd8Exif\x00\x00II*\x00\xff\xff\xff\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, contentType := range []string{"text/csv", "application/xml", "image/jpeg", "application/zip"} {
			if _, err := readFile(t, "a", contentType, body, shared.ScrapeArgs{}); err != nil && !errors.As(err, new(*shared.Error)) {
				t.Errorf("%s: the error has no code: %v", contentType, err)
			}
		}
	})
}
