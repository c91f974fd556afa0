package transcribe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// list is the innermost open list.
type list struct {
	counting   string // as in HTML's type attribute: 1, a, A, i or I; "" for bullets
	next, step int
}

// countingOf returns how a list counts its items. A style outranks the attribute, as in a browser.
func countingOf(n *layout.Node) string {
	switch kind := layout.Attr(n.HTML, "type"); {
	case n.Role == layout.Unnumbered:
		return ""
	case n.Role == layout.LowerAlpha:
		return "a"
	case n.Role == layout.UpperAlpha:
		return "A"
	case n.Role == layout.LowerRoman:
		return "i"
	case n.Role == layout.UpperRoman:
		return "I"
	case kind == "a", kind == "A", kind == "i", kind == "I":
		return kind
	case n.Tag == atom.Ol, n.Role == layout.Decimal:
		return "1"
	}
	return ""
}

func numberIn(n *layout.Node, attribute string) (number int, ok bool) {
	text := layout.Attr(n.HTML, attribute)
	if text == "" {
		return 0, false
	}
	parsed, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	return int(parsed), err == nil
}

func (t *transcriber) items(at int32, style document.Style) {
	nodes, outer := t.Page.Nodes, t.list
	n := &nodes[at]
	t.list = list{counting: countingOf(n), next: 1, step: 1}
	if layout.HasAttr(n.HTML, "reversed") {
		t.list.next, t.list.step = 0, -1
		for i := at + 1; i < n.End; i = nodes[i].End {
			if nodes[i].Tag == atom.Li {
				t.list.next++
			}
		}
	}
	if start, ok := numberIn(n, "start"); ok {
		t.list.next = start
	}
	// Editors nest a list beside the item that it belongs to, and browsers indent it all the same.
	if parent := nodes[n.Parent].Tag; parent == atom.Ul || parent == atom.Ol {
		t.to.ReopenItem()
		defer t.to.Close()
	}
	t.within(document.List, at, style)
	t.list = outer
}

// count returns an item's number and moves on. Items that are not kept count too, as they do on the page.
func (l *list) count(item *layout.Node) int {
	if value, ok := numberIn(item, "value"); ok {
		l.next = value
	}
	l.next += l.step
	return l.next - l.step
}

// labelOf counts an item, and returns what a browser saw before it, or else its number.
func (t *transcriber) labelOf(item *layout.Node) string {
	number := t.list.count(item)
	if label := layout.Attr(item.HTML, "data-valet-label"); label != "" && t.Page.Rendered {
		return label
	}
	return t.list.label(number)
}

func (l *list) label(number int) string {
	if l.counting == "" {
		return ""
	}
	return document.Numeral(number, l.counting) + "."
}

// bullets are those of word processors, some of which are letters of a font of symbols.
const bullets = "•·●○◦▪■‣⁃§o\uf0b7\uf0a7"

// itemLabel matches a bullet, the mark of a note, and a number or a letter in brackets.
var itemLabel = regexp.MustCompile(`^(?:[` + bullets + `]|[*†‡]+|\((?:\d\d?|[a-zA-Z]|[ivx]+)\))$`)

// labelledRows returns the cells of a table that only sets bullets or numbers beside paragraphs, two for each row;
// or nil.
func (t *transcriber) labelledRows(table int32) (cells []int32) {
	nodes := t.Page.Nodes
	for i := table + 1; i < nodes[table].End; i++ {
		switch n := &nodes[i]; {
		case n.To == n.From:
		case n.Tag == atom.Th, n.Tag == atom.Caption, n.Tag == atom.Tr && len(cells)%2 == 1:
			return nil
		case n.Tag == atom.Td && len(cells)%2 == 0:
			if !t.kept(n) || n.To-n.From > 1 || t.Page.Blocks[n.From].Size > longestSign ||
				!itemLabel.MatchString(t.Page.NodeText(i)) ||
				len(cells) > 0 && nodes[cells[len(cells)-1]].Parent == n.Parent {
				return nil
			}
			fallthrough
		case n.Tag == atom.Td:
			cells, i = append(cells, i), n.End-1
		}
	}
	if len(cells)%2 == 1 {
		return nil
	}
	return cells
}

// labelled adds such a table as the list that it shows.
func (t *transcriber) labelled(cells []int32, style document.Style) {
	t.to.Open(document.List)
	for pair := range slices.Chunk(cells, 2) {
		label := t.Page.NodeText(pair[0])
		if strings.Contains(bullets, label) {
			label = ""
		}
		t.to.OpenItem(label)
		t.children(pair[1], style)
		t.to.Close()
	}
	t.to.Close()
}
