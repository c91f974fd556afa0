package transcribe

import (
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// The largest spans that a browser obeys.
const mostColumns, mostRows = 1000, 65534

func (t *transcriber) table(at int32, style document.Style) {
	if cells := t.labelledRows(at); cells != nil {
		t.labelled(cells, style)
		return
	}
	nodes := t.Page.Nodes
	for i := at + 1; i < nodes[at].End; i = nodes[i].End {
		if nodes[i].Tag == atom.Caption {
			t.children(i, style)
		}
	}
	outer := t.inCell
	t.inCell = true
	t.to.Open(document.Table)
	if rows := t.spacedRows(at); rows != nil {
		t.spaced(rows, style)
	} else {
		t.rows(at, style)
	}
	t.to.Close()
	t.inCell = outer
}

// rows adds the rows and cells within a node, through whatever groups them.
func (t *transcriber) rows(parent int32, style document.Style) {
	nodes := t.Page.Nodes
	for i := parent + 1; i < nodes[parent].End && t.to.Step(1); i = nodes[i].End {
		if t.reaches(i) {
			t.to.Anchor()
		}
		switch n := &nodes[i]; {
		case n.Tag == atom.Caption:
		case n.Kind == layout.Text:
			t.text(i, style)
		case n.Tag == atom.Td, n.Tag == atom.Th:
			t.to.Cell(span(n, "colspan", mostColumns), span(n, "rowspan", mostRows))
			t.box(i, struck(n, style))
			t.addGapsDue()
		case n.Tag == atom.Tr:
			t.to.Row(t.isHeader(i))
			t.rows(i, struck(n, style))
		default:
			t.rows(i, style)
			if n.Tag == atom.Thead || n.Tag == atom.Tbody {
				t.to.EndSpans()
			}
		}
	}
}

// isHeader is true of a row in the table's head, and of one whose cells with text are all headings.
func (t *transcriber) isHeader(row int32) (headed bool) {
	nodes := t.Page.Nodes
	if nodes[nodes[row].Parent].Tag == atom.Thead {
		return true
	}
	for i := row + 1; i < nodes[row].End; i = nodes[i].End {
		if n := &nodes[i]; n.Tag == atom.Td && n.To > n.From {
			return false
		}
		headed = headed || nodes[i].Tag == atom.Th
	}
	return headed
}

func span(n *layout.Node, attribute string, most int) int {
	count, given := numberIn(n, attribute)
	if given && count == 0 && attribute == "rowspan" {
		return most // to the end of the group of rows
	}
	return min(max(count, 1), most)
}
