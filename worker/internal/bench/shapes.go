package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"image"
	"image/png"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// shape is a kind of body that is costly to read. make returns one whose content is about size bytes.
type shape struct {
	name, contentType, encoding string
	make                        func(size int) []byte
}

func repeated(start, unit string) func(int) []byte {
	return func(size int) []byte { return []byte(start + strings.Repeat(unit, size/len(unit))) }
}

func shapes() []shape {
	const html, japanese = "text/html; charset=utf-8", "<p>梨は秋に熟して、寒い所でよく保存できます。"
	ordinary := func(size int) []byte { return []byte(article(size)) }
	text := "BT /F 9 Tf 11 TL 40 760 Td " + strings.Repeat(
		"(The quince ripens late in the old yard, and keeps until the new year.) ' ", 60,
	) + "ET "
	return []shape{
		{"article", html, "", ordinary},
		{"paragraphs", html, "", repeated("", "<p>a")},
		{"table", html, "", repeated("<table>", "<tr><td>North row<td>41<td>7.5<td>ripe")},
		{"nesting", html, "", repeated("", "<div><span>")},
		{"unclosed-tags", html, "", repeated("", "<p><b id=1><i class=a>pear ")},
		{"stray-end-tags", html, "", repeated("", "pear</x>")},
		{"attributes", html, "", repeated("", "<p a b c d e f g h i j k l m n o p q r s t>pear")},
		{"links", html, "", repeated("", `<a href="/rows/pear">pear</a> `)},
		{"headings", html, "", repeated("", "<h2>Pear</h2>ripe")},
		{"lists", html, "", repeated("", "<ul><li>a<ol><li>b<li>c</ol></ul>")},
		{"entities", html, "", repeated("<p>", "&lt;&eacute;*_")},
		{
			"tabs",
			html,
			"",
			repeated("", `<button aria-controls=p>Tab</button><div id=p role=tabpanel hidden>pear</div>`),
		},
		{"japanese", html, "", repeated("", japanese)},
		{"shift-jis", "text/plain; charset=shift_jis", "", repeated("", "\xb1")},
		{"csv", "text/csv", "", repeated("", "1,2,3,4\n")},
		{"feed", "application/rss+xml", "", repeated("<rss><channel>", "<item><title>Pear</title></item>")},
		{"gzip", html, "gzip", packed(ordinary, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })},
		{"deflate", html, "deflate", packed(ordinary, func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })},
		{"brotli", "text/plain", "br", packed(repeated("", "pear "), func(w io.Writer) io.WriteCloser {
			return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: 5, LGWin: 24})
		})},
		{"zstd", html, "zstd", packed(repeated("", japanese), func(w io.Writer) io.WriteCloser {
			packer, _ := zstd.NewWriter(w, zstd.WithWindowSize(8<<20)) // the option is valid
			return packer
		})},
		{"pdf-book", "application/pdf", "", func(size int) []byte { return pdf(size/30_000, text) }},
		{
			"pdf-map",
			"application/pdf",
			"",
			func(size int) []byte { return pdf(1, text+strings.Repeat("9 9 m 90 70 l S ", size/16)) },
		},
		{
			"pdf-letters",
			"application/pdf",
			"",
			func(size int) []byte { return pdf(size/300_000, strings.Repeat("q 1 0 0 1 .3 .3 cm "+text, 20)) },
		},
		{"docx", "", "", office("<document><body>", "<p><r><t>Pear</t></r></p>", "</body></document>")},
		{
			"docx-table",
			"",
			"",
			office(
				"<document><body><tbl>", "<tr><tc><p><r><t>a</t></r></p></tc><tc/></tr>", "</tbl></body></document>",
			),
		},
		{"xlsx", "", "", office("<worksheet>", "<row><c><v>1.5</v></c><c><v>2</v></c></row>", "</worksheet>")},
		{"png", "image/png", "", func(size int) []byte {
			var file bytes.Buffer
			_ = png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, 8000, size/2000))) // a buffer takes every write
			return file.Bytes()
		}},
	}
}

func packed(plain func(int) []byte, packer func(io.Writer) io.WriteCloser) func(int) []byte {
	return func(size int) []byte {
		var body bytes.Buffer
		w := packer(&body)
		_, _ = w.Write(plain(size)) // a buffer takes every write
		_ = w.Close()
		return body.Bytes()
	}
}

// pdf returns a file whose pages all draw the same. PDFium finds its objects without a table of them.
func pdf(pages int, content string) []byte {
	stream := packed(repeated(content, " "), func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })(0)
	var kids, objects string
	for i := range pages {
		kids += fmt.Sprintf("%d 0 R ", 4+i)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents 3 0 R>> endobj\n", 4+i)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"+
		"2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 612 792]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"+
		"3 0 obj <</Filter/FlateDecode/Length %d>> stream\n%s\nendstream endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF",
		pages, kids, len(stream), stream, objects)
}

// office returns a Word file, or a workbook if the part is a sheet.
func office(start, unit, end string) func(int) []byte {
	return func(size int) []byte {
		relation := `<Relationships><Relationship Id="s" Type="%s" Target="%s"/></Relationships>`
		parts := map[string]string{
			"main":        string(repeated(start, unit)(size)) + end,
			"_rels/.rels": fmt.Sprintf(relation, "officeDocument", "main"),
		}
		if start == "<worksheet>" {
			parts["sheet"], parts["main"] = parts["main"], `<workbook><sheet name="Crop" r:id="s"/></workbook>`
			parts["_rels/main.rels"] = fmt.Sprintf(relation, "worksheet", "sheet")
		}
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for name, content := range parts {
			w, _ := archive.Create(name) // a buffer takes every write
			_, _ = io.WriteString(w, content)
		}
		_ = archive.Close()
		return file.Bytes()
	}
}
