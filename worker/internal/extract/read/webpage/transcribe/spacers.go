package transcribe

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
)

// place is where a cell with something in it stands.
type place struct {
	node        int32
	column, end int // it covers the columns from one up to the other
	rows        int
}

// spacedRow is a row of a table that is set out with empty cells.
type spacedRow struct {
	node   int32
	places []place
	header bool
}

// spacedRows returns the rows of a table that uses cells to line its figures up, as financial statements do; or nil.
// Its signs are joined to their figures, and what reads as one column is one.
func (t *transcriber) spacedRows(table int32) []spacedRow {
	if !t.isSpaced(table) {
		return nil
	}
	rows, width := t.placeCells(table)
	if width > mostColumns {
		return nil
	}
	t.joinSigns(rows, width)
	joinColumns(rows, width)
	findHeader(rows)
	return rows
}

// isSpaced is true of a table with a lone sign, or with both empty cells and cells that span columns.
func (t *transcriber) isSpaced(table int32) bool {
	nodes, empty, spans := t.Page.Nodes, false, false
	for i := table + 1; i < nodes[table].End; i++ {
		if n := &nodes[i]; n.Tag == atom.Td || n.Tag == atom.Th {
			empty, spans = empty || n.To == n.From, spans || span(n, "colspan", mostColumns) > 1
			if empty && spans || t.signIn(n) != "" {
				return true
			}
			i = n.End - 1
		}
	}
	return false
}

// placeCells gives each cell its columns, as a browser does. It stops at a width of more than mostColumns.
func (t *transcriber) placeCells(table int32) (rows []spacedRow, width int) {
	nodes, column := t.Page.Nodes, 0
	var takenUntil [mostColumns]int // for each column, the first row that no cell from above covers
	for i := table + 1; i < nodes[table].End && t.to.Step(1); i++ {
		switch n := &nodes[i]; n.Tag {
		case atom.Caption:
			i = n.End - 1
		case atom.Tbody, atom.Tfoot:
			clear(takenUntil[:width])
		case atom.Tr:
			rows, column = append(rows, spacedRow{node: i}), 0
		case atom.Td, atom.Th:
			for column < width && takenUntil[column] >= len(rows) {
				column++
			}
			p := place{i, column, column + span(n, "colspan", mostColumns), span(n, "rowspan", mostRows)}
			if width = max(width, p.end); width > mostColumns || len(rows) == 0 {
				return nil, mostColumns + 1
			}
			for ; column < p.end; column++ {
				takenUntil[column] = len(rows) - 1 + p.rows
			}
			if n.To > n.From {
				rows[len(rows)-1].places = append(rows[len(rows)-1].places, p)
			}
			i = n.End - 1
		}
	}
	return rows, width
}

// joinColumns makes one of neighbouring columns that a cell spans and that no row has two values in.
func joinColumns(rows []spacedRow, width int) {
	// For each column: how far the cells that begin in it reach, and 1 and the nearest column in which the cell
	// before one of them begins.
	reach, follows := make([]int, width), make([]int, width)
	for _, row := range rows {
		for i, p := range row.places {
			if reach[p.column] = max(reach[p.column], p.end); i > 0 {
				follows[p.column] = max(follows[p.column], 1+row.places[i-1].column)
			}
		}
	}
	joined, current, first, covered := make([]int, width), -1, 0, 0
	for column := range width {
		if reach[column] > 0 && (column >= covered || follows[column] > first) {
			current, first, covered = current+1, column, 0
		}
		joined[column], covered = current, max(covered, reach[column])
	}
	for _, row := range rows {
		for i := range row.places {
			p := &row.places[i]
			p.column, p.end = joined[p.column], joined[p.end-1]+1
			if i > 0 {
				row.places[i-1].end = min(row.places[i-1].end, p.column)
			}
		}
	}
}

// findHeader marks the first rows as the header, for as long as each has a heading over several cells of the next.
func findHeader(rows []spacedRow) {
	var above *spacedRow
	for i := range rows {
		row := &rows[i]
		if len(row.places) == 0 {
			continue
		}
		if above != nil {
			if !slices.ContainsFunc(above.places, func(p place) bool { return p.column > 0 && p.heads(row.places) }) {
				return
			}
			above.header, row.header = true, true
		}
		above = row
	}
}

// heads reports whether a cell stands over two or more of a row's.
func (p place) heads(row []place) bool {
	at, _ := slices.BinarySearchFunc(row, p.column, func(q place, column int) int { return q.column - column })
	return at+1 < len(row) && row[at+1].column < p.end
}

// spaced adds rows whose cells have their places.
func (t *transcriber) spaced(rows []spacedRow, style document.Style) {
	nodes := t.Page.Nodes
	for i, row := range rows {
		if i > 0 && nodes[row.node].Parent != nodes[rows[i-1].node].Parent {
			t.to.EndSpans()
		}
		t.to.Row(row.header || t.isHeader(row.node))
		for _, p := range row.places {
			if t.reaches(p.node) {
				t.to.Anchor()
			}
			t.to.CellAt(p.column, p.end-p.column, p.rows)
			t.box(p.node, struck(&nodes[p.node], struck(&nodes[row.node], style)))
			t.addGapsDue()
		}
	}
}
