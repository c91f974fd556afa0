package tools_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/fetch/fetchtest"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools"
)

// scraper is one worker's scrape tool.
type scraper struct {
	t    *testing.T
	tool tool.Tool
}

func newScraper(t *testing.T, rules fetch.Rules, trusted ...*testkit.Site) scraper {
	return scraperAs(t, fetch.FamilyProfile(testkit.Identity(), "Scrape"), fetchtest.Gate(t, rules, trusted...))
}

func scraperAs(t *testing.T, profile fetch.Profile, gate *fetch.Gate) scraper {
	extractor := extract.New("")
	t.Cleanup(func() { _ = extractor.Close() })
	return scraper{t, tools.Scrape(profile, gate, extractor)}
}

func (s scraper) run(args shared.ScrapeArgs) (*shared.Page, error) {
	return fetchtest.Run(s.t.Context(), s.tool, &tool.Call{}, args)
}

func (s scraper) read(address string) *shared.Page {
	s.t.Helper()
	return s.ok(shared.ScrapeArgs{URL: address})
}

func (s scraper) ok(args shared.ScrapeArgs) *shared.Page {
	s.t.Helper()
	out, err := s.run(args)
	if err != nil {
		s.t.Fatal(err)
	}
	return out
}

func (s scraper) fails(args shared.ScrapeArgs, code shared.Code) shared.Error {
	s.t.Helper()
	_, err := s.run(args)
	return *fetchtest.Want(s.t, err, code)
}

func TestScrapeRequestsOnlyOnDemandAndNeverRetries(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/busy": testkit.Status(http.StatusServiceUnavailable), "/drop": testkit.Raw("")})
	s := newScraper(t, fetch.Rules{})
	site.Saw(t)
	s.fails(shared.ScrapeArgs{URL: site.URL + "/busy"}, shared.HTTPError)
	s.fails(shared.ScrapeArgs{URL: site.URL + "/drop"}, shared.SiteUnreachable)
	site.Saw(t, "/robots.txt", "/busy", "/drop")
}

func TestScrapeReadsOnePageAndRunsNoScripts(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.Text("Sitemap: /sitemap.xml"),
		"/": testkit.WithHeader("Refresh", "0; url=/next", testkit.WithHeader("Link", "</a.css>; rel=preload", testkit.HTML(
			`<meta http-equiv=refresh content="0;url=/next"><link rel=icon href=/favicon.ico><link rel=canonical href=/c>
			<script src=/a.js></script><script>document.write("scripted")</script>
			<p>Pears <a href=/next>and more</a><img src=/a.png><iframe src=/frame></iframe>`))),
	})
	if out := newScraper(t, fetch.Rules{}).read(site.URL); !strings.Contains(out.Content, "Pears") || strings.Contains(out.Content, "scripted") {
		t.Errorf("got %q", out.Content)
	}
	site.Saw(t, "/robots.txt", "/")
}

func TestScrapeKeepsNothingOfAPage(t *testing.T) {
	disk := t.TempDir()
	for _, name := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME"} {
		t.Setenv(name, disk)
	}
	site := testkit.NewSite(t, testkit.Routes{
		"/":      testkit.WithHeader("Etag", `"1"`, testkit.WithHeader("Cache-Control", "max-age=999", testkit.Text("pears"))),
		"/other": testkit.Text("plums"),
	})
	s := newScraper(t, fetch.Rules{})
	first := s.read(site.URL)
	s.read(site.URL)
	s.read(site.URL + "/other") // through the buffer that the first page came in
	site.Saw(t, "/robots.txt", "/", "/", "/other")
	if files, _ := os.ReadDir(disk); len(files) > 0 || site.Requests()[2].Header.Get("If-None-Match") != "" || first.Content != "pears" {
		t.Errorf("files %v, second request %v, first content %q", files, site.Requests()[2].Header, first.Content)
	}
}

