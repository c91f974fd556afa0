package opendocument

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/prose"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// container writes the blocks of a note or a text box.
func (r *reader) container(parent *node) { r.Within(func() { r.blocks(parent) }) }

func (r *reader) blocks(parent *node) {
	for n := range parent.Stream() {
		r.block(n)
	}
}

func (r *reader) block(n *node) {
	if class := n.Attr("class"); isHidden(n) || class == "title" || class == "page-number" { // the heading has those
		return
	}
	switch n.Name {
	case "p":
		r.paragraph(n, prose.Format{})
	case "h":
		format := prose.Format{}
		if !n.Flag("is-list-header") {
			format.Label = r.styles.outline.next(
				&r.lists.outline,
				min(max(n.Int("outline-level"), 1), prose.Levels)-1,
				n,
			)
		}
		r.paragraph(n, format)
	case "numbered-paragraph":
		format := prose.Format{Depth: max(n.Int("level"), 1), Label: n.Child("number").Text()}
		r.paragraph(cmp.Or(n.Child("p"), n.Child("h")), format)
	case "list":
		r.list(n, openList{})
	case "table":
		r.table(n)
	case "frame":
		r.frame(n)
	case "annotation":
		r.comment("", n)
	case "ruby": // of a sheet's cell
		r.anchored(n)
		r.End()
	case "tracked-changes", "notes", "forms":
	default:
		if !strings.HasSuffix(n.Name, "-source") { // which says how to make an index again
			r.blocks(n)
		}
	}
}

func (r *reader) paragraph(p *node, format prose.Format) {
	s := r.styles.of("paragraph", p)
	if p == nil || p.Child("hidden-paragraph").Flag("is-hidden") {
		return
	}
	if format.Heading, format.Code, format.Quote = s.Heading, s.Code, s.Quote; p.Name == "h" {
		format.Heading = max(p.Int("outline-level"), 1)
	}
	if format.Heading == 1 && r.Metadata.Title == "" {
		r.Entitle(r.spanText(p, s))
	}
	r.Start(format)
	r.spans(p, span{style: s.ofParagraph()}, func(text string, s span) {
		r.Write(text, r.Linked(document.Style{Marks: s.marks}, s.url))
	}, r.anchored)
	r.writeFloating()
}

// ofParagraph leaves out the emphasis of a whole paragraph's style, which is only its look.
func (s style) ofParagraph() style {
	s.marks &^= document.Bold | document.Italic
	return s
}

func (r *reader) writeFloating() {
	drawings := r.floating
	if r.floating = nil; len(drawings) > 0 {
		r.Beside(func() {
			for _, drawing := range drawings {
				r.block(drawing)
			}
		})
	}
}

// anchored takes what stands in a paragraph and is not its text.
func (r *reader) anchored(n *node) {
	if n.Name == "note" || n.Name == "annotation" {
		kind := noteKind(n)
		r.counts[kind]++
		r.Plain(" (" + kind + " " + strconv.Itoa(r.counts[kind]) + ")")
		r.notes = append(r.notes, n.Keep())
	} else if n.Name == "ruby" {
		r.Reading(r.spanText(n, style{}), n.Child("ruby-text").Text())
	} else if object := r.object(n); object != nil && object.Name == "math" {
		r.formula(object)
	} else {
		r.floating = append(r.floating, n)
	}
}

// span is how text is set, and where it leads.
type span struct {
	style
	url string
}

// lineEnds are white space in a paragraph, as in HTML.
var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

// spans gives the text under a node to one function, and its notes, drawings and ruby to another.
func (r *reader) spans(parent *node, s span, text func(string, span), anchored func(*node)) {
	const mostSpaces = 200
	write := func(words string) {
		if words != "" && !s.hidden {
			text(s.font.Text(words), s)
		}
	}
	write(lineEnds.Replace(parent.Text()))
	for _, n := range parent.Children() {
		switch inner := s; {
		case n.Name == "s":
			write(strings.Repeat(" ", min(max(n.Int("c"), 1), mostSpaces)))
		case n.Name == "tab":
			write("\t")
		case n.Name == "line-break":
			write("\n")
		case n.Name == "ruby-text":
			if !s.hidden {
				anchored(parent)
			}
		case n.Name == "number", n.Name == "script", isHidden(n) && n.Name != "chapter":
		case n.Name == "note", n.Name == "annotation", n.Name == "frame", n.Name == "g", n.Child("p") != nil:
			if !s.hidden {
				anchored(n)
			}
		default:
			inner.style = r.styles.of("text", n).under(s.style)
			if href := n.Attr("href"); n.Name == "a" && !strings.HasPrefix(href, "#") {
				inner.url = strings.TrimPrefix(href, "../") // the file counts as a folder
			}
			r.spans(n, inner, text, anchored)
		}
		write(lineEnds.Replace(n.Tail))
	}
}

func (r *reader) spanText(p *node, s style) string {
	var text strings.Builder
	r.spans(p, span{style: s}, func(words string, s span) {
		if r.Step(len(words)) {
			text.WriteString(prose.Marked(words, s.marks))
		}
	}, func(*node) {})
	return text.String()
}

// plainText returns the paragraphs under a node as plain text.
func (r *reader) plainText(parent *node) string {
	var paragraphs []string
	for _, p := range append(parent.Find("h"), parent.Find("p")...) {
		paragraphs = append(paragraphs, r.spanText(p, r.styles.of("paragraph", p)))
	}
	return strings.TrimSpace(strings.Join(paragraphs, " "))
}

// object returns the content of the chart, formula or document in a frame, or nil.
func (r *reader) object(frame *node) *node {
	object := frame.Child("object")
	if href := object.Attr("href"); href != "" {
		return r.optional(path.Join(href, "content.xml"))
	}
	return object.Child("math")
}

// formula writes MathML as a web page's is written.
func (r *reader) formula(math *node) {
	r.Begin()
	r.Formula(layout.TeX(asHTML(math)), false, document.Style{})
}

func asHTML(n *node) *html.Node {
	element := &html.Node{Type: html.ElementNode, Data: n.Name}
	for _, name := range [...]string{"linethickness", "open", "close"} {
		if value := n.Attr(name); value != "" {
			element.Attr = append(element.Attr, html.Attribute{Key: name, Val: value})
		}
	}
	element.AppendChild(&html.Node{Type: html.TextNode, Data: n.Text()})
	for _, child := range n.Children() {
		element.AppendChild(asHTML(child))
	}
	return element
}
