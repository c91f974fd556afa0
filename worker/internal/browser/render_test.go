package browser_test

import (
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/testkit"
)

func TestPageWithoutScriptsRendersAsItScrapes(t *testing.T) {
	r := start(t)
	routes := testkit.Routes{
		"/article": withHeader("X-Robots-Tag", "noai", testkit.HTML(`<!doctype html><html lang=en><title>Sheds</title><meta name=author content=Ann>
			<script type="application/ld+json">{"@type": "Article", "datePublished": "2026-01-02"}</script>
			<nav><a href=/>Home</a></nav><main><h1>Sheds &amp; huts</h1><p>A <a href="b?x=1&y=2">shed</a> keeps 工具 &lt;dry&gt; 🙂.
			<pre><code>if a {
  b
}</code></pre><table><tr><th>Size<td>Large</table><form><input name=shadowRoot><p>In a form</form></main>`)),
		"/latin1": testkit.Serve("text/html", "<meta charset=iso-8859-1><p>Caf\xe9 cr\xe8me"),
		"/json":   testkit.Serve("application/json", `{"name": "Zoë <b>"}`),
		"/text":   testkit.Serve("text/plain; charset=utf-8", "One\n\n  two <three>"),
		"/xml":    testkit.Serve("application/xml", `<list><item n="1">One</item></list>`),
	}
	site := testkit.NewSite(t, routes)
	for path := range routes {
		args := shared.ScrapeArgs{URL: site.URL + path}
		scraped, rendered := call(r, args).ok(t), call(r, shared.RenderArgs{ScrapeArgs: args}).ok(t)
		if scraped.FetchedAt = rendered.FetchedAt; !reflect.DeepEqual(scraped, rendered) {
			t.Errorf("%s:\nscrape %#v\nrender %#v", path, *scraped, *rendered)
		}
	}
}

func TestOpenShadowDOMIsReadInTheOrderShown(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{"/": testkit.HTML(`<x-card><p slot=end>Four</p><p>Two</p><p slot=none>Unslotted</p></x-card>
		<form><input name=childNodes><input name=appendChild><p>Six</form><script>
		const root = document.querySelector("x-card").attachShadow({mode: "open"});
		root.innerHTML = "<style>p {}</style><p>One</p><slot></slot><div></div><slot name=end>Replaced</slot><slot name=empty><p>Five</p></slot>";
		setTimeout(() => root.querySelector("div").attachShadow({mode: "open"}).innerHTML = "<p class=deep>Three</p>", 900)</script>`)})
	out := r.render(site.URL, waitFor(".deep")).ok(t)
	if got := strings.Fields(out.Content); !slices.Equal(got, []string{"One", "Two", "Three", "Four", "Five", "Six"}) {
		t.Errorf("got %q", got)
	}
}

func TestArgumentsApplyToTheRenderedPage(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{"/": script(`say("Route " + location.hash).className = "late"; history.pushState(null, "", "/home/")`)})
	args := shared.RenderArgs{ScrapeArgs: shared.ScrapeArgs{URL: " <" + site.URL + "/#/inbox> ", Selector: ".late", Format: "text"}}
	if out := call(r, args).ok(t); out.Content != "Route #/inbox" || out.FinalURL != site.URL+"/home/" {
		t.Errorf("got %q at %s", out.Content, out.FinalURL)
	}
	args.Selector = ".absent"
	call(r, args).fails(t, shared.NoMatch)
}

func TestPageCannotSpoilItsCapture(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{"/": withHeader("Content-Security-Policy", "script-src 'unsafe-inline'; require-trusted-types-for 'script'", script(`
		say("Half a pair \ud83d here");
		let deep = document.body;
		for (let i = 0; i < 700; i++) deep = deep.appendChild(document.createElement("span"));
		deep.append("At the bottom");
		JSON.stringify = Node.prototype.appendChild = Array.prototype.push = window.Promise = window.setTimeout = null`))})
	out := r.render(site.URL).ok(t)
	wantText(t, out, "Half a pair", "At the bottom")
	wantPartial(t, out.Warnings, false)
}

func TestErrorStatusComesWithWhatTheSiteSaid(t *testing.T) {
	r := start(t)
	refusal := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			io.WriteString(w, prelude+`<script>say("Not for you")</script>`)
		}
	}
	site := testkit.NewSite(t, testkit.Routes{
		"/404": refusal(404), "/401": withHeader("WWW-Authenticate", `Basic realm="r"`, refusal(401)),
		"/500": testkit.Status(500), "/204": testkit.Status(204),
	})
	for path, status := range map[string]int{"/404": 404, "/401": 401, "/500": 500} {
		result := r.render(site.URL+path, waitFor("#never"))
		if failure := result.fails(t, shared.HTTPError); failure.Status != status || result.out.Status != status {
			t.Errorf("%s: got %+v", path, failure)
		}
		wantPartial(t, result.out.Warnings, false)
		if status == 404 {
			wantText(t, result.out, "Not for you")
		}
		wantSeen(t, site, 1, path)
	}
	if out := r.render(site.URL + "/204").ok(t); out.Status != 204 || !slices.Equal(out.Warnings, []string{shared.WarnEmpty}) {
		t.Errorf("got %+v", *out)
	}
	shot := r.screenshot(shared.ScreenshotArgs{URL: site.URL + "/404", Selector: "#never"})
	if shot.fails(t, shared.HTTPError); shot.out.Width != 1280 {
		t.Errorf("the error page's image is %d wide", shot.out.Width)
	}
}

func TestDownloadIsUnsupportedContentAndPointsToScrape(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{
		"/file": withHeader("Content-Disposition", "attachment; filename=a.txt", testkit.Text("Saved")),
		"/pdf":  testkit.Serve("application/pdf", "%PDF-1.7"),
		"/page": script(`say("Your download will start"); await sleep(50); location = "/file"`),
	})
	for _, path := range []string{"/file", "/pdf"} {
		if failure := r.render(site.URL+path).fails(t, shared.UnsupportedContent); !strings.Contains(failure.Message, "scrape") {
			t.Errorf("%s: %s", path, failure.Message)
		}
	}
	if out := r.render(site.URL + "/page").ok(t); out.FinalURL != site.URL+"/page" || !strings.Contains(out.Content, "will start") {
		t.Errorf("got %q at %s", out.Content, out.FinalURL)
	}
}

func TestBadArgumentsAreNamedAndNothingIsRequested(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, nil)
	named := func(name string, failure shared.Error) {
		if !strings.HasPrefix(failure.Message, name) {
			t.Errorf("%q does not begin with %s", failure.Message, name)
		}
	}
	named("wait_for", r.render(site.URL, waitFor(`p["); alert(1`)).fails(t, shared.InvalidCall))
	named("wait_ms", r.render(site.URL, func(args *shared.RenderArgs) { args.WaitMS = -1 }).fails(t, shared.InvalidCall))
	for name, args := range map[string]shared.ScreenshotArgs{
		"width": {Width: 3841}, "height": {Height: -1}, "scale": {Scale: 4}, "format": {Format: "gif"}, "wait_ms": {WaitMS: 60001},
		"quality is": {Format: "jpeg", Quality: 101}, "scroll_y": {ScrollY: -1}, "max_side": {MaxSide: 9},
		"selector is": {Selector: "p >> q"}, "selector captures": {Selector: "p", FullPage: true},
	} {
		args.URL = site.URL
		named(name, r.screenshot(args).fails(t, shared.InvalidCall))
	}
	if got := site.Targets(); got != nil {
		t.Errorf("the site saw %q", got)
	}
}
