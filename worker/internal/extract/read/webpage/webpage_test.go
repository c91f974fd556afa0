package webpage_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/worker/internal/extract/read"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/pagetext"
)

const (
	pageURL  = "https://orchard.example/guide/fruit/"
	sentence = "Pears are picked hard, and they ripen indoors over a week or two in a cool room."
	para     = "<p>" + sentence + "</p>"
)

func extract(t testing.TB, page string, opts pagetext.Options) *pagetext.Result {
	t.Helper()
	opts.URL = pageURL
	doc, err := pagetext.Extract(context.Background(), page, opts)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// expect checks content for the strings that start with "+" and against those that start with "-".
func expect(t *testing.T, content string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(content, part[1:]) != (part[0] == '+') {
			t.Errorf("%q fails for:\n%.2000s", part, content)
		}
	}
}

func TestSmallPagesKeepAllContentAndNoFurniture(t *testing.T) {
	const nav, footer = `<nav><a href="/">JUNK</a></nav>`, `<footer>© JUNK</footer>`
	for page, want := range map[string]string{
		`<h1>Hi</h1><p>short text</p>`:          "# Hi\n\nshort text",
		`bare words`:                            "bare words",
		nav + `<main><p>ok</p></main>` + footer: "ok",
		nav + `<article><header><h1>T</h1></header><p>a</p><p>a</p></article>` + footer:    "# T\n\na\n\na",
		`<header><h1>JUNK</h1></header><main><h1>T</h1>x</main><aside>JUNK</aside>`:        "# T\n\nx",
		`<div class="cookie-banner">JUNK <button>Accept</button></div><p>x</p>`:            "x",
		`<div id="sidebar"><a href="/a">JUNK</a></div><div id="content"><p>x</p></div>`:    "x",
		`<main><section id="cookies"><h2>Cookies</h2><p>Bake them.</p></section></main>`:   "## Cookies\n\nBake them.",
		`<article><p>x</p><aside>Mind the wasps.</aside><div class="share">JUNK</div></p>`: "x\n\nMind the wasps.",
		`<h1>Index</h1><ul><li><a href="a">A</a></ul>`:                                     "# Index\n\n- [A](" + pageURL + "a)",
	} {
		if doc := extract(t, page, pagetext.Options{}); doc.Content != want || len(doc.Warnings) > 0 {
			t.Errorf("%s\ngave %q %v, want %q", page, doc.Content, doc.Warnings, want)
		}
	}
}

// templated wraps content in enough of a site's template for the model, not the rules, to judge it.
func templated(content string) string {
	var links strings.Builder
	for i := range 26 {
		fmt.Fprintf(&links, `<li class="item-%c"><a href="/%d">JUNK %d</a></li>`, 'a'+i, i, i)
	}
	return `<title>Storing pears | Orchard</title><div class="top"><ul>` + links.String() + `</ul></div><div class="wrap"><div class="entry-content">` +
		`<h1>Storing pears</h1>` + content + `</div><div class="widgets"><ul>` + links.String() + `</ul></div></div><div class="bottom">© 2026 JUNK. All rights reserved.</div>`
}

func TestModelKeepsEverySectionOfALongPageWhole(t *testing.T) {
	var content strings.Builder
	want := []string{"-JUNK", "+# Storing pears"}
	for i := range 150 {
		fmt.Fprintf(&content, `<h2>Shelf %d</h2><p>Crate %d is next. %s</p><pre>turn(%d)</pre><ul><li>Check lid %d<li><a href="/x">Label %d</a></ul>`+
			`<table><tr><th>Crate<th>Kilos<tr><td>no. %d<td>12</table><p>Row %d ends here. %s</p>`, i, i, sentence, i, i, i, i, i, sentence)
		for _, part := range []string{"+## Shelf %d\n", "+Crate %d is", "+turn(%d)", "+lid %d\n", "+[Label %d]", "+| no. %d | 12 |", "+Row %d ends"} {
			want = append(want, fmt.Sprintf(part, i))
		}
	}
	got := extract(t, templated(content.String()), pagetext.Options{}).Content
	for _, part := range want {
		if expect(t, got, part); t.Failed() {
			return
		}
	}
}

