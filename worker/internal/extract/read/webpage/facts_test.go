package webpage_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/pagetext"
)

// wantMarkdown checks the whole of each page, whatever the choice of content would be.
func wantMarkdown(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		got := strings.ReplaceAll(extract(t, c[0], pagetext.Options{Scope: "full"}).Content, "https://orchard.example", "")
		if got != c[1] {
			t.Errorf("%s\ngave %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestStruckTextStaysStruck(t *testing.T) {
	const want = "~~£9~~ £7"
	wantMarkdown(t, [][2]string{
		{`<del>£9</del><ins>£7</ins>`, want},
		{`<span style="TEXT-DECORATION: red line-through">£9</span> £7`, want},
		{`<style>.shop .was { text-decoration: line-through }</style><p class="shop"><span class="was">£9</span> £7`, want},
		{`<span class="text-sm line-through">£9</span> £7`, want},
	})
	expect(t, extract(t, `<s>£9</s> £7`, pagetext.Options{Format: "text"}).Content, "+"+want)
	expect(t, extract(t, `<b class="old-price">£9</b>`, pagetext.Options{Format: "html"}).Content, "+<s>£9</s>")
}

func TestFieldsAreNotGluedAndWordsAreNotSplit(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<a><span class="name">Plum fair</span><span class="when">3 May 2027</span><span class="place">Barn</span></a>`, "Plum fair 3 May 2027 Barn"},
		{`<div style="display:flex"><span>12</span><span>34</span></div>`, "12 34"},
		{`<span style="display:block">one</span><span>two</span>`, "one  \ntwo"},
		{`<span class="c1">or</span><span class="c2">chard</span>`, "orchard"},
		{`<ruby>林<rp>(</rp><rt>りん</rt><rp>)</rp>檎<rt>ご</rt></ruby>の木`, "林檎の木 (林檎: りんご)"},
	})
}

func TestFormulasKeepTheirStructure(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>`, `$\frac{a}{b^{2}}$`},
		{`<math display="block"><msqrt><msub><mi>x</mi><mi>i</mi></msub></msqrt></math>`, `$$\sqrt{x_{i}}$$`},
		{`<span class="katex"><span class="katex-mathml"><math><semantics><mi>y</mi><annotation encoding="application/x-tex">y^3</annotation>` +
			`</semantics></math></span><span class="katex-html" aria-hidden="true">y3</span></span>`, `$y^3$`},
		{`<p>So <script type="math/tex">e^x</script> grows`, `So $e^x$ grows`},
		{`2<sup>n+1</sup> and x<sub>i</sub> on the 2<sup>nd</sup>`, `2^(n+1) and x_i on the 2nd`},
	})
}

func TestListsKeepTheirLettersAndTicks(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<ol type="a" start="2"><li>dig<li>plant</ol>`, "- b. dig\n- c. plant"},
		{`<ol style="list-style-type: upper-roman"><li value="4">dig</ol>`, "- IV. dig"},
		{`<ol reversed><li>dig<li>plant</ol>`, "2. dig\n1. plant"},
		{`<ul><li><input type="checkbox" checked> dug<li><input type="checkbox"> planted</ul>`, "- [x] dug\n- [ ] planted"},
	})
}

func TestCodeKeepsItsLinesAndIndents(t *testing.T) {
	const want = "```\nif a:\n  b()\n```"
	wantMarkdown(t, [][2]string{
		{"<code style='white-space:pre'>if a:\n  b()</code>", want},
		{`<div class="fragment"><div class="line">if a:</div><div class="line">&nbsp; b()</div></div>`, want},
		{"<table><tr><td class=linenos><pre>1\n2</pre><td class=code><pre>if a:\n  b()</pre></table>", want},
		{`<table><tr><td class="blob-num">1<td class="blob-code">if a:<tr><td class="blob-num">2<td class="blob-code">  b()</table>`, want},
	})
}

func TestMediaLeavesItsRealAddress(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<img alt="a" src="data:image/gif;base64,R0" data-src="/a.jpg">`, "![a](/a.jpg)"},
		{`<img alt="a" src="/blank.gif" data-srcset="/a.jpg 1x, /b.jpg 2x">`, "![a](/a.jpg)"},
		{`<p><img alt="a" src="/spacer.gif"><noscript><img alt="a" src="/a.jpg"></noscript>`, "![a](/a.jpg)"},
		{`<iframe title="Map" src="/map"></iframe><iframe src="/count" width="1" height="1"></iframe>`, "[Embedded: Map](/map)"},
		{`<video><source src="/a.mp4"></video>`, "[Video](/a.mp4)"},
	})
}

