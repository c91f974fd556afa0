package robots

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/testkit"
)

func shedSite(t *testing.T) *testkit.Site {
	return testkit.NewSite(t, testkit.Routes{filePath: testkit.Text(noShed)})
}

func TestMemoryAndStoreShareOneExpiry(t *testing.T) {
	for ttl, query := range map[time.Duration]func(testing.TB, string) Query{time.Hour: scrapeQuery, 24 * time.Hour: webFetchQuery} {
		site, store, clock := shedSite(t), &fakeStore{}, newClock()
		first, second, q := newChecker(t, store, clock), newChecker(t, store, clock), query(t, site.URL)
		want(t, first, q, "disallowed")
		clock.advance(ttl - time.Second)
		want(t, first, q, "disallowed")
		want(t, second, q, "disallowed")
		wantRequests(t, site, 1)
		clock.advance(time.Second)
		want(t, second, q, "disallowed") // which has held the file for one second only
		wantRequests(t, site, 2)
		want(t, first, q, "disallowed")
		wantRequests(t, site, 2)
	}
}

func TestAFailureIsRememberedForSixtySecondsByEveryWorker(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{filePath: testkit.Status(http.StatusServiceUnavailable)})
	store, clock := &fakeStore{}, newClock()
	for _, step := range []struct {
		after          time.Duration
		left, requests int
	}{{0, 60, 1}, {45 * time.Second, 15, 1}, {14500 * time.Millisecond, 1, 1}, {500 * time.Millisecond, 60, 2}} {
		clock.advance(step.after)
		_, err := newChecker(t, store, clock).Check(t.Context(), scrapeQuery(t, site.URL))
		answer, ok := errors.AsType[*shared.Error](err)
		if !ok || answer.RetryAfterS != step.left || !answer.Retryable ||
			*answer.Robots != (shared.RobotsDetail{URL: site.URL + filePath, Cause: "status", Status: 503}) {
			t.Errorf("%+v: got %#v", step, err)
		}
		wantRequests(t, site, step.requests)
	}
}

func TestAFamilySharesAFileButNotItsVerdicts(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{filePath: testkit.Text("User-agent: Valet-Render\nDisallow: /")})
	checker, q := newChecker(t, &fakeStore{}, newClock()), scrapeQuery(t, site.URL)
	want(t, checker, q, "allowed")
	q.Agent = testkit.Identity().Agent("render")
	want(t, checker, q, "disallowed")
	wantRequests(t, site, 1)
	want(t, checker, webFetchQuery(t, site.URL), "allowed")
	wantRequests(t, site, 2)
}

func TestAStoreThatIsDownOrSlowOnlyCostsTheSiteARequest(t *testing.T) {
	for _, fault := range []func(context.Context) error{
		func(context.Context) error { return errors.New("unavailable") },
		func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
	} {
		site, checker := shedSite(t), newChecker(t, &fakeStore{fault: fault}, newClock())
		want(t, checker, scrapeQuery(t, site.URL), "disallowed")
		want(t, checker, scrapeQuery(t, site.URL), "disallowed")
		wantRequests(t, site, 1)
	}
}

// heldSite reports each request for its file on asked, and answers once release is closed.
func heldSite(t *testing.T) (site *testkit.Site, asked chan *http.Request, release chan struct{}) {
	asked, release = make(chan *http.Request, 100), make(chan struct{})
	return testkit.NewSite(t, testkit.Routes{filePath: func(w http.ResponseWriter, r *http.Request) {
		asked <- r
		select {
		case <-release:
			testkit.Text(noShed)(w, r)
		case <-r.Context().Done():
		}
	}}), asked, release
}

func (c *Checker) waiters() (n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.flights {
		n += f.waiters
	}
	return n
}

func TestColdCallsShareOneRequestThatOutlivesTheFirstCaller(t *testing.T) {
	site, asked, release := heldSite(t)
	checker, q := newChecker(t, &fakeStore{}, newClock()), scrapeQuery(t, site.URL)
	checker.timeout = time.Minute
	const others = 20
	outcomes := make(chan string)
	first, leave := context.WithCancel(t.Context())
	go func() { outcomes <- ask(first, checker, q) }()
	<-asked
	for range others {
		go func() { outcomes <- ask(t.Context(), checker, q) }()
	}
	for checker.waiters() <= others {
		time.Sleep(time.Millisecond)
	}
	leave()
	if got := <-outcomes; got != context.Canceled.Error() {
		t.Errorf("the caller that left got %q", got)
	}
	close(release)
	for range others {
		if got := <-outcomes; got != "disallowed" {
			t.Errorf("a caller that stayed got %q", got)
		}
	}
	wantRequests(t, site, 1)
}

func TestOneCallsShortDeadlineEndsTheRequestAndIsNotRemembered(t *testing.T) {
	site, asked, release := heldSite(t)
	checker, q := newChecker(t, &fakeStore{}, newClock()), scrapeQuery(t, site.URL)
	checker.timeout = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if got := ask(ctx, checker, q); got != "timeout" {
		t.Fatalf("got %q, want timeout", got)
	}
	<-(<-asked).Context().Done()
	close(release)
	want(t, checker, q, "disallowed")
}

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryIsBoundedInRealBytes(t *testing.T) {
	const limit = 4 << 20
	for name, c := range map[string]struct {
		file, host string
		sites      int
	}{
		"absent files": {"", "", 20_000},
		"long hosts":   {"", strings.Repeat("a", 8000), 2000},
		"many rules":   {anyone + strings.Repeat("Disallow: /a/b\n", 2000), "", 40},
		"wildcards":    {anyone + strings.Repeat("Disallow: "+strings.Repeat("ab*", 600)+"\n", 20), "", 40},
		"star runs":    {anyone + "Disallow: /a***b\n" + strings.Repeat("#", 200<<10), "", 60},
		"signals":      {anyone + strings.Repeat("Content-Signal: /"+strings.Repeat("ab*", 160)+" a=b\n", 64), "", 60},
	} {
		before := liveHeap()
		m, q, expires := newCache(limit), scrapeQuery(t, "http://example.com"), time.Now().Add(time.Hour)
		key := func(i int) string { return fmt.Sprint("Valet 1h0m0s https://", c.host, i, ".example.com") }
		for i := range c.sites {
			m.rules(key(i), m.put(key(i), File{Body: []byte(c.file), Expires: expires}), q)
		}
		if held := liveHeap() - before; held > limit*11/10 {
			t.Errorf("%s: a memory of %d bytes holds %d", name, limit, held)
		}
		if m.get(key(0), time.Now()) != nil || m.get(key(c.sites-1), time.Now()) == nil {
			t.Errorf("%s: the oldest site must go, and the newest stay", name)
		}
	}
}
