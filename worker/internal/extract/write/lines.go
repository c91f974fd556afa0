package write

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/document"
)

// lineWriter writes Markdown and plain text, in which a container is a prefix on each of its lines.
type lineWriter struct {
	*writer
	next []document.ContainerID
	// ruled is the last table whose first row was written.
	ruled document.ContainerID
}

func (w *lineWriter) end() {}

func (w *lineWriter) block(b *document.Block) (start int) {
	w.next = w.pathOf(b, w.next)
	w.separate(b)
	w.path, w.next = w.next, w.path
	start = len(w.out)
	if b.Kind == document.Gap {
		w.write(gapOpening, " ", b.Info, "]")
		return start
	}
	if w.Format == Markdown && (b.Kind == document.Code || b.Kind == document.Row) {
		w.labelsAlone()
	}
	w.prefix()
	switch b.Kind {
	case document.Heading, document.PageBreak:
		w.heading(b)
	case document.Code:
		w.code(b)
	case document.Verbatim:
		w.write(w.Document.Text(b.Range))
		w.notePlain(b.Range, start)
	case document.Row:
		w.row(b)
	case document.Rule:
		w.write("***")
	default:
		w.phrase(b.Range, false)
	}
	return start
}

// labelsAlone gives each label such as "(a)" a line of its own. Markdown reads it as text, after which no fence or table
// can begin.
func (w *lineWriter) labelsAlone() {
	path := w.path
	for depth, id := range path {
		c := w.container(id)
		if c.Kind == document.Item && !w.entered[id] && c.Label != "" && itemNumber(c.Label) == "" {
			w.path = path[:depth+1]
			w.prefix()
			w.out = append(bytes.TrimRight(w.out, " "), '\n')
		}
	}
	w.path = path
}

// separate ends the last block's line, and leaves a blank one unless a table or a list goes on.
func (w *lineWriter) separate(b *document.Block) {
	if len(w.out) == 0 {
		return
	}
	if w.out[len(w.out)-1] != '\n' {
		w.write("\n")
	}
	depth := sharedDepth(w.path, w.next)
	inTable := depth > 0 && w.container(w.next[depth-1]).Kind == document.Table
	if inTable && (b.Kind == document.Row || b.Kind == document.Gap) || w.beginsTightItem(depth) {
		return
	}
	w.path = w.path[:depth]
	w.prefix()
	w.out = append(bytes.TrimRight(w.out, " "), '\n')
}

// beginsTightItem is true if the next block begins an item, within a list that the last block was in too.
func (w *lineWriter) beginsTightItem(depth int) bool {
	inList := false
	for i, id := range w.next {
		switch c := w.container(id); {
		case i < depth:
			inList = inList || c.Kind == document.List
		case c.Kind == document.Item && !w.entered[id]:
			// In Markdown, a list that begins under a paragraph must count from 1.
			number := itemNumber(c.Label)
			return inList && (i == depth || number == "" || number == "1" || w.Format == Text)
		case c.Kind != document.List:
			return false
		}
	}
	return false
}

// prefix begins a line with the marks of its containers.
func (w *writer) prefix() {
	for _, id := range w.path {
		switch c := w.container(id); {
		case c.Kind == document.Quote && w.Format == Markdown:
			w.write("> ")
		case c.Kind == document.Item:
			w.itemPrefix(c.Label, !w.entered[id])
		}
		w.entered[id] = true
	}
	w.lineStart = len(w.out)
}

// itemPrefix writes an item's marker, or its indent. Markdown counts only in digits, so there an item with another
// label is a bullet that begins with the label.
func (w *writer) itemPrefix(label string, first bool) {
	marker := "-"
	if itemNumber(label) != "" {
		marker, label = label, ""
	}
	switch {
	case !first:
		w.write("           "[:len(marker)+1])
	case label == "":
		w.write(marker, " ")
	case w.Format == Text:
		w.guardLine(label)
		w.write(label, " ")
	default:
		w.write(marker, " ")
		w.out = append(appendEscaped(w.out, label, len(w.out), false), ' ')
	}
}

// guardLine keeps a file's own text from reading as a gap line, where no escape does.
func (w *writer) guardLine(text string) {
	if strings.HasPrefix(text, gapOpening) && (len(w.out) == 0 || w.out[len(w.out)-1] == '\n') {
		w.write(" ")
	}
}

func (w *lineWriter) heading(b *document.Block) {
	if w.Format == Text {
		w.phrase(b.Range, false)
		return
	}
	w.write("###### "[6-b.Level:])
	w.lineStart = len(w.out)
	w.phrase(b.Range, false)
	// Markdown would take a last word of such signs for the heading's closing marks.
	if rest := bytes.TrimRight(w.out, "#"); len(rest) < len(w.out) && rest[len(rest)-1] == ' ' {
		w.out = append(w.out[:len(w.out)-1], `\#`...)
	}
}

func (w *lineWriter) code(b *document.Block) {
	code, fence := w.Document.Text(b.Range), ""
	if w.Format == Markdown {
		fence = strings.Repeat("`", max(3, longestBackticks(code)+1))
		w.write(fence, b.Info)
		w.newLine(code)
	}
	at := b.From
	for line := range strings.Lines(code) {
		from, text := len(w.out), strings.TrimSuffix(line, "\n")
		if w.Format == Text {
			w.guardLine(text)
			from = len(w.out)
		}
		w.write(text)
		w.notePlain(document.Range{From: at, To: at + uint32(len(text))}, from)
		if at += uint32(len(line)); len(text) < len(line) {
			w.newLine(w.Document.Text(document.Range{From: at, To: b.To}))
		}
	}
	if fence != "" {
		w.newLine(fence)
		w.write(fence)
	}
}

// newLine begins a line of code. An empty one gets no indent.
func (w *lineWriter) newLine(rest string) {
	w.write("\n")
	if w.prefix(); strings.HasPrefix(rest, "\n") {
		w.out = bytes.TrimRight(w.out, " ")
	}
}

func (w *lineWriter) row(b *document.Block) {
	table := w.container(b.Parent)
	first := w.ruled != b.Parent
	w.ruled = b.Parent
	separator, column := "\t", 0
	if w.Format == Markdown {
		separator = " | "
		w.write("| ")
	}
	padded := !table.Sparse || first
	for i, cell := range w.Document.Cells(b) {
		gap := int(cell.Column) - column
		if !padded {
			gap = min(i, 1)
		}
		for range gap {
			w.write(separator)
		}
		column = int(cell.Column)
		if !padded {
			w.write("(column ", strconv.Itoa(column+1), ") ")
		}
		w.phrase(cell.Range, true)
	}
	if w.Format == Text {
		return
	}
	for ; padded && column < int(table.Width)-1; column++ {
		w.write(separator)
	}
	if w.write(" |"); first {
		w.write("\n")
		w.prefix()
		w.write("|", strings.Repeat(" --- |", int(table.Width)))
	}
}

func longestBackticks(code string) (longest int) {
	run := 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