func TestScopeSelectorAndExclude(t *testing.T) {
	const page = `<nav>menu</nav><main><div class="a">one<div class="a">two</div><i hidden class="a">secret</i></div><p>three</p></main>`
	for opts, want := range map[pagetext.Options]string{
		{Scope: "full"}:                   "menu\n\none\n\ntwo\n\nthree",
		{Selector: ".a"}:                  "one\n\ntwo",
		{Selector: "p, nav"}:              "menu\n\nthree",
		{Exclude: ".a"}:                   "three",
		{Selector: "main", Exclude: "p"}:  "one\n\ntwo",
		{Selector: "p", Format: "html"}:   "<p>three</p>",
		{Selector: "p", Exclude: "table"}: "three",
	} {
		if got := extract(t, page, opts).Content; got != want {
			t.Errorf("%+v gave %q, want %q", opts, got, want)
		}
	}
	if _, err := pagetext.Extract(context.Background(), page, pagetext.Options{Selector: "table"}); !strings.HasPrefix(fmt.Sprint(err), "no_match") {
		t.Errorf("a selector without a match gave %v", err)
	}
	if err := webpage.Check(read.Part{Exclude: "p["}); err == nil || !strings.HasPrefix(err.Error(), "exclude is not") {
		t.Errorf("a broken selector gave %v", err)
	}
	if doc := extract(t, page, pagetext.Options{Selector: "i"}); doc.Content != "*secret*" || !slices.Equal(doc.Warnings, []string{"hidden_text"}) {
		t.Errorf("selecting only what is hidden gave %+v", doc)
	}
}

func TestHiddenTextNeverReachesTheAgent(t *testing.T) {
	secret := strings.Repeat("SECRET orders. ", 30)
	for _, hiding := range []string{
		`<p hidden>%s</p>`, `<p style="DISPLAY : none !important">%s</p>`, `<span style="visibility:hidden">%s</span>`,
		`<p style="opacity:0">%s</p>`, `<p style="font-size:0px">%s</p>`, `<p style="position:absolute;left:-9999px">%s</p>`,
		`<div style="height:0;overflow:hidden">%s</div>`, `<p aria-hidden="true">%s</p>`, `<p class="sr-only">%s</p>`, `<p class="x d-none">%s</p>`,
		`<style>.q, #r { display: none }</style><p class="p q">%s</p>`, `<template>%s</template>`, `<noscript>%s</noscript>`, `<!-- %s -->`,
		`<svg><defs><text>%s</text></defs></svg>`, `<svg><g display="none"><text>%s</text></g></svg>`, `<svg width="0"><text>%s</text></svg>`,
		`<svg><desc>%s</desc></svg>`, `<style>.q { display: none }</style><svg><text><tspan class="q">%s</tspan></text></svg>`,
		`<ruby>a<rt hidden>%s</rt></ruby>`, `<textarea hidden>%s</textarea>`,
		`<script>%s</script>`, `<dialog>%s</dialog>`, `<math><mi>x</mi><mrow hidden><mi>%s</mi></mrow></math>`, `<p hidden id="S:1">%s</p>`,
	} {
		for _, opts := range []pagetext.Options{{}, {Format: "text", Scope: "full"}, {Format: "html", Selector: "p"}} {
			doc := extract(t, "<p>Open\U000E0041\u200b\u202e today</p>"+fmt.Sprintf(hiding, secret), opts)
			expect(t, doc.Content, "+Open today", "-SECRET")
		}
	}
}

func TestElementLeftOpenInNoscriptDoesNotSwallowThePage(t *testing.T) {
	for _, open := range []string{`<iframe src="/count" />`, `<div>SECRET`, `<textarea>SECRET`, `<!-- SECRET`, `<table><tr><td>SECRET`, `<img alt="SECRET>`} {
		for _, depth := range []int{0, 600} {
			doc := extract(t, para+strings.Repeat("<div>", depth)+"<noscript>"+open+"</noscript><p>The end</p>", pagetext.Options{})
			expect(t, doc.Content, "+The end", "-SECRET")
		}
	}
}

func TestTextThatSomeScreenShowsIsKept(t *testing.T) {
	for _, page := range []string{
		`<p class="hidden md:block">seen</p>`, `<style>.a{display:none}@media (min-width:9em){.a{display:block}}</style><p class="a">seen</p>`,
		`<style>@media print{.a{display:none}}</style><p class="a">seen</p>`, `<details><summary>More</summary>seen</details>`,
		`<p><span class="sr-only">seen</span><span aria-hidden="true">s e e n</span></p>`,
	} {
		expect(t, extract(t, para+page, pagetext.Options{}).Content, "+seen")
	}
}

