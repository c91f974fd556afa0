package office

import (
	"strconv"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/read/grid"
)

// placeOf reads a reference such as B7, or the start of a range. What it does not name is -1.
func placeOf(reference string) grid.Place {
	const maxColumns = 16_384 // in Excel
	var column int32
	for ; reference != "" && reference[0] >= 'A' && reference[0] <= 'Z'; reference = reference[1:] {
		column = min(26*column+int32(reference[0]-'A')+1, maxColumns)
	}
	digits, _, _ := strings.Cut(reference, ":")
	if digits == "" {
		return grid.Place{Row: -1, Column: column - 1}
	}
	row, _ := strconv.ParseUint(digits, 10, 30)
	return grid.Place{Row: int32(row) - 1, Column: column - 1}
}

func (w *workbook) readSheet(from *part) {
	cells := grid.New(w.Builder)
	defer cells.Free()
	row := int32(-1)
	var content func(parent *node)
	content = func(parent *node) {
		for n := range parent.Stream() {
			switch n.Name {
			case "sheetData", "cols", "mergeCells":
				content(n)
			case "col":
				if n.Flag("hidden") {
					cells.HideColumns(int32(n.Int("min")-1), int32(n.Int("max")-1))
				}
			case "row":
				if row++; n.Attr("r") != "" {
					row = placeOf(n.Attr("r")).Row
				}
				if w.row(cells, n, row); cells.Full() {
					return
				}
			case "mergeCell":
				first, last, _ := strings.Cut(n.Attr("ref"), ":")
				cells.Merge(placeOf(first), placeOf(last))
			case "hyperlinks":
				for link := range n.Stream() {
					cells.Link(placeOf(link.Attr("ref")), from.link(link))
				}
			}
		}
	}
	content(from.root())
	cells.Write()
	w.archive.Report()
	w.sheetComments(from, cells)
	for _, drawing := range from.allRelated("drawing") {
		w.shape(drawing, drawing.root())
	}
	for range len(from.allRelated("oleObject")) + len(from.allRelated("package")) {
		w.Object("")
	}
}

func (w *workbook) row(cells *grid.Grid, row *node, number int32) {
	if row.Flag("hidden") {
		cells.HideRows(number, number)
	}
	at := grid.Place{Row: number, Column: -1}
	for cell := range row.Stream() {
		if column := placeOf(cell.Attr("r")).Column; column >= 0 {
			at.Column = column
		} else {
			at.Column++
		}
		cells.Put(at, w.value(cell)...)
	}
}

// sheetComments writes the threads, and then the older kind of note, in which Excel keeps a copy of each thread.
func (w *workbook) sheetComments(from *part, cells *grid.Grid) {
	write := func(reference, author string, runs ...textRun) {
		w.Comment(cells.Name(reference, placeOf(reference)), author, func() {
			for _, run := range w.set(font{}, runs...) {
				w.Write(run.Text, run.Written())
			}
		})
	}
	threaded := map[string]bool{}
	for _, c := range from.related("threadedComment").root().Find("threadedComment") {
		threaded[c.Attr("ref")] = true
		write(c.Attr("ref"), w.people[c.Attr("personId")], textRun{text: c.Child("text").Text()})
	}
	notes := from.related("comments").root()
	authors := notes.Child("authors").Children()
	for _, c := range notes.Find("comment") {
		if !threaded[c.Attr("ref")] {
			write(c.Attr("ref"), element(authors, c.Int("authorId")).Text(), richText(c.Child("text"))...)
		}
	}
}
