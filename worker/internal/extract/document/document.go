// Package document is what every reader builds and every writer takes: a list of blocks over one text.
//
// The form is flat, so that a million cells are cheap and so that any choice of blocks is a document too. A block, a
// cell and a run are ranges of the text. Lists, quotations and tables are containers, which blocks point up to.
package document

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/askvalet/valet/shared"
)

// Kind says what a block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota // "\n" in its text is a line break
	Heading
	Term      // heads a definition
	Code      // its white space counts
	Verbatim  // a file that is text already, and is written as it came
	Row       // of a table; tabs part the cells in its text
	Rule      // a line between two parts, such as posts
	PageBreak // a heading that only says which page or slide begins
	Gap       // says what was left out in its place
)

// Range is a range of bytes of a document's text.
type Range struct{ From, To uint32 }

// Block is a paragraph, a heading, a table's row or the like.
type Block struct {
	Range
	// Info is the language of Code, or what a Gap says between its brackets.
	Info   string
	Parent ContainerID
	// Page is the number of the page or slide that a PageBreak or a Heading begins, or 0.
	Page int32
	// cells is a range of the document's cells.
	cells Range
	Kind  Kind
	// Level is that of a Heading, from 1 to 6, or the depth of a Term's list, from 1.
	Level uint8
	// Header is true of the rows that head a table. A table's first row always does.
	Header bool
}

// ContainerKind says what a container is.
type ContainerKind uint8

// The kinds of container.
const (
	Root ContainerKind = iota
	Quote
	List
	Item
	Definitions // holds terms and definitions
	Definition
	Table
)

// ContainerID is an index of a document's containers. The root is 0.
type ContainerID int32

// Container is what stands around blocks.
type Container struct {
	// Label is what an Item is counted by, such as "3." or "(b)", or "" for a bullet. A List has its first item's.
	Label  string
	Parent ContainerID
	// Width is the number of a Table's columns.
	Width uint16
	Kind  ContainerKind
	// Sparse is true of a Table with so few of its places filled that writing the empty ones is out of proportion.
	Sparse bool
}

// Cell is a place in a row that has something in it. A value that spans rows has a cell in each.
type Cell struct {
	Range
	Column, Columns uint16
}

// Marks is a set of the ways in which text stands out.
type Marks uint8

// The marks.
const (
	Bold Marks = 1 << iota
	Italic
	Struck
	Raised
	Lowered
	Monospace
)

// Address is a link's target or an image's source, as Builder.Address gives it. The zero value is none.
type Address uint32

// Style is how text is set.
type Style struct {
	Link  Address
	Marks Marks
}

// With returns the style with more marks.
func (s Style) With(marks Marks) Style {
	s.Marks |= marks
	return s
}

// RunKind says what the text of a run is.
type RunKind uint8

// The kinds of run.
const (
	Words          RunKind = iota
	Image                  // its text is the description, which may be empty
	Embed                  // the name of a frame or a player, which is its link
	Formula                // TeX
	DisplayFormula         // TeX that is set on a line of its own
	Sign                   // a mark of our own, such as "[x]", which is written with no escapes
)

// Run is a stretch of text in one style.
type Run struct {
	Range
	Style
	Source Address // of an Image
	Kind   RunKind
}

// Findings is what a reader learns of a file besides its text.
type Findings struct {
	Metadata shared.Metadata
	// MediaType is set where only reading the file tells its type.
	MediaType string
	Warnings  []string
	// Incomplete says that part of the file could not be read.
	Incomplete bool
	Omitted    []shared.Omission
	Picture    *shared.Image
	// AllLinks yields each link of the file, where that is more than the blocks have.
	AllLinks iter.Seq[shared.Link]
	// Outside reads what the choice of main content left out. It is nil if nothing was.
	Outside func() *Document
}