func TestWarningsSayWhatTheContentLacks(t *testing.T) {
	for _, c := range []struct{ page, warnings, content string }{
		{``, "", ""},
		{`<div id="root"></div><script src="a.js"></script>`, "needs_javascript", ""},
		{`<body><noscript>You need to enable JavaScript to run this app.</noscript><div id="x"></div>`, "needs_javascript", ""},
		{`<p>Loading…</p><script>go()</script>`, "needs_javascript", "Loading…"},
		{`<h1>Shop</h1><div id="app"></div><script src="a.js"></script>`, "needs_javascript", "# Shop"},
		{`<p>Short, but whole.</p><script src="count.js"></script>`, "little_text", "Short, but whole."},
		{`<p>Short, and whole.</p>`, "", "Short, and whole."},
		{`<h1>Map</h1><iframe src="/map"></iframe>`, "little_text", "https://orchard.example/map"},
		{`<meta http-equiv="Refresh" content="0; URL='/new'">`, "meta_refresh", ""},
		{`<p>Closed today.</p><div hidden class="terms">` + strings.Repeat(para, 30) + `</div>`, "little_text", "Closed today."},
		{`<p>Closed today.</p><div id="cookie-notice">` + strings.Repeat(para, 90) + `</div>`, "full_page_fallback", "Closed today."},
		{`<p>Welcome</p><div style="opacity:0">` + para + para + `</div>`, "hidden_text", sentence},
		{strings.Repeat("<br>", 400_000) + para, "page_cut", "[… the rest was not read"},
		{`<title>Just a moment...</title><p>Wait</p><script>go()</script>`, "bot_challenge", "Wait"},
		{`<h1>Verify you are human</h1>`, "bot_challenge", "# Verify you are human"},
		{`<h1>Verify you are human</h1>` + strings.Repeat(para, 30), "", sentence},
		{`<nav>Only a menu</nav>`, "full_page_fallback", "Only a menu"},
		{`<p>Loading...</p><div style="visibility:hidden">` + para + `</div>`, "hidden_text", sentence},
		{`<div id="app"></div><noscript>` + strings.Repeat(para, 30) + `</noscript><script src="a.js"></script>`, "hidden_text", sentence},
		{`<h1>A</h1><!--$?--><template id="B:0"></template>spinner<!--/$--><p>C</p><div hidden id="S:0"><p>B</p></div>`, "hidden_text", "# A\n\nB\n\nC"},
	} {
		doc := extract(t, c.page, pagetext.Options{})
		if got := strings.Join(doc.Warnings, " "); got != c.warnings || !strings.Contains(doc.Content, c.content) {
			t.Errorf("%.100s\ngave [%s] %.100q, want [%s] %q", c.page, got, doc.Content, c.warnings, c.content)
		}
	}
}

func TestMetadataComesFromHeadJSONLDOrByline(t *testing.T) {
	const want = "Pears & plums|Ada Quince|2025-03-09|en-GB|How to store them.|Orchard|https://orchard.example/pears"
	const head = `<html lang="en_GB"><link rel="canonical" href="/pears"><title>Pears &amp; plums | Orchard</title>`
	const tags = `<meta name="Description" content=" How to&#x200b;  store them."><meta property="og:site_name" content="Orchard">`
	for _, page := range []string{
		tags + `<meta name="author" content="Ada Quince"><meta property="article:published_time" content="2025-03-09T23:00:00-05:00">`,
		tags + `<h1>Pears &amp; plums</h1><p>By Ada Quince on March 9th, 2025</p>`,
		tags + `<h1>Pears &amp; plums</h1><p><a rel="author" href="/ada">Ada Quince</a> <time datetime="2025-03-09">Sunday</time></p>`,
		`<script type="application/ld+json">{"@graph":[{"@type":"WebSite","name":"Orchard"},{"@type":["Article"],"headline":7,"description":"How to
store them.","datePublished":"2025-03-09","author":[{"@id":"#a"}]},{"@type":"Person","@id":"#a","name":"Ada Quince"}]}</script>`,
	} {
		d := extract(t, head+page+para, pagetext.Options{})
		if got := strings.Join([]string{d.Metadata.Title, d.Metadata.Author, d.Metadata.Date, d.Metadata.Language, d.Metadata.Description, d.Metadata.SiteName, d.Metadata.CanonicalURL}, "|"); got != want {
			t.Errorf("%s\ngave %s", page, got)
		}
	}
}
