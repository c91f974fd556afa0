package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/prose"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// shape writes the text of a drawing object, or of those under a node: text boxes, tables, charts, diagrams, pictures.
func (r *reader) shape(from *part, n *node) {
	if n == nil || isHiddenShape(n) {
		return
	}
	switch n.Name {
	case "sp":
		if mark := placeholder(n); !isTitle(mark) && mark.Attr("type") != "sldNum" { // the slide's heading has those
			r.textBody(from, cmp.Or(n.Child("txBody"), n.Child("txSp", "txBody")), r.layout.levels(mark))
		}
	case "oleObj":
		r.Start(prose.Format{})
		r.Object(n.Attr("progId"))
	case "tbl":
		r.Table(func() { r.drawnRows(from, n) })
	case "chart":
		r.chart(from.byID(n.Attr(":id")).root())
	case "relIds":
		r.diagram(from.byID(n.Attr("dm")))
	case "pic":
		r.Picture(n.Child("nvPicPr", "cNvPr").Attr("descr"))
	default:
		for child := range n.Stream() {
			r.shape(from, child)
		}
	}
}

// isHiddenShape looks at a shape's first child, which holds what is not drawn of it.
func isHiddenShape(n *node) bool {
	children := n.Children()
	return len(children) > 0 && children[0].Child("cNvPr").Flag("hidden")
}

// placeholder returns the mark that gives a shape a role in its slide's layout, or nil.
func placeholder(shape *node) *node { return shape.Child("nvSpPr", "nvPr", "ph") }

func isTitle(mark *node) bool { return mark.Attr("type") == "title" || mark.Attr("type") == "ctrTitle" }

// drawnLevel is what a text body says of all its paragraphs of one level, and how far they have been counted.
type drawnLevel struct {
	bulleted bool
	// scheme is how it counts from start, if it does.
	scheme string
	start  int
	label  string
	marks  document.Marks
	count  int
}

func (l drawnLevel) with(format *node) drawnLevel {
	if bullet := cmp.Or(format.Child("buNone"), format.Child("buAutoNum"), format.Child("buChar")); bullet != nil {
		const longest = 40
		l.bulleted, l.start = bullet.Name != "buNone", bullet.Int("startAt")
		l.scheme = sanitize.Line(bullet.Attr("type"), longest)
		l.label = prose.FontNamed(format.Child("buFont").Attr("typeface")).
			Bullet(sanitize.Line(bullet.Attr("char"), longest))
	}
	return l
}

type drawnLevels [prose.Levels]drawnLevel

// with applies a list style, whose elements are named as lvl1pPr is.
func (levels drawnLevels) with(style *node) drawnLevels {
	for _, format := range style.Children() {
		if n, err := strconv.Atoi(strings.Trim(format.Name, "lvpPr")); err == nil && n >= 1 && n <= len(levels) {
			levels[n-1] = levels[n-1].with(format)
			levels[n-1].marks = drawnMarks(format.Child("defRPr"), levels[n-1].marks) & document.Struck
		}
	}
	return levels
}

// textBody writes paragraphs.
func (r *reader) textBody(from *part, body *node, levels drawnLevels) {
	levels = levels.with(body.Child("lstStyle"))
	for _, p := range body.Find("p") {
		if strings.TrimSpace(paragraphText(p)) == "" {
			continue
		}
		at := min(max(p.Child("pPr").Int("lvl"), 0), prose.Levels-1)
		level := levels[at].with(p.Child("pPr"))
		for i := at; i < prose.Levels; i++ {
			levels[i].count = 0
		}
		format := prose.Format{Depth: at + 1, Label: level.label}
		switch {
		case !level.bulleted:
			format = prose.Format{}
		case level.scheme != "":
			levels[at].count = max(level.count+1, level.start)
			format.Label = autoNumber(levels[at].count, level.scheme)
		}
		r.Start(format)
		r.drawnRuns(from, p, level.marks)
	}
	r.EndGroup()
}

// autoNumber spells a number in a scheme such as alphaLcParenR.
func autoNumber(count int, scheme string) string {
	number := strconv.Itoa(count)
	for prefix, format := range map[string]string{
		"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	} {
		if strings.HasPrefix(scheme, prefix) {
			number = prose.Numeral(count, format)
		}
	}
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ")"
	}
	return number + "."
}

func (r *reader) drawnRuns(from *part, paragraph *node, inherited document.Marks) {
	for _, run := range paragraph.Children() {
		switch format := run.Child("rPr"); run.Name {
		case "br":
			r.Plain("\n")
		case "m":
			r.formula(run, false)
		case "r", "fld":
			style := document.Style{Marks: drawnMarks(format, inherited)}
			r.Write(drawnText(run), r.Linked(style, from.link(format.Child("hlinkClick"))))
		}
	}
}

