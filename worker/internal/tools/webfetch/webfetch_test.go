package webfetch_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/fetch/fetchtest"
	"github.com/askvalet/valet/worker/internal/store"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools/webfetch"
)

// worker returns one worker's webfetch. If sites are given, their ports stand in for 80 and 443.
func worker(t *testing.T, tickets tool.Tickets, sites ...*testkit.Site) tool.Tool {
	profile := fetch.WebFetchProfile(egress.Identity{Family: "TreadLightlyAI", Version: "0.1", ContactURL: "https://treadlightly.ai/fetcher"})
	for _, site := range sites {
		u, _ := url.Parse(site.URL)
		profile.Ports = append(profile.Ports, u.Port())
	}
	return webfetch.Tool(profile, fetchtest.Gate(t, fetch.Rules{}), extract.New(""), tickets)
}

func args(link string) shared.WebFetchArgs {
	return shared.WebFetchArgs{URL: link, Message: shared.ChatMessage{ID: "m", Text: "Confidential: what is " + link + "?"}}
}

// open starts a site, and reads its front page on a new worker.
func open(t *testing.T, routes testkit.Routes) (*testkit.Site, *shared.CitedPage, error) {
	site := testkit.NewSite(t, routes)
	out, err := fetchtest.Run(t.Context(), worker(t, store.NewMemory(), site), &tool.Call{}, args(site.URL))
	return site, out, err
}

func TestItSendsPlainGETsUnderItsOwnNameAndCitesItsSource(t *testing.T) {
	site, out, err := open(t, testkit.Routes{
		"/":    testkit.WithHeader("Set-Cookie", "a=1", testkit.Redirect("/end")),
		"/end": testkit.HTML(`<title>Orchard</title><script src=/a.js></script><p><b>Pears</b> <a href=/b>ripen</a>`),
	})
	if err != nil || strings.TrimSpace(out.Content) != "Pears ripen" || out.Source != (shared.Source{URL: site.URL + "/end", Title: "Orchard", Site: "127.0.0.1"}) {
		t.Fatalf("got %+v, %v", out, err)
	}
	site.Saw(t, "/robots.txt", "/", "/end")
	for i, r := range site.Requests() {
		if r.Method != http.MethodGet || len(r.Header) != 3 || i > 0 && r.Header.Get("Accept") != "text/html, text/plain;q=0.9" ||
			r.Header.Get("User-Agent") != "TreadLightlyAI-WebFetch/0.1 (+https://treadlightly.ai/fetcher)" {
			t.Errorf("got %+v", r)
		}
	}
}

func TestItObeysItsOwnTokenThenAnyoneAndNoFamily(t *testing.T) {
	for file, want := range map[string]shared.Code{
		"User-agent: Valet\nUser-agent: TreadLightlyAI\nDisallow: /":                   shared.OK,
		"User-agent: *\nDisallow: /\nUser-agent: treadlightlyai-webfetch\nDisallow:":   shared.OK,
		"User-agent: *\nAllow: /\nUser-agent: TreadLightlyAI-WebFetch\nDisallow: /end": shared.RobotsDisallowed,
		"User-agent: *\nDisallow: /end\nUser-agent: Valet\nAllow: /":                   shared.RobotsDisallowed,
	} {
		site, _, err := open(t, testkit.Routes{"/robots.txt": testkit.Text(file), "/": testkit.Redirect("/end"), "/end": testkit.Text("a")})
		if fetchtest.Outcome(err) != want || (len(site.Targets()) == 3) != (want == shared.OK) {
			t.Errorf("%q: got %v after %q", file, err, site.Targets())
		}
	}
}

func TestItTakesEvery4xxAsNoRobotsFile(t *testing.T) {
	for status, want := range map[int]shared.Code{403: shared.OK, 429: shared.OK, 500: shared.RobotsUnreachable} {
		site, _, err := open(t, testkit.Routes{"/robots.txt": testkit.Status(status), "/": testkit.Text("a")})
		if fetchtest.Outcome(err) != want || (len(site.Targets()) == 2) != (want == shared.OK) {
			t.Errorf("%d: got %v after %q", status, err, site.Targets())
		}
	}
}

func TestItOpensOnlyALinkOfTheMessageOrItsSearchResults(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/found": testkit.Text("a")})
	w, a := worker(t, store.NewMemory(), site), args(site.URL+"/pasted")
	a.URL = site.URL + "/found"
	_, err := fetchtest.Run(t.Context(), w, &tool.Call{}, a)
	if got := fetchtest.Want(t, err, shared.LinkNotAllowed); strings.Contains(got.Message, "Confidential") {
		t.Errorf("the message is quoted: %v", got)
	}
	site.Saw(t)
	a.Message.SearchResults = []string{"not a URL", " " + a.URL + "#top"}
	if _, err = fetchtest.Run(t.Context(), w, &tool.Call{}, a); err != nil {
		t.Error(err)
	}
	a.Message.ID = " "
	if _, err = fetchtest.Run(t.Context(), w, &tool.Call{}, a); fetchtest.Outcome(err) != shared.InvalidCall {
		t.Errorf("with no message id: got %v", err)
	}
}

