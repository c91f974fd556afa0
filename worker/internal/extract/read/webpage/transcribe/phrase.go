package transcribe

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

func (t *transcriber) text(at int32, style document.Style) {
	n := &t.Page.Nodes[at]
	if level := t.styledLevel(n.From); level > 0 {
		t.to.Heading(level)
	}
	if n.From < t.styled.To {
		style.Marks &^= document.Bold | document.Italic // they are what made it a heading
	}
	if n.Separated {
		t.to.Space()
	}
	if n.NewLine && !t.to.AtLineStart() {
		t.to.Break()
	}
	switch n.Role {
	case layout.Checkbox:
		t.to.Sign(n.Text, style)
	case layout.Lines:
		t.to.Lines(cmp.Or(t.signed[at], n.Text), style)
	default:
		t.to.Text(cmp.Or(t.signed[at], n.Text), style)
	}
}

// phrase adds an element within a block.
func (t *transcriber) phrase(at int32, style document.Style) {
	switch n := &t.Page.Nodes[at]; {
	case n.Tag == atom.Br:
		t.to.Break()
	case n.Role == layout.Formula, n.Role == layout.DisplayFormula:
		if n.End > at+1 && t.Page.Nodes[at+1].Separated {
			t.to.Space()
		}
		t.to.Formula(t.Page.NodeText(at), n.Role == layout.DisplayFormula, style)
	case n.Role == layout.Embed && layout.EmbedSource(n.HTML) == "":
		t.gapsDue = append(t.gapsDue, "a frame that the page wrote is not read; use render")
	case n.Role == layout.Embed:
		t.to.Embed(embedName(n), layout.EmbedSource(n.HTML))
	case n.Tag == atom.Img:
		if !layout.IsPixel(n.HTML) {
			t.to.Image(layout.Attr(n.HTML, "alt"), layout.ImageSource(n.HTML), style)
		}
	case n.Tag == atom.Sup, n.Tag == atom.Sub:
		t.script(at, style)
	case n.Role == layout.LongMenu:
		t.children(at, style)
		t.gapsDue = append(t.gapsDue, menuGap(n.HTML))
	case n.Tag == atom.Ruby:
		t.children(at, style)
		t.to.Reading(layout.Ruby(n.HTML))
	default:
		t.children(at, t.styleOf(at, style))
	}
}

// styleOf returns the style of the text within an element.
func (t *transcriber) styleOf(at int32, style document.Style) document.Style {
	n := &t.Page.Nodes[at]
	inCode := style.Marks&document.Monospace != 0
	switch n.Tag {
	case atom.A:
		// A link on each name of a long signature would bury it.
		if link := t.to.Address(layout.Attr(n.HTML, "href")); !inCode || t.isAllOfParent(at) {
			style.Link = cmp.Or(link, style.Link)
		}
	case atom.B, atom.Strong:
		if !inCode {
			style.Marks |= document.Bold
		}
	case atom.I, atom.Em:
		if !inCode {
			style.Marks |= document.Italic
		}
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		if inCode || t.isCodeSpan(at) {
			style.Marks |= document.Monospace
		}
	}
	return style
}

func (t *transcriber) isAllOfParent(at int32) bool {
	const withAWord = 2 // the parent, and a word beside the element
	n := &t.Page.Nodes[at]
	return t.Page.Nodes[n.Parent].End-n.Parent <= n.End-at+withAWord
}

// script adds raised or lowered text. Marks do not nest or repeat, so a power's own power is spelt out, and a note's
// number is set apart from the one before it.
func (t *transcriber) script(at int32, style document.Style) {
	nodes := t.Page.Nodes
	mark, sign := document.Raised, "^"
	if nodes[at].Tag == atom.Sub {
		mark, sign = document.Lowered, "_"
	}
	if style.Marks&mark != 0 && !t.isOnlyChild(at) {
		t.to.Text(sign, style)
	}
	t.children(at, style.With(mark))
	if next := nodes[at].End; int(next) < len(nodes) && nodes[next].Tag == nodes[at].Tag &&
		endsInDigit(nodes[next-1].Text) {
		t.to.Space()
	}
}

func (t *transcriber) isOnlyChild(at int32) bool {
	n := &t.Page.Nodes[at]
	return n.Parent == at-1 && t.Page.Nodes[n.Parent].End == n.End
}

func endsInDigit(text string) bool { return text != "" && text[len(text)-1]-'0' <= 9 }

func embedName(n *layout.Node) string {
	const longestTitle = 200
	kind := "Embedded"
	switch n.Tag {
	case atom.Video:
		kind = "Video"
	case atom.Audio:
		kind = "Audio"
	}
	title := cmp.Or(layout.Attr(n.HTML, "title"), layout.Attr(n.HTML, "aria-label"))
	if title = sanitize.Line(title, longestTitle); title != "" {
		return kind + ": " + title
	}
	return kind
}
