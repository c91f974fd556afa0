package browser_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/testkit"
)

const forbidShed = "User-agent: Valet\nDisallow: /shed\n"

func TestEveryMainFrameNavigationIsCheckedBeforeItLeaves(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"redirect":       testkit.Redirect("/shed"),
		"meta refresh":   testkit.HTML(`<meta http-equiv=refresh content="0;url=/shed">`),
		"Refresh header": withHeader("Refresh", "0;url=/shed", testkit.HTML("<p>Moving")),
		"script":         script(`location = "/shed"`),
		"timer":          script(`await sleep(300); location.replace("/a/../shed")`),
		"link":           script(`Object.assign(document.createElement("a"), {href: "/shed"}).click()`),
		"form":           testkit.HTML(`<form method=post action=/shed></form><script>document.forms[0].submit()</script>`),
		"from an iframe": testkit.HTML(`<iframe srcdoc="<script>top.location = '/shed'</script>"></iframe>`),
		"reload":         script(`history.replaceState(null, "", "/shed"); location.reload()`),
		"speculation rules": testkit.HTML(prelude + `<script type=speculationrules>{"prefetch": [{"urls": ["/shed"]}], "prerender": [{"urls": ["/shed"]}]}</script>
			<script>setTimeout(() => location = "/shed", 450)</script>`),
		"prefetch link":  testkit.HTML(`<link rel=prefetch href=/shed><link rel=prerender href=/shed><script>setTimeout(() => location = "/shed", 450)</script>`),
		"service worker": script(`await navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready; location = "/shed"`),
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			site := testkit.NewSite(t, testkit.Routes{
				"/robots.txt": testkit.Text(forbidShed), "/": handler, "/shed": testkit.HTML("<p>Tools"),
				"/worker.js": javascript(`onfetch = (event) => event.respondWith(fetch(event.request.url))`),
			})
			failure := r.render(site.URL, waitFor("#never")).fails(t, shared.RobotsDisallowed)
			if failure.Robots.Rule != "Disallow: /shed" || failure.URL != site.URL+"/shed" {
				t.Errorf("the refusal is %+v, %+v", failure, failure.Robots)
			}
			wantSeen(t, site, 0, "/shed")
		})
	}
}

func TestEachToolObeysItsOwnToken(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.Text("User-agent: Valet-Render\nDisallow: /text\n\nUser-agent: Valet-Screenshot\nDisallow: /picture\n"),
		"/text":       testkit.HTML("<p>Text"), "/picture": testkit.HTML("<p>Picture"),
	})
	r.render(site.URL+"/text").fails(t, shared.RobotsDisallowed)
	r.screenshot(shared.ScreenshotArgs{URL: site.URL + "/picture"}).fails(t, shared.RobotsDisallowed)
	wantSeen(t, site, 0, "/text", "/picture")
	r.render(site.URL + "/picture").ok(t)
	r.screenshot(shared.ScreenshotArgs{URL: site.URL + "/text"}).ok(t)
	for _, request := range site.Requests() {
		want := map[string]string{"/picture": renderAgent, "/text": "Valet-Screenshot/0.1.0 (+https://askvalet.ai/bot)"}[request.Target]
		if got := request.Header.Get("User-Agent"); want != "" && got != want {
			t.Errorf("%s was requested as %q", request.Target, got)
		}
	}
}