func TestWhatAPersonCanOpenIsContent(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<div role="tablist"><button role="tab" aria-controls="a">Go</button></div><p>Then</p><div id="a" role="tabpanel" hidden>run()</div>`, "Go\n\nThen\n\n**Go**\n\nrun()"},
		{`<h3><button aria-expanded="false">Why?</button></h3><div style="display:none">Frost.</div>`, "### Why?\n\nFrost."},
		{`<body style="display:none"><p>Frost.`, "Frost."},
		{`<table><tr><th>Plan<th>Soil<tr><td>A<td><svg aria-label="Included"></svg><tr><td>B<td><i class="fa fa-times"></i></table>`,
			"| Plan | Soil |\n| --- | --- |\n| A | Included |\n| B | ✗ |"},
		{`<p>Seen</p><div role="tabpanel" hidden>No tab opens this.</div>`, "Seen"},
	})
}

func TestArrangementIsNotContent(t *testing.T) {
	wantMarkdown(t, [][2]string{
		{`<h2>Soil<a class="headerlink" href="#soil">¶</a></h2>`, "## Soil"},
		{`<table><tr><td>ada<td><div class="comment">Dig.</div><p>Deep.<tr><td>bo<td><div class="comment">No.</div></table>`, "ada\n\nDig.\n\nDeep.\n\nbo\n\nNo."},
	})
}

func TestProductComesFromStructuredData(t *testing.T) {
	ld := func(json string) string { return `<script type="application/ld+json">` + json + `</script>` }
	pear := shared.Product{Name: "Pear tree", Price: "1299.50", Currency: "EUR", Availability: "InStock"}
	for page, want := range map[string]shared.Product{
		ld(`{"@type":"Product","name":"Pear tree","offers":{"price":1299.50,"priceCurrency":"EUR","availability":"https://schema.org/InStock"}}`): pear,
		ld(`{"@graph":[{"@type":"ProductGroup","name":"Pear tree","hasVariant":[{"offers":[{"availability":"InStock","priceSpecification":[` +
			`{"priceType":"ListPrice","price":"1500"},{"price":"1.299,50","priceCurrency":"eur"}]}]}]}]}`): pear,
		`<meta property="product:price:amount" content="1,299.50"><meta property="product:price:currency" content="EUR">` +
			`<meta property="product:availability" content="in stock">`: pear,
		`<span itemprop="price">€ 1 299,50</span><meta itemprop="priceCurrency" content="EUR"><link itemprop="availability" href="http://schema.org/InStock">`: pear,
		ld(`{"@type":"Product","name":"Pear tree","offers":{"price":"1,299"}}`):                                                                                {Name: "Pear tree", Price: "1299"},
		ld(`{"@type":"Product","name":"Pear tree","offers":{"price":"10 - 20"}}`):                                                                              {},
		ld(`[{"@type":"Product","name":"Fig","offers":{"price":1}},{"@type":"Product","name":"Plum","offers":{"price":2}}]`):                                   {},
		ld(`[{"@type":"Product","name":"Fig","offers":{"price":1}},{"@type":"Product","name":"Pear tree","offers":{"price":2}}]`):                              {Name: "Pear tree", Price: "2"},
	} {
		var got shared.Product
		if product := extract(t, "<title>Pear tree</title>"+page, pagetext.Options{}).Metadata.Product; product != nil {
			got = *product
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngave %+v, want %+v", page, got, want)
		}
	}
}
