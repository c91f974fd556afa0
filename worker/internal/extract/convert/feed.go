package convert

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	xhtml "golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/excerpt"
)

// Feed is an RSS, Atom or JSON feed.
type Feed struct {
	HTML, Title, Description, Language string
}

// declaration matches an XML declaration, whose encoding no longer holds for decoded text.
var declaration = regexp.MustCompile(`^\s*<\?xml[^>]*>`)

// ReadFeed returns a feed's entries, each under its title. It returns nil for any other text.
func ReadFeed(text string) *Feed {
	if strings.Count(text, "<")+strings.Count(text, "&lt;")+strings.Count(text, "{") > maxObjects {
		return nil
	}
	// The parser takes any JSON object for a feed.
	if !strings.HasPrefix(strings.TrimSpace(text), "<") && !strings.Contains(text, "jsonfeed.org") {
		return nil
	}
	feed, err := gofeed.NewParser().ParseString(declaration.ReplaceAllString(text, ""))
	if err != nil {
		return nil
	}
	var out strings.Builder
	fmt.Fprintf(&out, "<h1>%s</h1><p>%s</p>", html.EscapeString(feed.Title), html.EscapeString(feed.Description))
	for _, entry := range feed.Items {
		writeEntry(&out, entry)
	}
	return &Feed{out.String(), feed.Title, feed.Description, feed.Language}
}

func writeEntry(out *strings.Builder, entry *gofeed.Item) {
	fmt.Fprintf(out, "<h2>%s</h2>", link(entry.Link, cmp.Or(entry.Title, entry.Link, "Untitled")))
	facts := []string{cmp.Or(entry.Published, entry.Updated)}
	if date := cmp.Or(entry.PublishedParsed, entry.UpdatedParsed); date != nil {
		facts[0] = date.Format(time.RFC3339)
	}
	for _, author := range entry.Authors {
		facts = append(facts, cmp.Or(author.Name, author.Email))
	}
	facts = slices.DeleteFunc(append(facts, entry.Categories...), func(fact string) bool { return fact == "" })
	fmt.Fprintf(out, "<p>%s</p>", html.EscapeString(strings.Join(facts, " · ")))
	if summary := entry.Description; !strings.Contains(entry.Content, excerpt.Head(summary, 40)) {
		out.WriteString(balanced(summary))
	}
	out.WriteString(balanced(entry.Content))
	for _, file := range entry.Enclosures {
		fmt.Fprintf(out, "<p>%s</p>", link(file.URL, cmp.Or(file.Type, "attachment")))
	}
}

func link(url, text string) string {
	if url == "" {
		return html.EscapeString(text)
	}
	return `<a href="` + html.EscapeString(url) + `">` + html.EscapeString(text) + "</a>"
}

// balanced returns an entry's HTML with its tags closed, so that one entry cannot swallow the next. Its headings go
// below the entry's own.
func balanced(markup string) string {
	nodes, err := xhtml.ParseFragment(
		strings.NewReader(markup), &xhtml.Node{Type: xhtml.ElementNode, Data: "div", DataAtom: atom.Div},
	)
	if err != nil { // nested too deeply
		return "<p>" + html.EscapeString(markup) + "</p>"
	}
	entry := &xhtml.Node{Type: xhtml.ElementNode, Data: "div"}
	for _, n := range nodes {
		entry.AppendChild(n)
	}
	for n := range entry.Descendants() {
		if n.DataAtom == atom.H1 || n.DataAtom == atom.H2 {
			n.Data = "h3"
		}
	}
	var out strings.Builder
	_ = xhtml.Render(&out, entry) // a builder takes every write
	return out.String()
}
