package webpage_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/askvalet/valet/worker/internal/extract/read/webpage/pagetext"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// hostilePages repeats each costly construct n times.
func hostilePages(n int) map[string]string {
	r := strings.Repeat
	numbered := func(format string, n int) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	return map[string]string{
		"deep":            r("<div>", n) + "<p hidden>SECRET</p>",
		"deep lists":      r("<ul><li>a", n),
		"deep quotes":     r("<blockquote>a", n),
		"deep tables":     r("<table><tr><td>a<td>", n),
		"deep headings":   r("<h1><div>a", n),
		"deep hidden":     r("<div hidden>", n) + "SECRET" + r("</div>", n),
		"reopened":        "<p>" + numbered("<b id=%d>", 400) + r("<p>a", n),
		"stray end tags":  r("a</x>", n),
		"attributes":      "<p " + numbered("a%d=1 ", n) + ">" + r("a<br>", n),
		"body attributes": numbered("<body a%d>", n),
		"spans":           "<table>" + r("<tr><th colspan=1000 rowspan=65534>a", n) + "</table>",
		"wide table":      "<table><tr>" + r("<th>a", n) + r("<tr><td>a", n) + "</table>",
		"long base":       `<base href="/` + r("a", 8000) + `/">` + r("<a href=b>c</a>", n),
		"classes":         numbered(`<p class="c%[1]d x" id="i%[1]d">Crate %[1]d, shelf two.`, n),
		"segments":        numbered(`<div hidden id="S:%[1]d">a</div><template id="B:%[1]d"></template>`, n),
		"gaps":            r("<div>", 400) + numbered("<p>Crate %d, shelf two.</p><nav>"+r("far ", 40)+"</nav>", n),
		"sections":        numbered(`<div><h2 class="c%[1]d">Shelf %[1]d</h2></div><ul><li><a href=a>b<li>c</ul>`, n),
		"posts":           `<title>Bug 1 - a</title>` + numbered(`<div class=comment><a href=/u/%[1]d>u%[1]d</a><p>It is so, I say.</div>`, n),
		"style":           r("<style>.a{display:none}</style><p class=b>a", n),
		"noscripts":       r("<noscript><p>SECRET</noscript>a", n),
		"open rules":      "<style>" + r(".a{", n) + "</style><style>" + r("a:is(", n) + "{display:none}</style>",
		"menus":           r("<select><option>a<option>b</select>", n) + "<select>" + r("<option>a", n) + "</select>",
		"fractions":       r("1<sup>2</sup>/<sub>3</sub><span class=frac><i>4</i><i>5</i></span>", n) + r("<span class=frac><i>6</i>", n),
		"cents":           "$1" + r("<sup>99</sup>", n) + r("<p class=price>1<i class=cents>99</i>", n),
		"signs":           "<table>" + r("<tr><td>$<td>1<td>)", n) + "<tr><td>1" + r("<td>)", n) + "</table>",
		"bold lines":      numbered("<p><b>Item %d</b><p>Pears.", n),
		"offers":          "<div itemtype=/Product>" + numbered("<div itemtype=/Offer><i itemprop=price>%d</i></div>", n),
		"ruby":            r("<ruby>", 400) + r("pear ", n) + r("<rt>a</rt></ruby>", 400) + numbered("<ruby>%d<rt>a</rt></ruby>", n),
		"drawings":        "<svg>" + r("<text>a</text>", n) + "</svg>" + r("<svg><foreignObject>a", 200) + r("</foreignObject></svg>", 200),
		"JSON-LD":         `<script type="application/ld+json">` + r(`{"mainEntity":`, n) + "</script>",
	}
}

func TestHostilePagesGiveTheirTextInProportion(t *testing.T) {
	for name, page := range hostilePages(5000) {
		t.Run(name, func(t *testing.T) {
			content := extract(t, page+"<p>The end</p>", pagetext.Options{}).Content
			expect(t, content, "+The end", "-SECRET")
			if limit := 20*len(page) + 9<<20*strings.Count(name, "base"); len(content) > limit {
				t.Errorf("%d bytes gave %d", len(page), len(content))
			}
		})
	}
}

// BenchmarkHostile shows linear time as a speed that holds at ten times the size.
func BenchmarkHostile(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		for name, page := range hostilePages(n) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(page)))
				for b.Loop() {
					extract(b, page, pagetext.Options{})
				}
			})
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, page := range hostilePages(3) {
		f.Add(page, "")
	}
	f.Add(templated(para+"<pre>a</pre><table><tr><th>a<td><h2>b</h2></table>"), "")
	f.Add(`<h1>a</h1><p>By Ada Quince, 9 May 2025<ol><li><a href="?a"><img alt=b src=c></a></ol>`, "ol > li:not(.a), h1 ~ p")
	f.Fuzz(func(t *testing.T, page, selector string) {
		for _, format := range []string{"markdown", "text", "html"} {
			doc, err := pagetext.Extract(context.Background(), strings.ToValidUTF8(page, "?"), pagetext.Options{URL: pageURL, Format: format, Selector: selector})
			if err != nil {
				if selector == "" {
					t.Fatal(err)
				}
				return
			}
			if !utf8.ValidString(doc.Content) || sanitize.Text(doc.Metadata.Title) != doc.Metadata.Title ||
				strings.ContainsAny(doc.Content, "\x00\x1b\u200b\u202e") || format == "html" && strings.Contains(doc.Content, "<script") {
				t.Fatalf("%s gave %+v", format, doc)
			}
		}
	})
}
