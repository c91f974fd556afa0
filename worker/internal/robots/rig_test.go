package robots

import (
	"context"
	"crypto/x509"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/testkit"
)

const noShed = anyone + "Disallow: /shed\n"

// clock moves only when a test moves it.
type clock struct {
	start  time.Time
	passed atomic.Int64
}

func newClock() *clock                   { return &clock{start: time.Now()} }
func (c *clock) now() time.Time          { return c.start.Add(time.Duration(c.passed.Load())) }
func (c *clock) advance(d time.Duration) { c.passed.Add(int64(d)) }

// fakeStore never deletes, like a Firestore whose TTL policy is late.
type fakeStore struct {
	files sync.Map
	// always, if set, is the file under every key.
	always *File
	// fault, if set, is what every step does instead.
	fault func(context.Context) error
}

func (s *fakeStore) GetRobots(ctx context.Context, key string) (File, error) {
	if s.fault != nil {
		return File{}, s.fault(ctx)
	}
	if s.always != nil {
		return *s.always, nil
	}
	held, _ := s.files.Load(key)
	file, _ := held.(File)
	return file, nil
}

func (s *fakeStore) PutRobots(ctx context.Context, key string, file File) error {
	if s.fault != nil {
		return s.fault(ctx)
	}
	s.files.Store(key, file)
	return nil
}

func newChecker(t testing.TB, store Store, clock *clock) *Checker {
	client := egress.NewClient(testkit.Guard(), x509.NewCertPool())
	t.Cleanup(client.Close)
	checker := NewChecker(client, store, slog.New(slog.DiscardHandler))
	checker.now = clock.now
	return checker
}

func scrapeQuery(t testing.TB, origin string) Query {
	return Query{Agent: testkit.Identity().Agent("scrape"), Policy: FamilyPolicy("Valet"), URL: parseURL(t, origin+"/shed")}
}

func webFetchQuery(t testing.TB, origin string) Query {
	return Query{Agent: egress.Identity{Family: "TreadLightlyAI"}.Agent("WebFetch"), Policy: WebFetchPolicy(), URL: parseURL(t, origin+"/shed")}
}

// ask returns "allowed", "disallowed", the cause of robots_unreachable, or any other error's text.
func ask(ctx context.Context, c *Checker, q Query) string {
	verdict, err := c.Check(ctx, q)
	if answer, ok := errors.AsType[*shared.Error](err); ok && answer.Code == shared.RobotsUnreachable {
		return answer.Robots.Cause
	}
	switch {
	case err != nil:
		return err.Error()
	case verdict.Allowed:
		return "allowed"
	}
	return "disallowed"
}

func want(t *testing.T, c *Checker, q Query, outcome string) {
	t.Helper()
	if got := ask(t.Context(), c, q); got != outcome {
		t.Errorf("%s at %s: got %q, want %q", q.Agent.Token, q.URL, got, outcome)
	}
}

func wantRequests(t *testing.T, site *testkit.Site, n int) {
	t.Helper()
	if got := site.Targets(); len(got) != n {
		t.Errorf("the site saw %q, want %d requests", got, n)
	}
}
