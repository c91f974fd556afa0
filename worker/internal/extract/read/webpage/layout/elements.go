package layout

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

func kindOf(tag atom.Atom) Kind {
	switch tag {
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		return Code
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dialog, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr,
		atom.Html, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Noscript, atom.Ol, atom.P, atom.Search,
		atom.Section, atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul,
		atom.Template:
		return Box
	}
	return Inline
}

func isNote(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Title, atom.Base, atom.Meta, atom.Link, atom.Script:
		return true
	}
	return false
}

// neverText is true of elements whose content is not laid out as it stands. That includes the reading above a
// word in ruby, which would break the word up.
func neverText(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Style, atom.Svg, atom.Iframe, atom.Object, atom.Embed, atom.Canvas, atom.Video, atom.Audio, atom.Select,
		atom.Datalist, atom.Textarea, atom.Input, atom.Noembed, atom.Noframes, atom.Source,
		atom.Rp, atom.Rt, atom.Rtc:
		return true
	}
	return false
}

// tagOf returns the tag that an element stands for: a div or a span may be a heading or a table by its ARIA role, and
// a span may be raised or lowered by its style.
func tagOf(n *html.Node, s style) atom.Atom {
	if s&(raised|lowered) != 0 && mayBeScript(n) {
		if s&raised != 0 {
			return atom.Sup
		}
		return atom.Sub
	}
	if s&hasRole == 0 || n.DataAtom != atom.Div && n.DataAtom != atom.Span && n.DataAtom != 0 {
		return n.DataAtom
	}
	switch Attr(n, "role") {
	case "table", "grid", "treegrid":
		return atom.Table
	case "row":
		return atom.Tr
	case "cell", "gridcell":
		return atom.Td
	case "columnheader", "rowheader":
		return atom.Th
	case "heading":
		if tag := atom.Lookup([]byte("h" + Attr(n, "aria-level"))); HeadingLevel(tag) > 0 {
			return tag
		}
		return atom.H2
	}
	return n.DataAtom
}

// mayBeScript is true of a plain element that is short enough to be a power, an index or the mark of a note.
func mayBeScript(n *html.Node) bool {
	const longest = 12
	if tag := n.DataAtom; tag != atom.Span && tag != atom.Font && tag != atom.Small && tag != 0 {
		return false
	}
	text, whole := ShortText(n, longest)
	return whole && text != ""
}

// Named reports whether an element's class or id holds one of some lower-case words, even as part of a longer one.
func Named(n *html.Node, words ...string) bool {
	const longest = 300
	class, id := Attr(n, "class"), Attr(n, "id")
	return containsAny(strings.ToLower(class[:min(len(class), longest)]), words...) ||
		containsAny(strings.ToLower(id[:min(len(id), longest)]), words...)
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// HasAttr reports whether an element has an attribute, even an empty one.
func HasAttr(n *html.Node, key string) bool {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return true
		}
	}
	return false
}

// HasClass reports whether an element is of a class.
func HasClass(n *html.Node, name string) bool {
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if class == name {
			return true
		}
	}
	return false
}

// isBlank is true of a comment, and of text that is only white space.
func isBlank(n *html.Node) bool {
	return n.Type == html.CommentNode || n.Type == html.TextNode && strings.TrimSpace(n.Data) == ""
}

// after returns the next sibling that is not blank, or nil.
func after(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && isBlank(n); {
		n = n.NextSibling
	}
	return n
}

// before returns the previous sibling that is not blank, or nil.
func before(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && isBlank(n); {
		n = n.PrevSibling
	}
	return n
}

// firstChild returns the first child that is not blank, or nil.
func firstChild(n *html.Node) *html.Node {
	if c := n.FirstChild; c != nil && isBlank(c) {
		return after(c)
	}
	return n.FirstChild
}

// find returns the first match among an element and its first few descendants, or nil. Looking no further keeps the
// layout linear, however deep the elements that ask are nested.
func find(n *html.Node, most int, matches func(*html.Node) bool) *html.Node {
	for at := n; at != nil && most > 0; most-- {
		if matches(at) {
			return at
		}
		if at.FirstChild != nil {
			at = at.FirstChild
			continue
		}
		for at != n && at.NextSibling == nil {
			at = at.Parent
		}
		if at == n {
			break
		}
		at = at.NextSibling
	}
	return nil
}

// ShortText returns the text that an element shows, on one line. It reports false, with the start of the text,
// if there are more than about so many bytes or nodes.
func ShortText(n *html.Node, most int) (text string, whole bool) {
	var out []byte
	var walk func(n *html.Node)
	walk = func(n *html.Node) {
		for c := n.FirstChild; c != nil && most >= 0; c = c.NextSibling {
			most--
			if c.Type == html.TextNode {
				words := strings.TrimSpace(c.Data)
				if len(words) > most {
					out, most = append(out, strings.ToValidUTF8(words[:max(most, 0)], "")...), -1
					return
				}
				out, most = append(out, c.Data...), most-len(words)
			} else if c.Type == html.ElementNode && !Hides(c) {
				if c.DataAtom == atom.Br || kindOf(c.DataAtom) != Inline {
					out = append(out, ' ')
				}
				walk(c)
			}
		}
	}
	walk(n)
	return strings.Join(strings.Fields(sanitize.Text(string(out))), " "), most >= 0
}
