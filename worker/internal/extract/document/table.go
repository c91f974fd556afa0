package document

import (
	"math"
	"slices"
	"unsafe"
)

const (
	// lastColumn is the last column, counted from 0. Cells beyond it join the one that is there.
	lastColumn = math.MaxUint16 - 1
	// mostHeaderRows bounds what is repeated above each part of a table.
	mostHeaderRows = 4
	// longestRepeated is the most bytes of a value that each row of its span repeats. A longer one gives asAbove.
	longestRepeated = 300
	asAbove         = "(as above)"
	// Spans and empty places may add freePlaces, and placesPerCell for each cell that the file has. That keeps what is
	// written in proportion to what was read.
	freePlaces, placesPerCell = 1 << 14, 16
)

// table is the open table. One within a cell only becomes lines of that cell.
type table struct {
	depth    int
	firstRow int // among the blocks
	inRow    bool
	inCell   bool
	row      Block
	hasOwn   bool // the row has a value that is not from above
	cell     span
	column   int // the next free one
	// above holds the spans that reach this row and are not yet passed, and below those that reach the next.
	above, below []span
	spare        int
	last         []Cell // of the row before
}

// span is a cell, and how many more rows it covers.
type span struct {
	Cell
	rows   int
	filled bool
}

func (b *Builder) openTable() {
	if b.table.depth++; b.table.depth == 1 {
		b.table = table{depth: 1, firstRow: len(b.doc.Blocks), spare: freePlaces}
	}
}

// Row begins a row of the open table.
func (b *Builder) Row(header bool) {
	switch t := &b.table; t.depth {
	case 0:
	case 1:
		b.endRow()
		t.inRow, t.hasOwn, t.column = true, false, 0
		cells := uint32(len(b.doc.cells))
		t.row = Block{Kind: Row, Header: header, Range: b.here(), cells: Range{cells, cells}}
		t.above, t.below = t.below, nil
	default:
		b.line.breaks, b.line.label = 1, ""
	}
}

// Cell begins a cell in the row's next free place. It covers so many columns and rows.
func (b *Builder) Cell(columns, rows int) { b.cellFrom(0, true, columns, rows) }

// CellAt is Cell for a reader that knows the column, from 0. Cells come from left to right, and the places that a span
// covers are left out.
func (b *Builder) CellAt(column, columns, rows int) { b.cellFrom(column, false, columns, rows) }

// CellAbove is CellAt for a reader that only learns row by row that the cell above goes on.
func (b *Builder) CellAbove(column, columns int) {
	t := &b.table
	if b.CellAt(column, columns, 1); t.depth != 1 || !t.inCell || b.line.begun {
		return
	}
	at, found := slices.BinarySearchFunc(t.last, column, func(c Cell, column int) int { return int(c.Column) - column })
	if found && b.Spend(growth*min(int(t.last[at].To-t.last[at].From), longestRepeated)) {
		t.cell.Range, t.inCell = b.repeat(t.last[at].Range), false
		b.addCell(t.cell.Cell)
	}
}

func (b *Builder) cellFrom(column int, nextFree bool, columns, rows int) {
	t := &b.table
	switch {
	case t.depth == 0 || !b.Step(1):
		b.End()
		return
	case t.depth > 1 && t.inCell:
		// The values of an inner row stay together on one line.
		if b.line.begun && !b.AtLineStart() {
			b.line.space, b.line.label = false, "; "
		}
		return
	case t.inCell && t.column > lastColumn:
		b.line.label = "; "
		return
	case !t.inRow:
		b.Row(false)
	}
	b.endCell()
	if nextFree {
		column = t.column
	}
	b.repeatUpTo(column)
	column = min(max(column, t.column), lastColumn)
	t.column = min(column+min(max(columns, 1), lastColumn), lastColumn+1)
	t.cell = span{Cell: Cell{Column: uint16(column), Columns: uint16(t.column - column)}, rows: rows - 1}
	t.inCell, t.spare = true, t.spare+placesPerCell
}

func (b *Builder) endCell() {
	t := &b.table
	if !t.inCell {
		return
	}
	b.addReadings()
	if t.cell.filled = b.line.begun; t.cell.filled {
		t.cell.Range, t.hasOwn = b.endLine('\t'), true
		b.addCell(t.cell.Cell)
	}
	if t.cell.rows > 0 {
		t.below = append(t.below, t.cell)
	}
	t.inCell, b.line = false, line{}
}

func (b *Builder) addCell(cell Cell) {
	b.Spend(growth * int(unsafe.Sizeof(cell)))
	b.doc.cells = append(b.doc.cells, cell)
}

