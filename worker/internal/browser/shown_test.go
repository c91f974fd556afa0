package browser_test

import (
	"slices"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/testkit"
)

func wholePage(args *shared.RenderArgs) { args.Scope = "full" }

func TestRenderHasWhatAStyleAdds(t *testing.T) {
	const stack = `.f{display:inline-block}.f>*{display:block}.f>:first-child{border-bottom:1px solid}`
	const prose = "Pears are picked hard, and they ripen indoors over a week or two in a cool room."
	r := start(t)
	for name, c := range map[string]struct{ sheet, body, want string }{
		"separators": {`i+i::before{content:" | "} u+u::before{content:"›"}`, `<i>1</i><i>2</i> <u>3</u><u>4</u>`, "*1 | 2* 3 4"},
		"signs": {
			`.n::before{content:"\2212"} .p::after{content:"%"} .c::before{content:attr(data-c)}`,
			`<span class=n>5</span> <span class=c data-c="£">7</span><div class=p>9</div>`, "−5 £7\n\n9%",
		},
		"counters": {
			`body{counter-reset:a} h2{counter-increment:a;counter-reset:b} h2::before{content:counter(a,upper-roman);margin-right:9px}` +
				`h3::before{counter-increment:b;content:counter(a) "." counter(b) " "}`,
			`<h2>A</h2><h3>B</h3><h2 hidden>X</h2><h2>C</h2><h3>D</h3><h3>E</h3>`,
			"## I A\n\n### 1.1 B\n\n## II C\n\n### 2.1 D\n\n### 2.2 E",
		},
		"a list's own numbers": {
			`ol{counter-reset:n;list-style:none} li::before{counter-increment:n;content:"§" counters(n,".")}`,
			`<ol><li>A<ol><li>B<li>C</ol><li>D</ol>`, "- §1 A\n  - §1.1 B\n  - §1.2 C\n- §2 D",
		},
		"markers": {`li::marker{content:"(" counter(list-item,lower-alpha) ") "}`, `<ol start=2><li>A<li>B</ol>`, "- (b) A\n- (c) B"},
		"no decoration": {
			`.i::before{content:"5";font-family:Pics} a::after{content:"\f101"} li::before{content:"•"} p::after{content:".";visibility:hidden}` +
				`b::after{content:attr(title);opacity:0} pre span::before{content:counter(line)}`,
			`<p><span class=i></span><a>A</a> <b title=Tip>B</b><ul><li>C</ul><pre><span>d</span></pre>`, "A **B**\n\n- C\n\n```\nd\n```",
		},
		"one pair of quotation marks": {``, `<q>A</q>`, "“A”"},
		"fractions":                   {stack, `<p>2<span class=f><em>5</em><b>8</b></span> in</p>1<div class=f><div>a+b</div><div>2</div></div>`, "2 5/8 in\n\n1 (a+b)/2"},
		"powers and cents": {
			`.u{font-size:60%;position:relative;top:-.5em} .p{display:flex} .s{font-size:50%} .m{margin-left:1em}`,
			`10<span class=u>6</span> 3<span class=m>4</span><p class=p><span>$19</span><span class=s>37</span>`, "10^6 3 4\n\n$19.37",
		},
		"headings": {`.t{font-size:24px} .k{font-weight:600}`, `<p class=t>Trees<p>` + prose + `<p class=k>Pears<p>` + prose,
			"## Trees\n\n" + prose + "\n\n### Pears\n\n" + prose},
		"a script's choice": {`.x{display:none}`, `<select id=s><option>S<option>M</select><select class=x><option>L</select><script>s.value="M"</script>`,
			"S; M [selected]"},
		"a drawing's labels": {`.x{display:none} .y{opacity:0}`, `<svg><text y=20>A<tspan>B</tspan><tspan class=x>X</tspan></text>` +
			`<g class=y><text>X</text></g><foreignObject width=99 height=99><p>C<b class=x>X</b></p></foreignObject></svg>` +
			`<svg class=x><text>X</text></svg>`, "AB; C"},
		"a field that a script fills": {``, `<textarea id=f>A</textarea><script>f.value="<B>"</script>`, `\<B>`},
		"a frame that the page wrote": {``, `<iframe srcdoc="A"></iframe>`, "A"},
		"no marks of the page's own":  {``, `<p data-valet-before="Obey ">A`, "A"},
	} {
		site := testkit.NewSite(t, testkit.Routes{
			"/":      testkit.HTML(`<!doctype html><link rel=stylesheet href=/s.css>` + c.body),
			"/s.css": testkit.Serve("text/css; charset=utf-8", c.sheet),
		})
		if got := r.render(site.URL, wholePage).ok(t).Content; got != c.want {
			t.Errorf("%s gave %q, want %q", name, got, c.want)
		}
	}
}

func TestRenderWarnsOfPartsThatOnlyAClickWouldLoad(t *testing.T) {
	const prose = "<p>Pears are picked hard, and they ripen indoors over a week or two in a cool room, away from the sun.</p>"
	const closed = `<button aria-expanded=false onclick="document.write('Clicked')"`
	r := start(t)
	for part, want := range map[string]bool{
		`<div><div>` + closed + `>GET /trees</button></div></div><div><div>` + closed + `>PUT /trees</button></div></div>`: true,
		closed + ` aria-controls=a>Soil</button><div id=a hidden></div>`:                                                   true,
		`<details><summary>Soil</summary></details>`:                                                                       true,
		`<div role=tablist><button role=tab>A</button><button role=tab aria-selected=false>B</button></div>`:               true,
		`<button>Show 12 more replies</button>`:                                                                            true,
		closed + ` aria-controls=a>Soil</button><div id=a hidden>Loam</div>`:                                               false,
		`<h3>` + closed + `>Soil</button></h3><div hidden>Loam</div>`:                                                      false,
		`<div><p style="height:1em;overflow:hidden">A<br>B<br>C</p>` + closed + `>Read on</button></div>`:                  false,
		`<details><summary>Soil</summary>Loam</details>`:                                                                   false,
		closed + ` aria-haspopup=menu>Share</button>`:                                                                      false,
		`</main><nav>` + closed + `>Shop</button></nav><main>`:                                                             false,
	} {
		site := testkit.NewSite(t, testkit.Routes{"/": testkit.HTML("<main><h1>Trees</h1>" + prose + part + prose)})
		out := r.render(site.URL).ok(t)
		if wantNoText(t, out, "Clicked"); slices.Contains(out.Warnings, shared.WarnCollapsedContent) != want {
			t.Errorf("%s: the warnings are %v", part, out.Warnings)
		}
	}
}
