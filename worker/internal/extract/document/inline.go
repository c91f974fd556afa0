package document

import (
	"strings"
	"unsafe"

	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// maxAddressBytes bounds all of a document's addresses together, which a long base would otherwise multiply.
const maxAddressBytes = 8 << 20

// line is the text of the open block or cell. Spaces, breaks and labels wait for the next visible character, so that
// none is left dangling at an edge.
type line struct {
	begun  bool
	from   uint32
	space  bool
	breaks int
	label  string // of an item that could not be a container
}

// Text adds words. Any run of white space in them is one space.
func (b *Builder) Text(text string, style Style) {
	text = b.admit(sanitize.Text(text))
	for i := 0; i < len(text); {
		if width := SpaceAt(text, i); width > 0 {
			b.line.space = true
			i += width
			continue
		}
		end := endOfWords(text, i)
		b.put(text[i:end], Run{Style: style})
		i = end
	}
}

// Lines is Text for words whose line ends count.
func (b *Builder) Lines(text string, style Style) {
	for line := range strings.Lines(sanitize.Text(text)) {
		if b.Text(line, style); strings.HasSuffix(line, "\n") {
			b.Break()
		}
	}
}

// Space parts the next word from the last.
func (b *Builder) Space() { b.line.space = true }

// Break ends a line within a block. Two in a row end a paragraph.
func (b *Builder) Break() { b.line.breaks++ }

// AtLineStart reports whether the next text will begin a line.
func (b *Builder) AtLineStart() bool { return !b.line.begun || b.line.breaks > 0 }

// Image adds a picture's description and source, if it has either.
func (b *Builder) Image(description, source string, style Style) {
	const longestDescription = 10_000
	run := Run{Kind: Image, Style: style, Source: b.Address(source)}
	description = b.admit(sanitize.Line(description, longestDescription))
	if b.Err() == nil && (description != "" || run.Source != 0) {
		b.put(description, run)
	}
}

// Embed adds a frame or a player, as a link to what it shows.
func (b *Builder) Embed(name, source string) {
	b.Space()
	b.atom(name, Run{Kind: Embed, Style: Style{Link: b.Address(source)}})
	b.Space()
}

// Formula adds TeX.
func (b *Builder) Formula(tex string, display bool, style Style) {
	if !display {
		b.atom(tex, Run{Kind: Formula, Style: style})
		return
	}
	b.Space()
	b.atom(tex, Run{Kind: DisplayFormula, Style: style})
	b.Space()
}

// Sign adds a mark of our own, such as "[x]" or "[unreadable formula]". No text of the file's may be in it.
func (b *Builder) Sign(sign string, style Style) { b.atom(sign, Run{Kind: Sign, Style: style}) }

func (b *Builder) atom(text string, run Run) {
	if text = b.admit(sanitize.Line(text, MaxText)); text != "" {
		b.put(text, run)
	}
}

// Address makes a link absolute. It gives none for one that runs a script, carries data or passes a limit.
func (b *Builder) Address(href string) Address {
	if href == "" || b.doc.AddressBytes > maxAddressBytes {
		return 0
	}
	url := b.resolve(href)
	b.doc.AddressBytes += len(url)
	cut := b.doc.AddressBytes > maxAddressBytes || IsTooLong(href)
	b.doc.AddressesCut = b.doc.AddressesCut || cut
	if url == "" || cut || !b.Spend(len(url)+growth*int(unsafe.Sizeof(url))) {
		return 0
	}
	b.doc.addresses, b.linked = append(b.doc.addresses, url), append(b.linked, 0)
	return Address(len(b.doc.addresses) - 1)
}

// resolve remembers long links, since a file can refer to one many times in a few bytes each.
func (b *Builder) resolve(href string) string {
	const long = 256
	if len(href) < long {
		return b.Base.Resolve(href)
	}
	key := link{b.Base, href}
	url, known := b.longLinks[key]
	if !known && b.Spend(len(href)) {
		url = b.Base.Resolve(href)
		b.longLinks[key] = url
	}
	return url
}

// link is an address as a file has it.
type link struct {
	base Base
	href string
}

// put appends text that is clean and paid for.
func (b *Builder) put(text string, run Run) {
	b.begin()
	run.From = uint32(len(b.text))
	b.text = append(b.text, text...)
	run.To = uint32(len(b.text))
	if run.Link != 0 {
		// A link around several blocks, such as a card, is written for the first that has words.
		if first := &b.linked[run.Link]; *first != 0 && *first != b.line.from+1 {
			run.Link = 0
		} else if run.Kind != Image {
			*first = b.line.from + 1
		}
	}
	if run.Kind == Words && run.Style == (Style{}) {
		return
	}
	if n := len(b.doc.runs); n > 0 && run.Kind == Words {
		last := &b.doc.runs[n-1]
		touches := last.To == run.From || last.To+1 == run.From && b.text[last.To] == ' '
		if touches && last.Kind == Words && last.Style == run.Style {
			last.To = run.To
			return
		}
	}
	b.addRun(run)
}

func (b *Builder) addRun(run Run) {
	// A writer spells out the address each time.
	b.Spend(growth*int(unsafe.Sizeof(run)) + len(b.doc.addresses[run.Link]))
	b.doc.runs = append(b.doc.runs, run)
}

// begin writes what was waiting for a visible character.
func (b *Builder) begin() {
	if b.table.depth > 0 && !b.table.inCell {
		b.Cell(1, 1) // text between cells is not lost
	}
	if b.line.breaks > 1 && b.line.begun && b.block.Kind == Paragraph && !b.table.inCell {
		b.End()
	}
	switch l := &b.line; {
	case !l.begun:
		l.begun, l.from = true, uint32(len(b.text))
	case l.breaks > 0 && b.block.Kind != Heading:
		b.text = append(b.text, '\n')
	case l.space || l.breaks > 0:
		b.text = append(b.text, ' ')
	}
	if b.anchorDue {
		b.doc.Anchor, b.anchorDue = &Place{Block: len(b.doc.Blocks), At: uint32(len(b.text))}, false
	}
	b.text = append(b.text, b.line.label...)
	b.line.space, b.line.breaks, b.line.label = false, 0, ""
}

// endLine returns the range of the open block or cell, and puts a separator after it.
func (b *Builder) endLine(separator byte) Range {
	r := Range{b.line.from, uint32(len(b.text))}
	b.text = append(b.text, separator)
	return r
}

// SpaceAt returns the width in bytes of the white space character at s[i], or 0. A no-break space counts.
func SpaceAt(s string, i int) int {
	switch c := s[i]; {
	case c <= ' ':
		return 1
	case c == 0xc2 && i+1 < len(s) && s[i+1] == 0xa0:
		return 2
	}
	return 0
}

// endOfWords finds the end of the words from s[i] on that are parted by single plain spaces.
func endOfWords(s string, i int) int {
	for ; i < len(s); i++ {
		if c := s[i]; c > ' ' && c != 0xc2 {
			continue
		}
		if SpaceAt(s, i) > 0 && (s[i] != ' ' || i+1 == len(s) || SpaceAt(s, i+1) > 0) {
			break
		}
	}
	return i
}
