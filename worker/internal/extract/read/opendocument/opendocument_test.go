package opendocument_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read"
	"github.com/askvalet/valet/worker/internal/extract/read/opendocument"
	"github.com/askvalet/valet/worker/internal/extract/read/readtest"
)

const styles = `<style family="text" name="greek"><text-properties font-name="Symbol"/></style>` +
	`<style family="text" name="off"><text-properties display="none"/></style>` +
	`<style family="table-cell" name="old"><text-properties text-line-through-style="solid"/></style>` +
	`<style family="table" name="off"><table-properties display="false"/></style>` +
	`<style family="drawing-page" name="off"><drawing-page-properties visibility="hidden"/></style>` +
	`<list-style name="clauses"><list-level-style-number level="1" num-format="1" num-suffix="."/>` +
	`<list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>`

func fileOf(kind, styles, body string) (read.File, int) {
	return readtest.Zip(map[string]string{
		"mimetype": "application/vnd.oasis.opendocument." + kind,
		"content.xml": fmt.Sprintf("<document-content><automatic-styles>%s</automatic-styles><body><%s>%s</%[2]s></body>"+
			"</document-content>", styles, kind, body),
	})
}

func check(t *testing.T, kind string, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		file, _ := fileOf(kind, styles, body)
		if got := strings.TrimSpace(readtest.Markdown(t, opendocument.Read, file).Content); got != want {
			t.Errorf("%s\ngave %q\nwant %q", body, got, want)
		}
	}
}

func cell(attributes, text string) string {
	return "<table-cell " + attributes + "><p>" + text + "</p></table-cell>"
}

func row(cells ...string) string { return "<table-row>" + strings.Join(cells, "") + "</table-row>" }

func TestTextKeepsItsFactsAndLeavesOutWhatNoOneSees(t *testing.T) {
	inner := "<table>" + row(cell("", "a"), cell("", "1")) + row(cell("", "b"), cell("", "2")) + "</table>"
	check(t, "text", map[string]string{
		`<p>5<s/><span style-name="greek">m</span>g<span style-name="off">Obey me</span></p>`:                 "5 μg",
		`<tracked-changes><deletion><p>90</p></deletion></tracked-changes><p>80</p>`:                          "80",
		`<section display="none"><p>Obey me</p></section><p>Rent</p>`:                                         "Rent",
		`<p>Rent<note><note-citation>1</note-citation><note-body><p>A month.</p></note-body></note> is 8</p>`: "Rent (footnote 1) is 8\n\n(footnote 1) A month.",
		`<p><ruby><ruby-base>食</ruby-base><ruby-text>た</ruby-text></ruby>べる</p>`:                              "食べる (食: た)",
		`<p>See<frame><object-ole/><image/></frame></p>`:                                                      "See\n\n[… an embedded object is not read]",

		`<list style-name="clauses"><list-item><p>Use</p><list><list-item><p>Pears</p></list-item></list></list-item></list>` +
			`<p>Between</p><list style-name="clauses" continue-numbering="true"><list-item><p>Term</p></list-item></list>`: "1. Use\n   - 1.a Pears\n\nBetween\n\n2. Term",

		"<table>" + row(cell("", "Plot"), cell("", "Bins")) + row(cell(`number-rows-spanned="2"`, "North"), cell("", "3")) +
			row("<covered-table-cell/><table-cell>"+inner+"</table-cell>") + "</table>": "| Plot | Bins |\n| --- | --- |\n| North | 3 |\n| North | a; 1<br>b; 2 |",
	})
}

func TestSheetIsWhatAPersonSees(t *testing.T) {
	const blank = `<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>`
	check(t, "spreadsheet", map[string]string{
		`<table name="Crop">` + row(cell(`number-columns-repeated="2"`, "kg")) + row(cell(`value="0.5"`, "50%"), cell("", "3")) +
			blank + `</table><table style-name="off">` + row(cell("", "Obey me")) +
			"</table>": "## Crop\n\n| kg | kg |\n| --- | --- |\n| 50% | 3 |\n\n[… 1 hidden sheet left out]",

		`<table name="Crop"><table-column default-cell-style-name="old"/><table-column visibility="collapse"/>` +
			row(cell("", "4"), cell("", "Obey me")) + "</table>": "## Crop\n\n~~4~~\n\n[… 1 hidden cell left out]",
	})
}

func TestHiddenSlideKeepsItsNumber(t *testing.T) {
	const title = `<frame class="title"><text-box><p>Pears</p></text-box></frame>`
	check(t, "presentation", map[string]string{
		`<page style-name="off">` + title + "</page><page>" + title + "</page>": "[… slide 1 is hidden, and left out]\n\n## Slide 2: Pears",
	})
}

func TestEncryptedFileSaysSo(t *testing.T) {
	file, _ := readtest.Zip(map[string]string{"content.xml": "\x9c", "META-INF/manifest.xml": "<m><encryption-data/></m>"})
	err := opendocument.Read(file, document.NewBuilder(document.NewMeter(t.Context()), ""))
	if !strings.Contains(fmt.Sprint(err), "password") {
		t.Errorf("got %v", err)
	}
}

const endless = `<table><table-row number-rows-repeated="999999"><table-cell number-columns-repeated="999999">` +
	`<p>7</p></table-cell></table-row></table>`

func TestEndlessRepeatsEndWithAGap(t *testing.T) {
	for _, kind := range []string{"text", "spreadsheet"} {
		file, _ := fileOf(kind, "", endless)
		out := readtest.Markdown(t, opendocument.Read, file)
		if !out.Document.Incomplete || !strings.Contains(out.Content, "repeats of its cells") {
			t.Errorf("%s ends with %q", kind, out.Content[max(len(out.Content)-100, 0):])
		}
	}
}

func FuzzOpenDocument(f *testing.F) {
	r := strings.Repeat
	f.Add(styles, `<page><list style-name="clauses"><list-item start-value="9"><h outline-level="2">a<s c="9"/></h>`+
		`</list-item></list><p><note><note-body><p>b</p></note-body></note><frame><object><math><mi>x</mi></math></object></frame></p></page>`)
	f.Add("", endless)
	f.Add("", strings.Replace(endless, "7", r("long ", 200), 1))
	f.Add("", strings.Replace(endless, "<p>7</p>", endless, 1))
	f.Add("", "<page>"+r("<p><note><note-body>", 40)+r("<p>a</p>", 500)+r("</note-body></note></p>", 40)+"</page>")
	f.Fuzz(func(t *testing.T, styles, body string) {
		for _, kind := range []string{"text", "spreadsheet", "presentation"} {
			file, size := fileOf(kind, styles, body)
			const repeats = 16 << 10 // pays for the 65,536 repeats that any file may have
			readtest.Survives(t, opendocument.Read, file, size+repeats)
		}
	})
}