// Warn adds a warning that is not yet in the list.
func (f *Findings) Warn(code string) {
	if !slices.Contains(f.Warnings, code) {
		f.Warnings = append(f.Warnings, code)
	}
}

// Place is a byte of the text, and the block that it is in.
type Place struct {
	Block int
	At    uint32
}

// Document is a file's content.
type Document struct {
	Findings
	Blocks     []Block
	Containers []Container
	// Anchor is where the reader found what the URL's fragment names, or nil.
	Anchor *Place
	// AddressBytes is the size of all addresses, and AddressesCut says that a limit left some links without one.
	AddressBytes int
	AddressesCut bool

	text  string
	cells []Cell
	// runs is in the order of the text. Plain words have none.
	runs      []Run
	addresses []string
}

// Text returns a range of the text, which has no markup and no addresses.
func (d *Document) Text(r Range) string { return d.text[r.From:r.To] }

// Words is Text less the descriptions of images.
func (d *Document) Words(r Range) string {
	var buffer [8]Run
	runs := d.AppendRuns(buffer[:0], r)
	if !slices.ContainsFunc(runs, func(run Run) bool { return run.Kind == Image }) {
		return d.Text(r)
	}
	var words strings.Builder
	for _, run := range runs {
		if run.Kind != Image {
			words.WriteString(d.Text(run.Range))
		}
	}
	return strings.TrimSpace(words.String())
}

// Size returns the bytes of all the text.
func (d *Document) Size() int { return len(d.text) }

// URL returns an address in its absolute form, or "" for none.
func (d *Document) URL(a Address) string { return d.addresses[a] }

// Cells returns the cells of a row, from left to right.
func (d *Document) Cells(row *Block) []Cell { return d.cells[row.cells.From:row.cells.To] }

// AppendRuns appends the runs that cover a range of the text.
func (d *Document) AppendRuns(runs []Run, r Range) []Run {
	// An image with no description is an empty run, which belongs to the range that it touches.
	first := sort.Search(len(d.runs), func(i int) bool { return d.runs[i].To > r.From || d.runs[i].From >= r.From })
	at := r.From
	for _, run := range d.runs[first:] {
		if run.From > r.To || run.From == r.To && run.To > run.From {
			break
		}
		if run.From > at {
			runs = append(runs, Run{Range: Range{at, run.From}})
		}
		run.Range = Range{max(run.From, r.From), min(run.To, r.To)}
		runs, at = append(runs, run), run.To
	}
	if at < r.To {
		runs = append(runs, Run{Range: Range{at, r.To}})
	}
	return runs
}

// Links yields each link of the file, in order. One target may come more than once.
func (d *Document) Links() iter.Seq[shared.Link] {
	if d.AllLinks != nil {
		return d.AllLinks
	}
	return func(yield func(shared.Link) bool) {
		for i := 0; i < len(d.runs); i++ {
			link := d.runs[i]
			for ; link.Link != 0 && i+1 < len(d.runs) && d.runs[i+1].Link == link.Link; i++ {
				link.To = d.runs[i+1].To
			}
			if link.Link != 0 && !yield(shared.Link{Text: d.Text(link.Range), URL: d.URL(link.Link)}) {
				return
			}
		}
	}
}

// With returns a document of other blocks over the same text: some of this one's, parts of them with a narrower
// Range, and gaps.
func (d *Document) With(blocks []Block) *Document {
	part := *d
	part.Blocks, part.Anchor = blocks, nil
	return &part
}

// HeaderOf returns the indexes from which and up to which the header of a row's table stands among the blocks.
func (d *Document) HeaderOf(row int) (from, to int) {
	table := d.Blocks[row].Parent
	// A table's blocks stand together, so a search finds the first.
	from = sort.Search(row, func(i int) bool { return d.Blocks[i].Parent == table })
	for to = from; to < len(d.Blocks) && d.Blocks[to].Parent == table && d.Blocks[to].Header; {
		to++
	}
	return from, to
}