func scrapeHops(t *testing.T) *testkit.Site {
	return testkit.NewSite(t, testkit.Routes{
		"/robots.txt": testkit.WithHeader("Set-Cookie", "a=1", testkit.Redirect("/rules")),
		"/":           testkit.WithHeader("Set-Cookie", "b=2", testkit.Redirect("/end")),
		"/end":        testkit.WithHeader("Set-Cookie", "c=3", testkit.Text("pears")),
	})
}

func TestScrapeGivesItsHonestNameAndNoCookieOnEveryRequest(t *testing.T) {
	site, s := scrapeHops(t), newScraper(t, fetch.Rules{})
	s.read(site.URL)
	s.read(site.URL)
	site.Saw(t, "/robots.txt", "/rules", "/", "/end", "/", "/end")
	for _, r := range site.Requests() {
		if r.Method != http.MethodGet || len(r.Header) != 3 || r.Header.Get("Accept") == "" ||
			r.Header.Get("Accept-Encoding") != "gzip, deflate, br, zstd" ||
			r.Header.Get("User-Agent") != "Valet-Scrape/0.1.0 (+https://askvalet.ai/bot)" {
			t.Errorf("got %+v", r)
		}
	}
}

func TestScrapeHasNoArgumentThatSetsAHeaderOrLiftsAPromise(t *testing.T) {
	for _, name := range []string{"headers", "user_agent", "cookies", "ignore_robots", "insecure", "proxy"} {
		_, err := newScraper(t, fetch.Rules{}).tool.Prepare(fmt.Appendf(nil, `{%q: true}`, name))
		if got := fetchtest.Want(t, err, shared.InvalidCall); !strings.Contains(got.Message, name) {
			t.Errorf("got %v", got)
		}
	}
}

func TestScrapeSignsEachRequestAfresh(t *testing.T) {
	identity, signed := testkit.Identity(), 0
	identity.Sign = func(u *url.URL, header http.Header) {
		signed++
		header.Set("Signature", fmt.Sprint(signed, u.Path))
	}
	site := scrapeHops(t)
	scraperAs(t, fetch.FamilyProfile(identity, "scrape"), fetchtest.Gate(t, fetch.Rules{})).read(site.URL)
	var got []string
	for _, r := range site.Requests() {
		got = append(got, r.Header["Signature"]...)
	}
	if !slices.Equal(got, []string{"1/robots.txt", "2/rules", "3/", "4/end"}) {
		t.Errorf("got %q", got)
	}
}

func TestScrapeIsAnonymous(t *testing.T) {
	other := testkit.NewSite(t, nil)
	login := strings.Replace(other.URL, "//", "//me:secret@", 1)
	site, s := testkit.NewSite(t, testkit.Routes{"/": testkit.Redirect(login)}), newScraper(t, fetch.Rules{})
	for address, code := range map[string]shared.Code{login: shared.InvalidCall, site.URL: shared.BadRedirect} {
		if got := s.fails(shared.ScrapeArgs{URL: address}, code); strings.Contains(got.Message+got.URL, "secret") {
			t.Errorf("the password is repeated: %+v", got)
		}
	}
	other.Saw(t)
}

func TestScrapeNamesAChallengeAndDoesNotEvadeIt(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/": testkit.WithHeader("Cf-Mitigated", "challenge", testkit.Status(http.StatusForbidden))})
	out, err := newScraper(t, fetch.Rules{}).run(shared.ScrapeArgs{URL: site.URL})
	if fetchtest.Want(t, err, shared.HTTPError).Retryable || !slices.Contains(out.Warnings, shared.WarnBotChallenge) {
		t.Errorf("got %+v, %v", out, err)
	}
	site.Saw(t, "/robots.txt", "/")
}

func TestScrapeFetchesOnlyOverValidTLS(t *testing.T) {
	site := testkit.NewTLSSite(t, testkit.Routes{"/": testkit.Text("pears")})
	s := newScraper(t, fetch.Rules{})
	if got := s.fails(shared.ScrapeArgs{URL: site.URL}, shared.RobotsUnreachable); got.Robots.Cause != "tls" {
		t.Errorf("got %+v", got.Robots)
	}
	s.fails(shared.ScrapeArgs{URL: site.URL + "/robots.txt"}, shared.TLSInvalid) // which needs no verdict first
	site.Saw(t)
	newScraper(t, fetch.Rules{}, site).read(site.URL)
}

