package office

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/prose"
)

// inline writes the runs under a node.
func (w *wordReader) inline(parent *node, paragraph wordStyle, outer document.Style) {
	for _, n := range parent.Children() {
		switch n.Name {
		case "del", "moveFrom", "pPr", "sdtPr":
		case "r":
			w.run(n, paragraph, outer)
		case "hyperlink":
			target := w.from.link(n)
			if anchor := n.Attr("anchor"); anchor != "" && target != "" {
				target += "#" + anchor
			}
			w.inline(n, paragraph, w.Linked(outer, target))
		case "fldSimple":
			if w.inline(n, paragraph, w.Linked(outer, linkOf(n.Attr("instr")))); n.First("t") == nil {
				w.computed(n.Attr("instr"), outer)
			}
		case "oMath":
			w.formula(n, parent.Name == "oMathPara")
		default:
			w.inline(n, paragraph, outer)
		}
	}
}

func (w *wordReader) run(run *node, paragraph wordStyle, style document.Style) {
	format := w.styles.run(run.Child("rPr"), paragraph)
	style.Marks = format.marks
	for _, n := range run.Children() {
		inInstruction := false
		for i, f := range w.fields {
			style.Link = cmp.Or(f.link, style.Link)
			inInstruction = inInstruction || !f.hasResult && i < len(w.fields)-1
		}
		if shown := !format.hidden && !inInstruction; n.Name == "fldChar" || n.Name == "instrText" {
			w.fieldPart(n, shown, style)
		} else if shown {
			w.runContent(n, paragraph, format, style)
		}
	}
}

func (w *wordReader) runContent(n *node, paragraph, format wordStyle, style document.Style) {
	switch n.Name {
	case "t":
		w.Write(format.drawn(n.Text()), style)
	case "tab", "ptab":
		w.Write("\t", style)
	case "br", "cr":
		w.Plain("\n")
	case "noBreakHyphen":
		w.Write("-", style)
	case "sym", "symEx":
		code, _ := strconv.ParseInt(n.Attr("char"), 16, 32)
		w.Write(symbol(n.Attr("font"), rune(code)), style)
	case "ruby":
		w.inline(n.Child("rubyBase"), paragraph, style)
		w.Reading(paragraphText(n.Child("rubyBase")), paragraphText(n.Child("rt")))
	case "drawing", "pict", "object":
		w.floating = append(w.floating, n)
		if program := n.Child("OLEObject").Attr("ProgID"); strings.HasPrefix(program, "Equation") {
			w.Object(program)
		}
	case "footnoteReference", "endnoteReference", "commentReference":
		w.reference(noteKey{strings.TrimSuffix(n.Name, "Reference"), n.Attr("id")})
	}
}

// symbol returns the character that a font draws for a code.
func symbol(name string, code rune) string {
	font := prose.FontNamed(name)
	if font == prose.Ordinary && prose.IsPrivate(code) {
		font = prose.Pictures
	}
	return string(font.Draw(code))
}

// reference marks the place of a note or a comment, which is written after the body.
func (w *wordReader) reference(note noteKey) {
	if w.labels[note] == "" && w.Spend(entryBytes+len(note.id)) {
		w.counts[note.kind]++
		w.labels[note] = strconv.Itoa(w.counts[note.kind])
	}
	w.Plain(" (" + note.kind + " " + w.labels[note] + ")")
}

// field is a span whose text Word computes from an instruction. The file holds the last result, which is what is read.
type field struct {
	instruction []byte
	hasResult   bool
	link        document.Address
}

var (
	hyperlinkField = regexp.MustCompile(`^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]+))(?:.*\\l\s+"([^"]+)")?`)
	symbolField    = regexp.MustCompile(`^(\w+)(?:.*\\f\s+(?:"([^"]+)"|(\S+)))?`)
)

func linkOf(instruction string) string {
	if match := hyperlinkField.FindStringSubmatch(instruction); match != nil {
		return strings.TrimSuffix(match[1]+match[2]+"#"+match[3], "#")
	}
	return ""
}

func (w *wordReader) fieldPart(n *node, shown bool, style document.Style) {
	const deepest, longest = 20, 4000
	last := len(w.fields) - 1
	switch kind := n.Attr("fldCharType"); {
	case kind == "begin" && last < deepest:
		if w.fields = append(w.fields, field{}); shown {
			w.formField(n.Child("ffData"))
		}
	case last < 0:
	case kind == "separate":
		w.fields[last] = field{hasResult: true, link: w.Address(linkOf(string(w.fields[last].instruction)))}
	case kind == "end":
		if shown {
			w.computed(string(w.fields[last].instruction), style)
		}
		w.fields = w.fields[:last]
	case len(w.fields[last].instruction)+len(n.Text()) < longest:
		w.fields[last].instruction = append(w.fields[last].instruction, n.Text()...)
	}
}

// endInstructions forgets the fields that a paragraph left unfinished, so that one cannot swallow later results.
func (w *wordReader) endInstructions() {
	w.fields = slices.DeleteFunc(w.fields, func(f field) bool { return !f.hasResult })
}

// computed writes what Word shows for the fields that keep no result (ECMA-376 part 1, section 17.16.5).
func (w *wordReader) computed(instruction string, style document.Style) {
	name, rest, _ := strings.Cut(strings.TrimSpace(instruction), " ")
	switch rest = strings.TrimSpace(rest); strings.ToUpper(name) {
	case "SYMBOL":
		if match := symbolField.FindStringSubmatch(rest); match != nil {
			code, _ := strconv.ParseInt(match[1], 0, 32)
			w.Write(symbol(match[2]+match[3], rune(code)), style)
		}
	case "MACROBUTTON", "GOTOBUTTON":
		_, label, _ := strings.Cut(rest, " ")
		w.Write(label, style)
	case "EQ": // a formula in a notation of its own
		w.Write("EQ "+rest, style.With(document.Monospace))
	case "AUTONUM":
		w.counts["AUTONUM"]++
		w.Write(strconv.Itoa(w.counts["AUTONUM"])+". ", style)
	case "LISTNUM", "AUTONUMLGL", "AUTONUMOUT":
		w.Begin()
		w.Sign("[automatic number]", style)
	}
}

// formField writes the value of a check box or a drop-down list, which has no text of its own.
func (w *wordReader) formField(data *node) {
	if box := data.Child("checkBox"); isOn(cmp.Or(box.Child("checked"), box.Child("default")), false) {
		w.Plain("☒ ")
	} else if box != nil {
		w.Plain("☐ ")
	}
	entries := data.Child("ddList").Find("listEntry")
	if chosen := data.Child("ddList", "result").Int("val"); chosen >= 0 && chosen < len(entries) {
		w.Plain(entries[chosen].Val())
	}
}
