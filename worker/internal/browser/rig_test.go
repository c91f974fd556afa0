package browser_test

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/robots"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools"
)

const renderAgent = "Valet-Render/0.1.0 (+https://askvalet.ai/bot)"

// sharedPool serves every test that does not harm or reconfigure its browser.
var sharedPool *browser.Pool

func TestMain(m *testing.M) {
	sharedPool = newPool(browser.Config{Pages: 4})
	defer sharedPool.Close()
	m.Run()
}

func newPool(config browser.Config) *browser.Pool {
	config.Chromium = cmp.Or(config.Chromium, os.Getenv("VALET_CHROMIUM"))
	config.NoSandbox = os.Getenv("VALET_BROWSER_NO_SANDBOX") == "true"
	return browser.NewPool(config, testkit.Guard(), slog.New(slog.DiscardHandler))
}

func ownPool(t testing.TB, config browser.Config) *browser.Pool {
	pool := newPool(config)
	t.Cleanup(pool.Close)
	return pool
}

// setup is what a test may change about a deployment.
type setup struct {
	pool  *browser.Pool
	rules fetch.Rules
	sign  func(*egress.Identity)
	// roots and guard are what robots.txt is fetched with. The browser has its own.
	roots *x509.CertPool
	guard *egress.Guard
}

// rig calls the tools as the executor does.
type rig struct {
	testing.TB
	ctx   context.Context
	tools map[string]tool.Tool
}

func newRig(t testing.TB, s setup) *rig {
	t.Helper()
	pool := cmp.Or(s.pool, sharedPool)
	if missing := pool.Missing(); missing != "" {
		testkit.Missing(t, "%s", missing)
	}
	client := egress.NewClient(cmp.Or(s.guard, testkit.Guard()), s.roots)
	t.Cleanup(client.Close)
	gate := fetch.NewGate(s.rules, client, robots.NewChecker(client, nil, slog.New(slog.DiscardHandler)), nil, slog.Default())
	identity := testkit.Identity()
	if s.sign != nil {
		s.sign(&identity)
	}
	extractor := extract.New("")
	return &rig{t, t.Context(), map[string]tool.Tool{
		"scrape":     tools.Scrape(fetch.FamilyProfile(identity, "scrape"), gate, extractor),
		"render":     tools.Render(fetch.FamilyProfile(identity, "render"), gate, pool, extractor),
		"screenshot": tools.Screenshot(fetch.FamilyProfile(identity, "screenshot"), gate, pool),
	}}
}

// start is for a test that can share the browser, and run beside others.
func start(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	return newRig(t, setup{})
}

type outcome[O any] struct {
	out  *O
	err  error
	hops []tool.Hop
}

func call[A shared.Args[O], O any](r *rig, args A) outcome[O] {
	raw, _ := json.Marshal(args)
	job, err := r.tools[args.Tool()].Prepare(raw)
	if err != nil {
		return outcome[O]{err: err}
	}
	c := &tool.Call{Timeout: cmp.Or(job.Timeout, tool.DefaultTimeout)}
	ctx, cancel := context.WithTimeout(r.ctx, tool.MaxQueueWait+c.Timeout+5*time.Second)
	defer cancel()
	out, err := job.Run(ctx, c)
	typed, _ := out.(*O)
	return outcome[O]{typed, err, c.Trail.Hops()}
}

func (r *rig) render(url string, change ...func(*shared.RenderArgs)) outcome[shared.Page] {
	args := shared.RenderArgs{ScrapeArgs: shared.ScrapeArgs{URL: url, Scope: "full"}}
	for _, apply := range change {
		apply(&args)
	}
	return call(r, args)
}

func (r *rig) screenshot(args shared.ScreenshotArgs) outcome[shared.Screenshot] { return call(r, args) }

func waitFor(selector string) func(*shared.RenderArgs) {
	return func(args *shared.RenderArgs) { args.WaitFor = selector }
}

func timeout(seconds float64) func(*shared.RenderArgs) {
	return func(args *shared.RenderArgs) { args.TimeoutS = seconds }
}

// ok returns the output of a call that must have succeeded.
func (o outcome[O]) ok(t testing.TB) *O {
	t.Helper()
	if o.err != nil {
		t.Fatalf("the call failed: %v", o.err)
	}
	return o.out
}

// fails returns the answer of a call that must have ended in code.
func (o outcome[O]) fails(t testing.TB, code shared.Code) shared.Error {
	t.Helper()
	failure, ok := errors.AsType[*shared.Error](o.err)
	if !ok || failure.Code != code {
		t.Fatalf("got %v and %.300s, want %s", o.err, fmt.Sprint(o.out), code)
	}
	return *failure
}

func wantText(t testing.TB, out *shared.Page, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(out.Content, text) {
			t.Errorf("%q is not in %.500q (warnings %v)", text, out.Content, out.Warnings)
		}
	}
}

func wantPartial(t testing.TB, warnings []string, want bool) {
	t.Helper()
	if slices.Contains(warnings, shared.WarnPartial) != want {
		t.Errorf("the warnings are %v; partial should be %t", warnings, want)
	}
}

// wantSeen checks how often a site's log has each target.
func wantSeen(t testing.TB, site *testkit.Site, times int, targets ...string) {
	t.Helper()
	for _, target := range targets {
		if got := seen(site, target); got != times {
			t.Errorf("the site saw %s %d times, want %d; its log is %.40q", target, got, times, site.Targets())
		}
	}
}

func seen(site *testkit.Site, target string) int {
	return len(slices.DeleteFunc(site.Targets(), func(other string) bool { return other != target }))
}

// works checks that an ordinary call succeeds.
func (r *rig) works() {
	r.Helper()
	site := testkit.NewSite(r, testkit.Routes{"/": script(`say("still working")`)})
	out := r.render(site.URL).ok(r)
	wantText(r, out, "still working")
	wantPartial(r, out.Warnings, false)
}

// prelude gives a page's scripts say, which adds a paragraph, done, which adds #done, and sleep.
const prelude = `<!doctype html><title>Test</title><body><p>Before scripts</p><script>
const say = (text) => document.body.appendChild(Object.assign(document.createElement("p"), {textContent: text}));
const done = () => { say("Done").id = "done" };
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
</script>`

// script answers with a page that runs code, in which await may be used.
func script(code string) http.HandlerFunc {
	return testkit.HTML(prelude + "<script>(async () => {" + code + "\n})()</script>")
}

func delayed(d time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(d):
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

func withHeader(name, value string, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		handler(w, r)
	}
}

func javascript(code string) http.HandlerFunc { return testkit.Serve("text/javascript", code) }

// eventually waits for what gives no signal, such as another process's exit.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