// repeatUpTo gives the row the values from above that stand before a column, or in the way at it.
func (b *Builder) repeatUpTo(column int) {
	t := &b.table
	for ; len(t.above) > 0 && int(t.above[0].Column) <= max(column, t.column); t.above = t.above[1:] {
		s := t.above[0]
		if t.spare--; t.spare < 0 {
			t.above = nil
			return
		}
		// A cell that spans columns may have taken its place already.
		if int(s.Column) >= t.column && s.filled && b.Spend(growth*min(int(s.To-s.From), longestRepeated)) {
			b.addCell(Cell{Range: b.repeat(s.Range), Column: s.Column, Columns: s.Columns})
		}
		t.column = max(t.column, int(s.Column)+int(s.Columns))
		if s.rows--; s.rows > 0 {
			t.below = append(t.below, s)
		}
	}
}

// repeat appends a value's text again, with its marks and without its addresses.
func (b *Builder) repeat(value Range) Range {
	b.line.from = uint32(len(b.text))
	if value.To-value.From > longestRepeated {
		b.text = append(b.text, asAbove...)
		return b.endLine('\t')
	}
	b.text = append(b.text, b.text[value.From:value.To]...)
	for _, run := range b.doc.AppendRuns(nil, value) {
		run.Link, run.Source = 0, 0
		run.Range = Range{run.From - value.From + b.line.from, run.To - value.From + b.line.from}
		if run.To > run.From && (run.Kind != Words || run.Marks != 0) {
			b.addRun(run)
		}
	}
	return b.endLine('\t')
}

func (b *Builder) endRow() {
	t := &b.table
	if !t.inRow {
		return
	}
	b.endCell()
	b.repeatUpTo(lastColumn)
	t.last = append(t.last[:0], b.doc.cells[t.row.cells.From:]...)
	if t.inRow = false; !t.hasOwn {
		b.doc.cells = b.doc.cells[:t.row.cells.From]
		return
	}
	t.row.To, t.row.cells.To = uint32(len(b.text)-1), uint32(len(b.doc.cells))
	b.add(t.row)
}

func (b *Builder) closeTable() {
	if b.table.depth > 1 {
		b.table.depth, b.line.label = b.table.depth-1, ""
		return
	}
	b.endRow()
	b.table.depth = 0
	rows := b.doc.Blocks[b.table.firstRow:]
	if len(rows) == 0 || b.doc.Containers[b.top().id].Kind != Table {
		return
	}
	container := &b.doc.Containers[b.top().id]
	rows = b.liftTitles(rows, container.Parent)
	cells := b.doc.cells[rows[0].cells.From:]
	container.Width = dropEmptyColumns(cells)
	container.Sparse = len(rows)*int(container.Width) > freePlaces+placesPerCell*len(cells)
	header := 1
	for header < min(len(rows)-1, mostHeaderRows) && rows[0].Header && rows[header].Header {
		header++
	}
	for i := range rows {
		rows[i].Header = i < header && rows[i].Kind == Row
	}
}

// liftTitles turns the rows above a table's header into paragraphs, and returns the others. Such a row has one value,
// at the left edge.
func (b *Builder) liftTitles(rows []Block, outside ContainerID) []Block {
	const mostTitles = 5
	header := slices.IndexFunc(rows, func(row Block) bool { return len(b.doc.Cells(&row)) != 1 })
	if header < 1 || header > mostTitles || rows[header].Kind != Row {
		return rows
	}
	edge := b.doc.Cells(&rows[header])[0].Column
	for i := range rows[:header] {
		title := b.doc.Cells(&rows[i])[0]
		// A lone heading of the first column is a header all the same.
		if title.Column > edge || rows[i].Header && title.Columns == 1 {
			return rows[i:]
		}
		rows[i] = Block{Kind: Paragraph, Range: title.Range, Parent: outside}
	}
	return rows[header:]
}

// dropEmptyColumns numbers the columns anew, without those in which no value begins, and returns how many are left.
func dropEmptyColumns(cells []Cell) uint16 {
	var used []uint16
	for _, cell := range cells {
		if at, found := slices.BinarySearch(used, cell.Column); !found {
			used = slices.Insert(used, at, cell.Column)
		}
	}
	for i := range cells {
		from, _ := slices.BinarySearch(used, cells[i].Column)
		to, _ := slices.BinarySearch(used, cells[i].Column+cells[i].Columns)
		cells[i].Column, cells[i].Columns = uint16(from), uint16(to-from)
	}
	return uint16(len(used))
}

// EndSpans ends the open row, and the spans that would reach below it.
func (b *Builder) EndSpans() {
	if b.table.depth == 1 {
		b.endRow()
		b.table.below = nil
	}
}