func TestHopIsCheckedAgainstItsOwnSite(t *testing.T) {
	r := start(t)
	other := testkit.NewSite(t, testkit.Routes{"/robots.txt": testkit.Text(forbidShed), "/yard": testkit.HTML("<p>The yard")})
	down := testkit.NewSite(t, testkit.Routes{"/robots.txt": testkit.Status(http.StatusServiceUnavailable)})
	site := testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.Text("User-agent: *\nDisallow: /yard\n"),
		"/1":          testkit.Redirect(other.URL + "/shed"), "/2": script(`location = "/3"`), "/3": testkit.Redirect(other.URL + "/yard"),
		"/4": testkit.Redirect(down.URL),
	})
	r.render(site.URL+"/1").fails(t, shared.RobotsDisallowed)
	r.render(site.URL+"/4").fails(t, shared.RobotsUnreachable)
	wantSeen(t, other, 0, "/shed")
	wantSeen(t, down, 0, "/")

	result := r.render(site.URL + "/2")
	out := result.ok(t)
	wantText(t, out, "The yard")
	if want := []string{site.URL + "/3", other.URL + "/yard"}; !slices.Equal(out.Redirects, want) || out.FinalURL != want[1] || out.URL != site.URL+"/2" {
		t.Errorf("went from %s by %v to %s", out.URL, out.Redirects, out.FinalURL)
	}
	var trail []string
	for _, hop := range result.hops {
		trail = append(trail, fmt.Sprint(hop.URL.Path, " ", hop.Verdict, " ", hop.Status))
	}
	if want := []string{"/2 allowed 200", "/3 allowed 302", "/yard allowed 200"}; !slices.Equal(trail, want) {
		t.Errorf("the trail is %q, want %q", trail, want)
	}
}

func TestSubResourcesAndIframesAreNotChecked(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.Text(forbidShed),
		"/":           testkit.HTML(`<img src=/shed/image><iframe src=/shed/frame></iframe><script src=/shed/script></script>`),
		"/shed/frame": testkit.Redirect("/shed/inner"), "/shed/script": javascript(`fetch("/shed/data")`),
	})
	r.render(site.URL).ok(t)
	wantSeen(t, site, 1, "/shed/image", "/shed/frame", "/shed/inner", "/shed/script", "/shed/data")
}

func TestOnlyAPopupsLaterNavigationsAreChecked(t *testing.T) {
	for _, features := range []string{"", "noopener"} {
		t.Run("features="+features, func(t *testing.T) {
			r := start(t)
			site := testkit.NewSite(t, testkit.Routes{
				"/robots.txt": testkit.Text(forbidShed),
				"/":           script(`new BroadcastChannel("c").onmessage = done; open("/shed/first", "", "` + features + `")`),
				"/shed/first": script(`location = "/yard"`),
				"/yard":       script(`location = "/shed/later"; await sleep(700); new BroadcastChannel("c").postMessage(0)`),
			})
			result := r.render(site.URL, waitFor("#done"))
			wantText(t, result.ok(t), "Done")
			wantSeen(t, site, 1, "/shed/first", "/yard")
			wantSeen(t, site, 0, "/shed/later")
			if last := result.hops[len(result.hops)-1]; last.Verdict != string(shared.RobotsDisallowed) {
				t.Errorf("the trail ends in %+v", last)
			}
		})
	}
}

func TestOnePageIsRequestedAndNothingBeside(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{"/": testkit.HTML(`<link rel=icon href=/icon.png><link rel=manifest href=/app.json>
		<link rel=prefetch href=/next><link rel=next href=/next><a href=/next>Next</a>`)})
	r.render(site.URL, func(args *shared.RenderArgs) { args.WaitMS = 300 }).ok(t)
	if got := site.Targets(); !slices.Equal(got, []string{"/robots.txt", "/"}) {
		t.Errorf("the site saw %q", got)
	}
}

func TestOnlyHTTPIsLoaded(t *testing.T) {
	r := start(t)
	site := testkit.NewSite(t, testkit.Routes{
		"/file": testkit.Redirect("file:///"), "/mail": testkit.Redirect("mailto:a@example.com"), "/nowhere": testkit.Status(http.StatusFound),
		"/blank": script(`location = "about:blank"`), "/blob": script(`location = URL.createObjectURL(new Blob(["x"], {type: "text/html"}))`),
		"/login": script(`location = "http://user:secret@" + location.host + "/private"`),
		"/stays": script(`try { location = "file:///" } catch {}; location = "app://open"; say("Still here")`),
	})
	for _, typed := range []string{"file:///", "view-source:" + site.URL, "chrome://version", "data:text/html,x", strings.Replace(site.URL, "//", "//user:secret@", 1)} {
		r.render(typed).fails(t, shared.InvalidCall)
	}
	for _, path := range []string{"/file", "/mail", "/nowhere", "/blank", "/blob", "/login"} {
		r.render(site.URL+path).fails(t, shared.BadRedirect)
	}
	wantSeen(t, site, 0, "/private")
	wantText(t, r.render(site.URL+"/stays").ok(t), "Still here")
}

