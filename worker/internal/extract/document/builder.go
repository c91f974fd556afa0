package document

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

const (
	// MaxText is the most bytes of text in a document.
	MaxText = 32 << 20
	// deepestIndent bounds the prefix that each line of nested lists and quotations repeats, and deepest all nesting.
	deepestIndent, deepest = 10, 32
	// growth is how many times an element is in memory while its slice grows.
	growth = 2
)

// Builder makes a document. It removes the characters that nobody sees, collapses white space, drops what is empty
// and charges its meter, so that no reader need do so. After the meter stops, it takes nothing more.
//
// Text goes into the open block, or begins a paragraph. Within a table's cell, blocks and lists become lines.
type Builder struct {
	*Meter
	Findings
	// Base makes addresses absolute.
	Base Base

	doc  Document
	text []byte
	// block is the open block. It joins the document when it ends, if it has begun.
	block Block
	line  line
	// path holds the open containers, the innermost last.
	path      []opened
	table     table
	anchorDue bool
	readings  []string // of the open block or cell
	// linked holds, for each address, 1 and the start of the first block or cell whose words have it as their link.
	linked    []uint32
	longLinks map[link]string
}

// opened is an open container. One that is too deep, or within a cell, stands for the container around it.
type opened struct {
	id, lastItem   ContainerID
	kind           ContainerKind
	indents, terms uint8
}

// NewBuilder returns a builder for a file at a URL, which may be empty.
func NewBuilder(meter *Meter, url string) *Builder {
	return &Builder{
		Meter: meter, Base: NewBase(url), path: []opened{{}}, linked: []uint32{0}, longLinks: map[link]string{},
		doc: Document{Containers: []Container{{}}, addresses: []string{""}},
	}
}

// Grow makes room for so many more bytes of text and so many blocks, where a reader knows them.
func (b *Builder) Grow(bytes, blocks int) {
	b.text = append(make([]byte, 0, len(b.text)+min(bytes, MaxText)), b.text...)
	const gaps = 16 // one block too many would copy them all
	b.doc.Blocks = append(make([]Block, 0, len(b.doc.Blocks)+blocks+gaps), b.doc.Blocks...)
}

// End ends the open block, so that more text begins a paragraph.
func (b *Builder) End() {
	if b.addReadings(); b.table.inCell {
		b.line.breaks = 1
		return
	}
	if b.line.begun {
		b.block.Range = b.endLine('\n')
		b.add(b.block)
	}
	b.block, b.line = Block{}, line{label: b.line.label}
}

// Paragraph adds a paragraph of plain text.
func (b *Builder) Paragraph(text string) {
	b.End()
	b.Lines(text, Style{})
	b.End()
}

// Heading begins a heading, of a level from 1 to 6.
func (b *Builder) Heading(level int) {
	if b.End(); b.table.depth == 0 {
		b.block = Block{Kind: Heading, Level: uint8(min(max(level, 1), 6))}
	}
}

// Term begins the term of a definition.
func (b *Builder) Term() {
	if b.End(); b.table.depth == 0 {
		b.block = Block{Kind: Term, Level: max(b.top().terms, 1)}
	}
}

// Page adds the heading of a page or a slide, such as "Page 3" or "Slide 3: Prices".
func (b *Builder) Page(noun string, number int, title string) {
	b.Heading(2)
	b.block.Page = int32(number)
	b.Text(fmt.Sprint(noun, " ", number), Style{})
	if strings.TrimSpace(title) == "" {
		b.block.Kind = PageBreak
	} else {
		b.Text(": "+title, Style{})
	}
	b.End()
}

// Code adds a block of code, less the blank lines around it. The language may be empty.
func (b *Builder) Code(language, code string) {
	b.End()
	code = strings.TrimRight(sanitize.Text(code), " \t\n")
	blank := len(code) - len(strings.TrimLeft(code, " \t\n"))
	code = code[strings.LastIndexByte(code[:blank], '\n')+1:]
	if b.table.depth > 0 {
		b.Lines(code, Style{Marks: Monospace})
		b.End()
		return
	}
	b.whole(Block{Kind: Code, Info: LanguageName(language)}, code)
}

// Verbatim adds a file's text as it came.
func (b *Builder) Verbatim(text string) {
	b.End()
	b.whole(Block{Kind: Verbatim}, sanitize.Text(text))
}

func (b *Builder) whole(block Block, text string) {
	if text = b.admit(text); text != "" {
		b.block = block
		b.begin()
		b.text = append(b.text, text...)
		b.End()
	}
}

// Rule draws a line between two parts. There is none at the start, and no two in a row.
func (b *Builder) Rule() {
	b.End()
	if n := len(b.doc.Blocks); n > 0 && b.doc.Blocks[n-1].Kind != Rule && b.table.depth == 0 && b.Step(1) {
		b.add(Block{Kind: Rule, Range: b.here()})
	}
}

// Gap says that something was left out here: how much, and how to get it. The words must be our own, or pass through
// Quoted. Within a table the gap is part of a cell, so close the table first.
func (b *Builder) Gap(words string) {
	if b.End(); b.table.depth > 0 {
		b.Sign("[… "+words+"]", Style{})
		b.End()
	} else if b.Spend(len(words)) {
		b.add(Block{Kind: Gap, Info: words, Range: b.here()})
	}
}

