// Package dom parses HTML and finds elements in it, in time that is bounded by the size of the page.
package dom

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The standard's tree construction is quadratic on some input, such as text between a million stray end tags.
// It is given many times what a real page needs.
const (
	patience        = 750 * time.Millisecond
	patiencePerByte = 200 * time.Nanosecond
	readSize        = 16 << 10
)

// Parse returns the tree that a browser would build before any script runs. The text of scripts and of large style
// sheets is left out, and so are the paths of drawings. A page that is too deep or too costly for that gets a simpler
// tree with the same text. Once ctx ends, the rest of the page is left out.
func (s *Survey) Parse(ctx context.Context) *html.Node {
	root := s.parseDocument(ctx)
	if s.noscript {
		parseNoscripts(root)
	}
	return root
}

// parseNoscripts parses the text of each <noscript> by itself. Authors never see it parsed,
// so it often leaves an element open, which would swallow the rest of the page.
func parseNoscripts(n *html.Node) {
	if text := n.FirstChild; n.DataAtom == atom.Noscript && text != nil && text == n.LastChild &&
		text.Type == html.TextNode &&
		n.Namespace == "" {
		n.RemoveChild(text)
		parseSimply(n, strings.NewReader(text.Data))
		return
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		parseNoscripts(c)
	}
}

func (s *Survey) parseDocument(ctx context.Context) *html.Node {
	if !s.explosive {
		standard, cancel := context.WithTimeout(ctx, patience+time.Duration(s.bytes)*patiencePerByte)
		defer cancel()
		if root, err := html.Parse(&reader{ctx: standard, parts: slices.Clone(s.parts)}); err == nil {
			return root
		}
	}
	root := &html.Node{Type: html.DocumentNode}
	parseSimply(root, &reader{ctx: ctx, parts: s.parts})
	return root
}

// reader reads parts of a page until its context ends.
type reader struct {
	ctx   context.Context
	parts []string
}

func (r *reader) Read(p []byte) (int, error) {
	for len(r.parts) > 0 && r.parts[0] == "" {
		r.parts = r.parts[1:]
	}
	if len(r.parts) == 0 {
		return 0, io.EOF
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n := copy(p[:min(len(p), readSize)], r.parts[0])
	r.parts[0] = r.parts[0][n:]
	return n, nil
}