func TestDomainListsHoldOnEveryHop(t *testing.T) {
	t.Parallel()
	other := testkit.NewSite(t, nil)
	named := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
	site := testkit.NewSite(t, testkit.Routes{
		"/leave": script(`location = "` + named + `"`),
		"/embed": script(`await fetch("` + named + `", {mode: "no-cors"}).catch(() => say("Refused")); done()`),
	})
	r := newRig(t, setup{})
	r.render(site.URL+"/leave", func(args *shared.RenderArgs) { args.BlockedDomains = []string{"localhost"} }).fails(t, shared.DomainBlocked)
	r.render(site.URL+"/leave", func(args *shared.RenderArgs) { args.AllowedDomains = []string{"127.0.0.1"} }).fails(t, shared.DomainBlocked)

	r = newRig(t, setup{rules: fetch.Rules{Blocked: fetch.Domains{"localhost": {}}}})
	r.render(site.URL+"/leave").fails(t, shared.DomainBlocked)
	wantText(t, r.render(site.URL+"/embed", waitFor("#done")).ok(t), "Refused")
	if got := other.Targets(); got != nil {
		t.Errorf("the blocked site saw %q", got)
	}
}

func TestSitesWishesAreObeyed(t *testing.T) {
	t.Parallel()
	r := newRig(t, setup{rules: fetch.Rules{SiteRate: 100, ObeyAIInput: true}})
	site := testkit.NewSite(t, testkit.Routes{
		"/signal": withHeader("Content-Signal", "ai-input=no", testkit.HTML(`<img src=/image>`)),
		"/busy":   withHeader("Retry-After", "600", testkit.Status(http.StatusTooManyRequests)),
	})
	r.render(site.URL+"/signal").fails(t, shared.UsageDisallowed)
	if failure := r.render(site.URL+"/busy").fails(t, shared.HTTPError); failure.RetryAfterS != 600 || !failure.Retryable {
		t.Errorf("got %+v", failure)
	}
	r.render(site.URL+"/next").fails(t, shared.RateLimited)
	wantSeen(t, site, 0, "/image", "/next")
}

func TestEachNavigationIsSignedAfreshAndNothingElseIs(t *testing.T) {
	t.Parallel()
	var serial atomic.Int32
	r := newRig(t, setup{sign: func(identity *egress.Identity) {
		identity.Sign = func(u *url.URL, header http.Header) {
			header.Set("Signature", fmt.Sprint(u, " ", serial.Add(1)))
			header.Set("Signed-For-"+u.Port(), "yes")
		}
	}})
	other := testkit.NewSite(t, testkit.Routes{"/b": script(`location = "/c"`), "/c": testkit.HTML(`<img src=/image><iframe src=/frame></iframe>`)})
	site := testkit.NewSite(t, testkit.Routes{"/a": testkit.Redirect(other.URL + "/b")})
	r.render(site.URL + "/a").ok(t)
	wantSeen(t, other, 1, "/b", "/c", "/image", "/frame")
	for _, s := range []*testkit.Site{site, other} {
		for _, request := range s.Requests() {
			signed, signatures := request.Target != "/image" && request.Target != "/frame", request.Header["Signature"]
			if signed != (len(signatures) == 1) || signed && !strings.HasPrefix(signatures[0], s.URL+request.Target+" ") {
				t.Errorf("%s has the signatures %q", request.Target, signatures)
			}
			if s == other && request.Header.Get("Signed-For-"+site.URL[len("http://127.0.0.1:"):]) != "" {
				t.Errorf("%s has a header that was meant for the first site", request.Target)
			}
			if request.Header.Get("User-Agent") != renderAgent || request.Header.Get("Accept") == "" {
				t.Errorf("%s lost its usual headers: %v", request.Target, request.Header)
			}
		}
	}
}