// Cut is Gap for a part of the file that could not be read.
func (b *Builder) Cut(warning, words string) {
	b.Gap(words)
	b.Warn(warning)
	b.Incomplete = true
}

// Anchor says that the next text is what the URL's fragment names.
func (b *Builder) Anchor() { b.anchorDue = b.doc.Anchor == nil }

// AnchorLine is Anchor for a line, counted from 0, of the code or the text that was added last.
func (b *Builder) AnchorLine(number int) {
	last := len(b.doc.Blocks) - 1
	if last < 0 || b.table.depth > 0 {
		return
	}
	block := b.doc.Blocks[last]
	start := block.From
	for at := start; at < block.To && number > 0; at++ {
		if b.text[at] == '\n' {
			start, number = at+1, number-1
		}
	}
	if number == 0 {
		b.doc.Anchor, b.anchorDue = &Place{Block: last, At: start}, false
	}
}

// Open begins a Quote, a List, Definitions, a Definition or a Table. Close ends it.
func (b *Builder) Open(kind ContainerKind) { b.open(Container{Kind: kind}) }

// OpenItem begins an item of the open list. Its label is as the file shows it, such as "3." or "(b)", or "" for a
// bullet.
func (b *Builder) OpenItem(label string) {
	const longestLabel = 200
	b.open(Container{Kind: Item, Label: sanitize.Line(label, longestLabel)})
}

// ReopenItem goes back into the open list's last item, or begins one.
func (b *Builder) ReopenItem() {
	b.End()
	item := b.top()
	if item.lastItem == 0 {
		b.OpenItem("")
		return
	}
	item.id, item.kind, item.lastItem = item.lastItem, Item, 0
	item.indents++
	b.path = append(b.path, item)
}

func (b *Builder) open(c Container) {
	b.End()
	outer := b.top()
	inner := outer
	inner.kind, inner.lastItem, c.Parent = c.Kind, 0, outer.id
	indents := c.Kind == Quote || c.Kind == Item
	tooDeep := c.Kind != Table && (len(b.path) > deepest || outer.indents == deepestIndent)
	switch {
	case b.table.depth > 0 || tooDeep || !b.Spend(growth*int(unsafe.Sizeof(c))+len(c.Label)):
		if c.Kind == Item && (c.Label != "" || b.table.inCell) {
			b.line.label = ItemLabel(c.Label) + " "
		}
	default:
		inner.id = ContainerID(len(b.doc.Containers))
		if c.Kind == Item && b.doc.Containers[outer.id].Kind == List {
			if outer.lastItem == 0 {
				b.doc.Containers[outer.id].Label = c.Label
			}
			b.path[len(b.path)-1].lastItem = inner.id
		}
		b.doc.Containers = append(b.doc.Containers, c)
		if indents {
			inner.indents++
		} else if c.Kind == Definitions {
			inner.terms++
		}
	}
	b.path = append(b.path, inner)
	if c.Kind == Table {
		b.openTable()
	}
}

// Close ends the innermost open container.
func (b *Builder) Close() {
	if len(b.path) == 1 {
		return
	}
	if b.top().kind == Table {
		b.closeTable()
	}
	b.End()
	b.path, b.line.label = b.path[:len(b.path)-1], ""
}

// Depth returns how many containers are open.
func (b *Builder) Depth() int { return len(b.path) - 1 }

// CloseTo ends containers until so many are open.
func (b *Builder) CloseTo(depth int) {
	for b.Depth() > max(depth, 0) {
		b.Close()
	}
}

// Size returns the bytes of text so far.
func (b *Builder) Size() int { return len(b.text) }

// Empty reports whether no text or image has been added.
func (b *Builder) Empty() bool { return len(b.text) == 0 && !b.line.begun }

// Document ends the building. If a limit stopped it, the document ends with a gap that says so. The error is the
// meter's, and a Limit only if nothing was read.
func (b *Builder) Document() (*Document, error) {
	b.CloseTo(0)
	b.End()
	limit, limited := errors.AsType[Limit](b.Err())
	if b.Err() != nil && (!limited || b.Empty()) {
		return nil, b.Err()
	}
	if limited {
		b.add(Block{Kind: Gap, Info: "the rest was not read: " + limit.Error(), Range: b.here()})
		b.Warn(shared.WarnDocumentCut)
		b.Incomplete = true
	}
	doc := b.doc
	// The builder only ever appends to its text, so the string need not be a copy.
	doc.Findings, doc.text = b.Findings, unsafe.String(unsafe.SliceData(b.text), len(b.text))
	return &doc, nil
}

func (b *Builder) top() opened { return b.path[len(b.path)-1] }

func (b *Builder) here() Range { return Range{uint32(len(b.text)), uint32(len(b.text))} }

func (b *Builder) add(block Block) {
	b.Spend(growth * int(unsafe.Sizeof(block))) // what was begun is kept, even if this stops the meter
	block.Parent = b.top().id
	b.doc.Blocks = append(b.doc.Blocks, block)
}

// admit charges for text, and returns as much of it as the limits let in.
func (b *Builder) admit(text string) string {
	if !b.Spend(growth * min(len(text), MaxText)) {
		return ""
	}
	if room := max(MaxText-len(b.text), 0); len(text) > room {
		b.Stop(Limit(fmt.Sprintf("%d MiB of text", MaxText>>20)))
		return strings.ToValidUTF8(text[:room], "")
	}
	return text
}
