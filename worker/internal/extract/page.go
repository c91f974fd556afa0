package extract

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/extract/write"
)

// Limits on the metadata, and on the list of a page's links.
const (
	maxFactChars, maxDescriptionChars = 500, 2000
	maxLinks, maxLinkBytes            = 2000, 400 << 10
	maxLinkTextChars                  = 200
)

// pageOf writes a document, and returns the part of it that the request asks for.
func pageOf(doc *document.Document, request Request, meter *document.Meter) (*shared.Page, error) {
	out, err := write.Document(doc, request.write, meter)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(out.Content), len(out.Content))) // with no copy
	page := &shared.Page{
		Metadata: bounded(doc.Metadata), Omitted: doc.Omitted, Image: doc.Picture, Truncated: doc.Incomplete,
		TotalChars: utf8.RuneCountInString(out.Content), ContentSHA256: hex.EncodeToString(sum[:]),
	}
	if strings.TrimSpace(out.Content) == "" && doc.Picture == nil {
		doc.Warn(shared.WarnEmpty)
	}
	linksCut := doc.AddressesCut && !request.write.NoLinks && request.write.Format != write.Text
	if request.listLinks {
		page.Links, linksCut = linkList(doc)
	}
	if linksCut {
		doc.Warn(shared.WarnLinksCut)
	}
	if err := choosePart(page, out, request, meter); err != nil {
		return nil, err
	}
	page.Title, page.Warnings = page.Metadata.Title, doc.Warnings
	return page, nil
}

// bounded returns metadata whose words are each one clean line of a bounded length, whichever reader gave them.
func bounded(m shared.Metadata) shared.Metadata {
	for _, fact := range []*string{&m.Title, &m.Author, &m.Date, &m.Language, &m.SiteName} {
		*fact = sanitize.Line(*fact, maxFactChars)
	}
	m.Description = sanitize.Line(m.Description, maxDescriptionChars)
	return m
}

// linkList returns each distinct link of a document, and reports whether a limit cut the list.
func linkList(doc *document.Document) (links []shared.Link, cut bool) {
	links, index, size := []shared.Link{}, map[string]int{}, 0
	for link := range doc.Links() {
		link.Text = sanitize.Line(link.Text, maxLinkTextChars)
		switch at, known := index[link.URL]; {
		case link.URL == "":
			cut = true
		case known && links[at].Text == "":
			links[at].Text = link.Text
		case known:
		case len(links) == maxLinks || size > maxLinkBytes:
			return links, true
		default:
			index[link.URL], links, size = len(links), append(links, link), size+len(link.Text)+len(link.URL)
		}
	}
	return links, cut || doc.AddressesCut && doc.AllLinks == nil
}
