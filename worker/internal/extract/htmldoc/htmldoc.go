// Package htmldoc extracts the content and metadata of an HTML page. It uses no network.
package htmldoc

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/layout"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/meta"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/pick"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/tree"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/write"
)

// ErrNoMatch is the error of a selector that matches nothing.
var ErrNoMatch = errors.New("the selector matches nothing on the page")

// Heading is a heading of the content, with the byte offset of its block.
type Heading = write.Heading

// Document is what a page says.
type Document struct {
	Title, Content                                              string
	Author, Date, Language, Description, SiteName, CanonicalURL string
	Headings                                                    []Heading
	Warnings                                                    []string
	Omitted                                                     []shared.Omission
}

// Extract reads a page that is already UTF-8.
func Extract(source string, opts Options) (*Document, error) {
	page, err := Parse(source, opts)
	if err != nil {
		return nil, err
	}
	return page.Document(pick.Trained), nil
}

// Page is a page that is laid out, with its content yet to be chosen. Training needs the two steps apart.
type Page struct {
	Layout   *layout.Page
	opts     Options
	facts    meta.Facts
	revealed map[*html.Node]bool
	warnings []string
}

// Parse lays out the part of a page that the options ask for.
func Parse(source string, opts Options) (*Page, error) {
	selector, exclude, err := opts.selectors()
	if err != nil {
		return nil, err
	}
	root := tree.Parse(source)
	view := layout.View{Root: root, Revealed: map[*html.Node]bool{}, Tags: strings.Count(source, "<")}
	p := &Page{Layout: layout.Build(view), opts: opts, revealed: view.Revealed}
	if placeStreamed(p.Layout, &view) {
		p.Layout = layout.Build(view)
	}
	shell := needsScripts(p.Layout)
	for i := 0; i < mostReveals && revealContent(p.Layout, &view); i++ {
		p.Layout = layout.Build(view)
	}
	p.facts = meta.Read(p.Layout)
	if isChallenge(p.Layout, p.facts.Tab, source) {
		p.warnings = append(p.warnings, shared.WarnBotChallenge)
	} else if shell && p.Layout.Size <= littleText {
		p.warnings = append(p.warnings, shared.WarnNeedsJavaScript)
	}
	if selector != nil || exclude != nil {
		err = p.narrow(view, selector, exclude)
	}
	return p, err
}

// Document chooses the content and writes it.
func (p *Page) Document(score pick.Scorer) *Document {
	f, links := p.facts, write.NewLinks(p.opts.URL, p.facts.Base)
	doc := &Document{
		Title: f.Title, Author: f.Author, Date: f.Date, Language: f.Language, Description: f.Description,
		SiteName: f.SiteName, CanonicalURL: links.Resolve(f.Canonical), Warnings: slices.Clone(p.warnings),
	}
	chosen := p.choose(score)
	keep := chosen.keep
	doc.Omitted, doc.Warnings = chosen.omitted, append(doc.Warnings, chosen.warnings...)
	format := write.Markdown
	switch p.opts.Format {
	case "text":
		format = write.Text
	case "html":
		format = write.HTML
	}
	doc.Content, doc.Headings = format(write.Source{Page: p.Layout, Keep: keep, Links: links})
	if p.keepsHidden(keep) {
		doc.Warnings = append(doc.Warnings, shared.WarnHiddenText)
	}
	if doc.Content == "" {
		doc.Warnings = append(doc.Warnings, shared.WarnEmpty)
	}
	return doc
}

func (p *Page) keepsHidden(keep []bool) bool {
	for i := 0; i < len(p.Layout.Nodes) && len(p.revealed) > 0; i++ {
		if n := &p.Layout.Nodes[i]; p.revealed[n.HTML] {
			if slices.Contains(keep[n.From:n.To], true) {
				return true
			}
			i = int(n.End) - 1
		}
	}
	return false
}