func TestScrapeReachesOnlyPublicAddressesOnEveryHop(t *testing.T) {
	private := testkit.NewRefusedSite(t, nil)
	numeric := strings.Replace(private.URL, "127.0.0.2", "0x7f000002", 1)
	mapped := strings.Replace(private.URL, "127.0.0.2", "[::ffff:127.0.0.2]", 1)
	for _, address := range []string{private.URL, private.URL + "/robots.txt", numeric, mapped} {
		site, s := testkit.NewSite(t, testkit.Routes{"/": testkit.Redirect(address)}), newScraper(t, fetch.Rules{})
		s.fails(shared.ScrapeArgs{URL: address}, shared.AddressRefused)
		s.fails(shared.ScrapeArgs{URL: site.URL}, shared.AddressRefused)
	}
	private.Saw(t)
}

func TestScrapeLeavesATrailThatMatchesTheSitesLog(t *testing.T) {
	site, call := scrapeHops(t), &tool.Call{}
	out, err := fetchtest.Run(t.Context(), newScraper(t, fetch.Rules{}).tool, call, shared.ScrapeArgs{URL: " " + site.URL + "/?a b#c"})
	hops, log := call.Trail.Hops(), site.Requests()[2:]
	if err != nil || len(hops) != 2 || len(log) != 2 {
		t.Fatalf("got %v, %+v for %+v", err, hops, log)
	}
	for i, status := range []int{http.StatusFound, http.StatusOK} {
		if hop := hops[i]; hop.URL.String() != site.URL+log[i].Target || hop.UserAgent != log[i].Header.Get("User-Agent") ||
			hop.Status != status || hop.Verdict != tool.Allowed || hop.At.IsZero() {
			t.Errorf("got %+v for %+v", hop, log[i])
		}
	}
	if out.URL != site.URL+"/?a%20b" || out.FinalURL != site.URL+"/end" || !slices.Equal(out.Redirects, []string{out.FinalURL}) ||
		out.Status != http.StatusOK || out.ContentType != "text/plain" || out.FetchedAt.IsZero() ||
		out.ContentSHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte("pears"))) {
		t.Errorf("got %+v", out)
	}
}

func TestHeadersThatPointElsewhereReachTheCaller(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/robots.txt": testkit.Text("User-agent: *\nContent-Usage: train-ai=n"), "/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Refresh", "0; url=/new")
		w.Header().Set("Link", `</?page=1,2>; rel="prev first", </?page=3>; title="a"; rel=next`)
		testkit.Serve("application/json", "[]")(w, r)
	}})
	scrape := tools.Scrape(fetch.FamilyProfile(testkit.Identity(), "Scrape"), fetchtest.Gate(t, fetch.Rules{}), extract.New(""))
	out, err := fetchtest.Run(t.Context(), scrape, &tool.Call{}, shared.ScrapeArgs{URL: site.URL})
	want := shared.Metadata{RefreshURL: site.URL + "/new", PreviousURL: site.URL + "/?page=1,2", NextURL: site.URL + "/?page=3", ContentUsage: "train-ai=n"}
	if err != nil || out.Metadata != want || !slices.Contains(out.Warnings, shared.WarnMetaRefresh) || site.Count("/new") > 0 {
		t.Fatalf("got %+v (%v)", out, err)
	}
	site.Close()
	_, err = fetchtest.Run(t.Context(), tools.Scrape(fetch.FamilyProfile(testkit.Identity(), "Scrape"), fetchtest.Gate(t, fetch.Rules{}), nil), &tool.Call{}, shared.ScrapeArgs{URL: site.URL})
	if got := fetchtest.Want(t, err, shared.RobotsUnreachable).Message; !strings.HasPrefix(got, "connection refused") {
		t.Errorf("a closed port gave %q", got)
	}
}
