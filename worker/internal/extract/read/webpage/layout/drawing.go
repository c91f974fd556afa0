package layout

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// drawing lays out the labels of an <svg>, such as those of a chart or a diagram, in the order of the source.
func (b *builder) drawing(svg *html.Node, parent int32) {
	if b.code || isUndrawn(svg) {
		return
	}
	if labels := b.appendLabels(nil, svg); len(labels) > 0 {
		b.gap = max(b.gap, wordGap)
		b.words(strings.Join(labels, "; "), parent)
		b.gap = wordGap
	}
}

func (b *builder) appendLabels(labels []string, group *html.Node) []string {
	for n := range group.ChildNodes() {
		switch {
		case n.Type != html.ElementNode:
			continue
		case n.FirstChild == nil || !b.draws(n):
		case n.Data == "text" || n.DataAtom == atom.ForeignObject || n.DataAtom == atom.Foreignobject:
			if label := strings.TrimSpace(string(b.appendLabel(nil, n))); label != "" {
				labels = append(labels, label)
			}
		default:
			labels = b.appendLabels(labels, n)
		}
		if group.Data == "switch" {
			break // its other children are for viewers that cannot draw the first
		}
	}
	return labels
}

func (b *builder) appendLabel(label []byte, parent *html.Node) []byte {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			label = append(label, n.Data...)
		case n.Type == html.ElementNode && b.draws(n):
			// A <tspan> with a place of its own is another line.
			if n.DataAtom == atom.Br || kindOf(n.DataAtom) != Inline || HasAttr(n, "x") || HasAttr(n, "y") {
				label = append(label, ' ')
			}
			label = b.appendLabel(label, n)
		}
	}
	return label
}

// draws is true of a part of a drawing that is painted where it stands. Charts mute what a person plainly sees.
func (b *builder) draws(n *html.Node) bool {
	switch strings.ToLower(n.Data) {
	case "defs", "symbol", "clippath", "mask", "pattern", "marker", "metadata", "desc":
		return false
	}
	hidden := (b.inline.styleOf(n)|b.sheet.styleOf(n))&unseen&^muted != 0
	return !hidden && !isUndrawn(n) && !isNote(n) && (!neverText(n) || n.DataAtom == atom.Svg) && !b.view.Excluded[n]
}

// isUndrawn reads the attributes that SVG has in place of styles.
func isUndrawn(n *html.Node) bool {
	return Attr(n, "display") == "none" || Attr(n, "visibility") == "hidden" ||
		Attr(n, "opacity") == "0" || Attr(n, "font-size") == "0" ||
		n.DataAtom == atom.Svg && (Attr(n, "width") == "0" || Attr(n, "height") == "0")
}
