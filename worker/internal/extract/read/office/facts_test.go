package office_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
)

func styled(format, text string) string {
	return "<w:r><w:rPr>" + format + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func TestSymbolIsWhatItsFontDraws(t *testing.T) {
	const symbol = `<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>`
	field := func(instruction string) string {
		return `<r><fldChar fldCharType="begin"/><instrText>` + instruction + `</instrText><fldChar fldCharType="end"/></r>`
	}
	styles := of("styles", `<style styleId="base"><rPr>`+symbol+`</rPr></style><style styleId="greek"><basedOn val="base"/></style>`)
	for runs, drawn := range map[string]string{
		styled(symbol, "m\uf0b1³"):                                    "μ±≥",
		styled(symbol, "Ω"):                                           "Ω",
		styled(`<rStyle val="greek"/>`, "W"):                          "Ω",
		styled(`<rStyle val="greek"/><rFonts ascii="Arial"/>`, "W"):   "W",
		`<r><sym font="Symbol" char="F0A3"/></r>`:                     "≤",
		`<r><sym font="Wingdings" char="F0FE"/></r>`:                  "☑",
		`<r><sym font="Unknown Pictures" char="F041"/></r>`:           "\ufffd",
		field(`SYMBOL 109 \f "Symbol" \s 10`):                         "μ",
		run("10") + styled(`<vertAlign val="superscript"/>`, "3"):     "10^3",
		styled("<dstrike/>", "4") + "<r><noBreakHyphen/><t>3</t></r>": "~~4~~-3",
	} {
		want(t, word(paragraph("", runs), styles), shared.ScrapeArgs{}, drawn)
	}
	slide := `<sp><txBody><p><r><rPr><latin typeface="Symbol"/></rPr><t>m</t></r></p></txBody></sp>`
	want(t, deck(slide), shared.ScrapeArgs{}, "## Slide 1\n\nμ")
	sheet := `<row><c t="inlineStr"><is><r><rPr><rFont val="Symbol"/></rPr><t>m</t></r><r><t>g</t></r></is></c></row>`
	want(t, workbook(sheet), shared.ScrapeArgs{}, "## Crop\n\nμg")
}

func TestClauseHasTheNumberThatWordShows(t *testing.T) {
	level := func(at int, format, pattern, more string) string {
		return fmt.Sprintf(`<lvl ilvl="%d"><start val="1"/><numFmt val=%q/><lvlText val=%q/>%s</lvl>`, at, format, pattern, more)
	}
	numbering := of("numbering", `<abstractNum abstractNumId="0"><styleLink val="Legal"/>`+
		level(0, "upperRoman", "%1.", "")+level(1, "decimal", "%1.%2", `<isLgl/><pStyle val="Clause"/>`)+
		level(2, "lowerLetter", "(%3)", `<lvlRestart val="0"/>`)+level(3, "ordinalText", "%4:", "")+`</abstractNum>`+
		`<abstractNum abstractNumId="1"><numStyleLink val="Legal"/></abstractNum>`+
		`<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>`+
		`<num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>`)
	styles := of("styles", `<style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style>`)
	in := func(list, at int) string {
		return fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="%d"/></numPr>`, at, list)
	}
	for labels, formats := range map[string][]string{
		"I. x 1.1 x II. x 2.1 x": {in(2, 0), in(2, 1), in(1, 0), `<pStyle val="Clause"/>`},
		"I. x IX. x X. x":        {in(1, 0), in(3, 0), in(3, 0)},
		"(a) x II. x (b) x":      {in(1, 2), in(1, 0), in(1, 2)},
		"First: x Second: x":     {in(1, 3), in(1, 3)},
		"x x I. x":               {`<pStyle val="Clause"/>` + in(0, 0), in(1, 0) + "<rPr><del/></rPr>", in(1, 0)},
	} {
		body := ""
		for _, format := range formats {
			body += paragraph(format, run("x"))
		}
		page, err := try(t, word(body, numbering, styles), shared.ScrapeArgs{Format: "text"})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(strings.ReplaceAll(page.Content, "- ", "")), " "); got != labels {
			t.Errorf("got %q, want %q", got, labels)
		}
	}
}

func TestFormulaKeepsItsShape(t *testing.T) {
	parts := strings.NewReplacer(">A<", ">"+run("a")+"<", ">B<", ">"+run("b")+"<")
	const stack = `<f><fPr><type val="noBar"/></fPr><num>A</num><den>B</den></f>`
	for markup, tex := range map[string]string{
		"<d><e>" + stack + "</e></d>": `\binom{a}{b}`,
		stack:                         `{a \atop b}`,
		`<d><dPr><begChr val="["/><endChr val=""/><sepChr val=";"/></dPr><e>A</e><e>B</e></d>`: `[a;b`,
		`<nary><naryPr><supHide/></naryPr><sub>A</sub><sup>B</sup><e>B</e></nary>`:             `∫_{a}{b}`,
		`<rad><deg>A</deg><e>B</e></rad>`:                                                      `\sqrt[a]{b}`,
		`<sPre><sub>A</sub><sup>B</sup><e>A</e></sPre>`:                                        `{}_{a}^{b}{a}`,
		`<acc><e>A</e></acc><bar><barPr><pos val="top"/></barPr><e>B</e></bar>`:                `\hat{a}\overline{b}`,
		`<m><mr><e>A</e><e>B</e></mr><mr><e>B</e><e>A</e></mr></m>`:                            `\begin{matrix}a & b \\ b & a\end{matrix}`,
		`<phant><phantPr><show val="0"/></phantPr><e>A</e></phant><del>A</del><e>B</e>`:        `b`,
		`<borderBox><borderBoxPr><strikeH/></borderBoxPr><e>A</e></borderBox><r><t>5%</t></r>`: `\cancel{a}5\%`,
	} {
		want(t, word(paragraph("", "<oMath>"+parts.Replace(markup)+"</oMath>")), shared.ScrapeArgs{}, "$"+tex+"$")
	}
}

func TestContentInAnotherFormIsReadOrMarked(t *testing.T) {
	choice := func(uri string) string {
		return paragraph("", `<AlternateContent xmlns:x="`+uri+`"><Choice Requires="x">`+run("new")+"</Choice><Fallback>"+
			run("old")+"</Fallback></AlternateContent>")
	}
	object := func(program string) string {
		return paragraph("", run("See ")+`<r><object><OLEObject ProgID="`+program+`"/></object></r>`)
	}
	for body, content := range map[string]string{
		choice("http://schemas.microsoft.com/office/word/2010/wordml"):                                        "new",
		paragraph("", "<r><ruby><rt>"+run("た")+"</rt><rubyBase>"+run("食")+"</rubyBase></ruby></r>"+run("べる")): "食べる (食: た)",
		choice("urn:unknown"):      "old",
		object("Equation.DSMT4"):   "See [unreadable formula]",
		object("Excel.Sheet.12"):   "See\n\n[… an embedded object is not read]",
		`<altChunk r:id="a.htm"/>`: "Café **one**",
		`<altChunk r:id="a.mht"/>`: "a=b",
		`<altChunk r:id="a.rtf"/>`: "[… not read: the file embeds a document of another format here]",
	} {
		want(t, word(body,
			part{name: "a.htm", xml: "<html><p>Café <b>one</b>"}, part{name: "a.rtf", xml: `{\rtf1 a}`},
			part{name: "a.mht", xml: "Content-Type: multipart/related; boundary=x\n\n--x\n" +
				"Content-Transfer-Encoding: quoted-printable\n\n<html><p>a=3Db\n--x--\n"},
		), shared.ScrapeArgs{}, content)
	}
}

func TestCodeInAFixedFontKeepsItsIndentation(t *testing.T) {
	line := func(text string) string { return paragraph("", styled(`<rFonts ascii="Consolas"/>`, text)) }
	want(t, word(line("if ripe:")+line("    pick()")), shared.ScrapeArgs{}, "```\nif ripe:\n    pick()\n```")
	want(t, word(line("Dear grower,")+line("it froze.")), shared.ScrapeArgs{}, "Dear grower,\n\nit froze.")
}

func TestWordTableRepeatsWhatSpansRowsAndKeepsInnerRows(t *testing.T) {
	cell := func(format, text string) string {
		return "<tc><tcPr>" + format + "</tcPr>" + paragraph("", run(text)) + "</tc>"
	}
	inner := "<tbl><tr>" + cell("", "a") + cell("", "1") + "</tr><tr>" + cell("", "b") + cell("", "2") + "</tr></tbl>"
	want(t, word("<tbl><tr>"+cell("", "Plot")+cell("", "Bins")+"</tr><tr>"+cell(`<vMerge val="restart"/>`, "North")+
		cell("", "3")+"</tr><tr>"+cell("<vMerge/>", "")+"<tc>"+inner+"</tc></tr></tbl>"),
		shared.ScrapeArgs{}, "| Plot | Bins |\n| --- | --- |\n| North | 3 |\n| North | a; 1<br>b; 2 |")
}

func TestSlideKeepsStruckTextNumbersAndHierarchy(t *testing.T) {
	shape := func(mark, body string) string {
		return "<sp><nvSpPr><nvPr>" + mark + "</nvPr></nvSpPr><txBody>" + body + "</txBody></sp>"
	}
	const struck = `<p><r><rPr strike="sngStrike"/><t>9</t></r><r><t> 23 May</t></r></p>`
	want(t, deck(shape(`<ph type="title"/>`, struck)+shape("", struck)), shared.ScrapeArgs{},
		"## Slide 1: (struck out: 9) 23 May\n\n~~9~~ 23 May")

	layout := of("slideLayout", shape(`<ph idx="1"/>`, `<lstStyle><lvl1pPr><buAutoNum type="arabicPeriod" startAt="4"/></lvl1pPr></lstStyle>`))
	want(t, deck(shape(`<ph idx="1"/>`, paragraph("", run("Pick"))+paragraph("", run("Store"))), layout), shared.ScrapeArgs{},
		"## Slide 1\n\n4. Pick\n5. Store")

	model := `<pt modelId="top"/><cxn srcId="top" destId="Head"/><cxn srcId="Head" destId="Sales" srcOrd="1"/>` +
		`<cxn srcId="Head" destId="Field"/><cxn srcId="Field" destId="Pickers"/><cxn type="presOf" srcId="Sales" destId="Head"/>`
	for _, name := range []string{"Pickers", "Sales", "Head", "Field"} {
		model += `<pt modelId="` + name + `"><t>` + paragraph("", run(name)) + "</t></pt>"
	}
	want(t, deck(`<relIds r:dm="diagram"/>`, of("diagram", model)), shared.ScrapeArgs{},
		"## Slide 1\n\n- Head\n  - Field\n    - Pickers\n  - Sales")

	waterfall := `<chartData><data id="0"><strDim><lvl><pt idx="0">Rent</pt></lvl></strDim><numDim><lvl><pt idx="0">-4</pt></lvl>` +
		`</numDim></data></chartData><series><tx><v>Cash</v></tx><dataId val="0"/></series>`
	want(t, deck(`<chart r:id="chart"/>`, of("chart", waterfall)), shared.ScrapeArgs{},
		"## Slide 1\n\nChart\n\n|  | Cash |\n| --- | --- |\n| Rent | -4 |")
}

func TestAnObjectInASheetLeavesAGap(t *testing.T) {
	sheet := part{name: "one.xml", kind: "worksheet", xml: "<worksheet/>", related: []part{of("oleObject", ""), of("package", "")}}
	file := build(part{xml: `<workbook><sheets><sheet name="Crop" r:id="one"/></sheets></workbook>`, related: []part{sheet}})
	page, err := try(t, file, shared.ScrapeArgs{})
	if err != nil || strings.Count(page.Content, "[… an embedded object is not read]") != 2 {
		t.Errorf("got %+v, %v", page, err)
	}
}
