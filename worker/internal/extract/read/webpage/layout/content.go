package layout

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// content lays out what is within an element.
func (b *builder) content(n *html.Node, s style, at int32) {
	switch tag := b.Nodes[at].Tag; {
	case (tag == atom.Math || s&formula != 0 || n.Data == "mjx-container") && b.formula(n, at):
	case tag == atom.Img:
		b.block(at).Images++
		b.last = " "
	case tag == atom.Br:
		b.last = " "
	case s&muted != 0 && s&formula != 0:
	case tag == atom.Q && !b.code:
		b.quotation(n, at)
	default:
		if s&tabPanel != 0 && b.box == at && !b.code {
			b.label(n, s, at)
		}
		size, blocks := b.Size, len(b.Blocks)
		b.generated(n, s, "data-valet-before", at)
		b.children(n, at)
		b.generated(n, s, "data-valet-after", at)
		empty := func() bool { return b.Size == size && len(b.Blocks) == blocks }
		if s&hasLabel != 0 && empty() && ImageIn(n) == nil {
			b.alternative(n, at)
		}
		if (tag == atom.Progress || tag == atom.Meter) && empty() {
			b.gauge(n, at)
		}
		if tag == atom.Td && !b.code && empty() {
			b.sign(n, at)
		}
		if n.FirstChild == nil && tag == atom.I && len(n.Attr) > 0 {
			b.passIcon()
		}
	}
}

// generated lays out the text that a browser saw a style add to an element.
func (b *builder) generated(n *html.Node, s style, attribute string, at int32) {
	if s&generates != 0 && b.Rendered && !b.code {
		b.words(Attr(n, attribute), at)
	}
}

// quotation lays out a <q> between the marks that a browser adds, unless its author wrote some.
func (b *builder) quotation(n *html.Node, at int32) {
	const marks = `"'“”„‘’‚«»‹›「」『』`
	text, _ := ShortText(n, longestLabel)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(b.last)
	opening, closing := "“", "”"
	if b.quotes%2 == 1 {
		opening, closing = "‘", "’"
	}
	// A mark before it may be an apostrophe, or that of the quotation around it.
	if text == "" || strings.ContainsRune(marks, first) ||
		b.open && b.quotes == 0 && strings.ContainsRune(`"“„«「`, last) {
		opening, closing = "", ""
	}
	b.quotes++
	b.words(opening, at)
	b.children(n, at)
	if b.open {
		b.words(closing, at)
	}
}

// formula lays out an element as TeX, since its own text would lose powers and fractions, if it is a formula.
func (b *builder) formula(n *html.Node, at int32) bool {
	tex, display, ok := formulaOf(n)
	if !ok {
		return false
	}
	b.Nodes[at].Role = Formula
	if display {
		b.Nodes[at].Role = DisplayFormula
	}
	b.opened = nil
	b.words(strings.Join(strings.Fields(tex), " "), at)
	b.last = " "
	return true
}

// replaced lays out what stands for an element that has no text of its own.
func (b *builder) replaced(n *html.Node, parent int32) {
	switch n.DataAtom {
	case atom.Svg:
		b.alternative(n, parent)
		b.drawing(n, parent)
		b.passIcon()
	case atom.Input:
		b.checkbox(n, parent)
		b.fieldValue(n, parent)
	case atom.Textarea:
		b.fieldValue(n, parent)
	case atom.Select:
		b.menu(n, parent)
	case atom.Iframe, atom.Video, atom.Audio, atom.Embed, atom.Object:
		// A browser has put a frame's own text into the page.
		if b.code || EmbedSource(n) == "" && (b.Rendered || !holdsPage(n)) {
			return
		}
		at := int32(len(b.Nodes))
		node := Node{HTML: n, Parent: parent, End: at + 1, From: b.nextBlock()}
		node.Tag, node.Kind, node.Role = n.DataAtom, Inline, Embed
		b.block(at).Images++
		node.To, b.last = int32(len(b.Blocks)), " "
		b.Nodes = append(b.Nodes, node)
	}
}