func drawnMarks(format *node, marks document.Marks) document.Marks {
	if strike := format.Attr("strike"); strike != "" {
		marks = prose.Switch(marks, document.Struck, strike != "noStrike")
	}
	baseline, _ := strconv.ParseFloat(strings.TrimSuffix(cmp.Or(format.Attr("baseline"), "0"), "%"), 64)
	marks = prose.Switch(marks, document.Raised, baseline > 0)
	marks = prose.Switch(marks, document.Lowered, baseline < 0)
	return prose.Switch(prose.Switch(marks, document.Bold, format.Flag("b")), document.Italic, format.Flag("i"))
}

// drawnText returns what a run's fonts draw. The one named sym has only the private characters.
func drawnText(run *node) string {
	latin := prose.FontNamed(run.Child("rPr", "latin").Attr("typeface"))
	symbols := cmp.Or(prose.FontNamed(run.Child("rPr", "sym").Attr("typeface")), latin)
	return strings.Map(func(r rune) rune {
		if prose.IsPrivate(r) {
			return symbols.Draw(r)
		}
		return latin.Draw(r)
	}, run.Child("t").Text())
}

// paragraphText returns a paragraph of a drawing or of Word as plain text.
func paragraphText(paragraph *node) string {
	var text strings.Builder
	for _, n := range paragraph.Children() {
		switch n.Name {
		case "br":
			text.WriteByte(' ')
		case "r", "fld":
			look := wordStyle{marks: drawnMarks(n.Child("rPr"), 0)}.withRun(n.Child("rPr"))
			if !look.hidden {
				text.WriteString(prose.Marked(look.drawn(drawnText(n)), look.marks))
				text.WriteString(paragraphText(n.Child("ruby", "rubyBase")))
			}
		case "del", "moveFrom":
		case "sup": // of a formula
			text.WriteString(prose.Marked(paragraphText(n), document.Raised))
		case "den":
			text.WriteString("/" + paragraphText(n))
		default:
			text.WriteString(paragraphText(n))
		}
	}
	return text.String()
}

// bodyText returns the paragraphs under a node as plain text.
func bodyText(body *node, between string) string {
	var paragraphs []string
	for _, p := range body.Find("p") {
		paragraphs = append(paragraphs, paragraphText(p))
	}
	return strings.TrimSpace(strings.Join(paragraphs, between))
}

// drawnRows writes a slide's table, in which the places that a merged cell covers are cells too.
func (r *reader) drawnRows(from *part, table *node) {
	for _, row := range table.Find("tr") {
		r.Row(false)
		for column, cell := range row.Find("tc") {
			if !cell.Flag("hMerge") && !cell.Flag("vMerge") {
				r.CellAt(column, cell.Int("gridSpan"), cell.Int("rowSpan"))
				r.textBody(from, cell.Child("txBody"), drawnLevels{})
			}
		}
	}
}

// diagram writes SmartArt as a list, each point under the one that it belongs to (ECMA-376 part 1, section 21.4.3).
func (r *reader) diagram(from *part) {
	model := from.root()
	points, links := map[string]*node{}, model.Find("cxn")
	for _, point := range model.Find("pt") {
		points[point.Attr("modelId")] = point
	}
	below, owned := map[string][]string{}, map[string]bool{}
	slices.SortStableFunc(links, func(a, b *node) int { return a.Int("srcOrd") - b.Int("srcOrd") })
	for _, link := range links {
		if kind, parent := link.Attr("type"), link.Attr("srcId"); kind == "" || kind == "parOf" {
			// The lines that lead to a point and on from it may have text too.
			for _, role := range [...]string{"parTransId", "destId", "sibTransId"} {
				below[parent], owned[link.Attr(role)] = append(below[parent], link.Attr(role)), true
			}
		}
	}
	var write func(id string, depth, calls int)
	write = func(id string, depth, calls int) {
		const deepest = 100
		point := points[id]
		if point == nil || calls > deepest {
			return
		}
		delete(points, id)
		if bodyText(point.Child("t"), "") != "" {
			depth++
			r.Start(prose.Format{Depth: depth})
		}
		for _, p := range point.Child("t").Find("p") {
			r.drawnRuns(from, p, 0)
			r.Space()
		}
		for _, child := range below[id] {
			write(child, depth, calls+1)
		}
	}
	for _, rootsOnly := range [...]bool{true, false} { // a circle has no root
		for _, point := range model.Find("pt") {
			if id := point.Attr("modelId"); !rootsOnly || !owned[id] {
				write(id, 0, 0)
			}
		}
	}
	r.EndGroup()
}