func TestItReadsAtMostTwoPagesForAMessageAcrossWorkers(t *testing.T) {
	site, tickets := testkit.NewSite(t, testkit.Routes{"/": testkit.Text("a")}), store.NewMemory()
	workers := []tool.Tool{worker(t, tickets, site), worker(t, tickets, site)}
	var limited atomic.Int32
	var calls sync.WaitGroup
	for i := range 10 {
		calls.Go(func() {
			if _, err := fetchtest.Run(t.Context(), workers[i%2], &tool.Call{ID: fmt.Sprint(i)}, args(site.URL)); fetchtest.Outcome(err) == shared.PageLimit {
				limited.Add(1)
			}
		})
	}
	calls.Wait()
	if seen := site.Targets(); len(seen) != 2+2 || limited.Load() != 8 {
		t.Errorf("the site saw %q, and %d calls were refused", seen, limited.Load())
	}
}

func TestAPageTakesItsPlaceOnceAndOnlyWhenItIsRequested(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.Text("User-agent: *\nDisallow: /shed"), "/hop": testkit.Redirect("/a"), "/a": testkit.Text("a"),
	})
	w := worker(t, store.NewMemory(), site)
	for _, step := range []struct {
		account, id, message, path string
		want                       shared.Code
	}{
		{"acme", "1", "m", "/shed", shared.RobotsDisallowed},
		{"acme", "2", "m", "/hop", shared.OK},
		{"acme", "2", "m", "/hop", shared.OK}, // delivered again
		{"acme", "3", "m", "/gone", shared.HTTPError},
		{"acme", "3", "m", "/gone", shared.HTTPError},
		{"acme", "4", "m", "/a", shared.PageLimit},
		{"acme", "5", "n", "/a", shared.OK},
		{"other", "4", "m", "/a", shared.OK},
	} {
		a := args(site.URL + step.path)
		a.Message.ID = step.message
		if _, err := fetchtest.Run(t.Context(), w, &tool.Call{Account: step.account, ID: step.id}, a); fetchtest.Outcome(err) != step.want {
			t.Errorf("%+v: got %v", step, err)
		}
	}
}

// downTickets fails, and records what it was asked to keep.
type downTickets struct{ kept string }

func (d *downTickets) Take(_ context.Context, key, holder string, _ time.Time) (bool, error) {
	d.kept += key + holder
	return false, errors.New("unavailable")
}

func TestNoPageIsReadUncountedAndTheMessageIsNotStored(t *testing.T) {
	site, tickets := testkit.NewSite(t, nil), &downTickets{}
	_, err := fetchtest.Run(t.Context(), worker(t, tickets, site), &tool.Call{}, args(site.URL))
	if fetchtest.Outcome(err) != shared.InternalError || tickets.kept == "" || strings.Contains(tickets.kept, "Confidential") {
		t.Errorf("got %v, and the store got %q", err, tickets.kept)
	}
	site.Saw(t, "/robots.txt")
}

func TestItUsesOnlyItsPortsOnEveryHop(t *testing.T) {
	other := testkit.NewSite(t, nil)
	_, direct := fetchtest.Run(t.Context(), worker(t, store.NewMemory()), &tool.Call{}, args(other.URL))
	_, _, hop := open(t, testkit.Routes{"/": testkit.Redirect(other.URL)})
	_, _, robotsHop := open(t, testkit.Routes{"/robots.txt": testkit.Redirect(other.URL)})
	for want, err := range map[shared.Code]error{shared.LinkNotAllowed: direct, shared.BadRedirect: hop, shared.RobotsUnreachable: robotsHop} {
		if fetchtest.Outcome(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	other.Saw(t)
}

func TestItsPortsAre80And443(t *testing.T) {
	profile := fetch.WebFetchProfile(egress.Identity{})
	for link, want := range map[string]bool{
		"http://a": true, "https://a": true, "http://a:80": true, "http://a:443": true, "https://a:080": true,
		"http://a:8080": false, "https://a:8443": false, "http://a:0": false, "http://[::1]:81": false,
	} {
		if u, err := egress.ParseURL(link); err != nil || (profile.CheckPort(u) == nil) != want {
			t.Errorf("%s: got %v, %v; want allowed=%v", link, u, err, want)
		}
	}
}

func TestItFollowsAtMostThreeRedirects(t *testing.T) {
	routes := testkit.Routes{"/": testkit.Redirect("/1"), "/1": testkit.Redirect("/2"), "/2": testkit.Redirect("/3")}
	for _, last := range []struct {
		answer http.HandlerFunc
		want   shared.Code
	}{{testkit.Text("a"), shared.OK}, {testkit.Redirect("/4"), shared.TooManyRedirects}} {
		routes["/3"] = last.answer
		site, _, err := open(t, routes)
		if site.Saw(t, "/robots.txt", "/", "/1", "/2", "/3"); fetchtest.Outcome(err) != last.want {
			t.Errorf("got %v, want %s", err, last.want)
		}
	}
}

func TestItStopsReadingAfter2MB(t *testing.T) {
	_, out, err := open(t, testkit.Routes{"/": testkit.Drip(strings.Repeat("a", 2_000_000))})
	if err != nil || out.TotalChars != 2_000_000 || fmt.Sprint(out.Warnings) != "[body_cut]" {
		t.Fatalf("got %.200v, %v", out, err)
	}
}

func TestItReadsOnlyHTMLAndPlainText(t *testing.T) {
	for _, answer := range []http.HandlerFunc{
		testkit.Serve("application/json", "{}"), testkit.Serve("application/pdf", "%PDF-1.4"),
		testkit.Serve("application/octet-stream", "%PDF-1.4"), testkit.Text("%PDF-1.4"),
	} {
		if _, _, err := open(t, testkit.Routes{"/": answer}); fetchtest.Outcome(err) != shared.UnsupportedContent {
			t.Errorf("got %v", err)
		}
	}
}
