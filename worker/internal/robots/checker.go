package robots

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
)

// storeTimeout bounds a step in the shared cache. Past it, the site is asked.
const storeTimeout = 750 * time.Millisecond

// Store is the cache that all workers share.
type Store interface {
	// GetRobots returns the file under key, or the zero File. It may be expired.
	GetRobots(ctx context.Context, key string) (File, error)
	// PutRobots replaces the file under key. It does not change file.Body.
	PutRobots(ctx context.Context, key string, file File) error
}

// Query asks whether an agent may request a URL.
type Query struct {
	Agent  egress.Agent
	Policy Policy
	URL    *url.URL
	// CheckHop, if set, can refuse a redirect of robots.txt itself. The outcome
	// is cached, so it must be the same for every call of the identity.
	CheckHop func(*url.URL) error
}

// Checker gives verdicts from memory, from the shared store, or from the site.
type Checker struct {
	client  *egress.Client
	store   Store
	log     *slog.Logger
	memory  *cache
	now     func() time.Time
	timeout time.Duration

	mu      sync.Mutex
	flights map[string]*flight
}

// flight is one look-up that concurrent calls share. It is cancelled when the
// last of them leaves, so no request runs that no call is waiting for.
type flight struct {
	waiters int
	cancel  context.CancelFunc
	// asking is set while the site has the request, and has not answered.
	asking atomic.Bool
	done   chan struct{}
	site   *site
	err    error
}

// NewChecker returns a checker. store may be nil.
func NewChecker(client *egress.Client, store Store, log *slog.Logger) *Checker {
	return &Checker{
		client: client, store: store, log: log, memory: newCache(memoryBytes),
		now: time.Now, timeout: FetchTimeout, flights: map[string]*flight{},
	}
}

// Check returns the verdict on q.URL. Its error is a robots_unreachable
// *shared.Error, wraps an *egress.RefusedError, is ctx's, is one that
// egress.IsUnclear accepts, or is a fault of ours.
func (c *Checker) Check(ctx context.Context, q Query) (Verdict, error) {
	// The file itself is allowed even while it cannot be read, and is not requested twice.
	if q.URL.Path == filePath && q.URL.RawQuery == "" {
		return Verdict{Allowed: true}, nil
	}
	// Policies differ in TTL, so two identities of the same name must not share a file.
	key := q.Agent.Family + " " + q.Policy.TTL.String() + " " + egress.Site(q.URL)
	site := c.memory.get(key, c.now())
	if site == nil {
		var err error
		if site, err = c.await(ctx, key, q); err != nil {
			return Verdict{}, err
		}
	}
	if site.file.Cause != "" {
		return Verdict{}, c.unreachable(q.URL, site.file)
	}
	return c.memory.rules(key, site, q).Check(q.URL), nil
}

func (c *Checker) await(ctx context.Context, key string, q Query) (*site, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f := c.join(ctx, key, q)
	defer c.leave(key, f)
	stalls := egress.WatchStalls()
	defer stalls.Stop()
	select {
	case <-f.done:
		return f.site, f.err
	case <-ctx.Done():
		if !f.asking.Load() || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, ctx.Err()
		}
		if blamed := stalls.Blame(ctx.Err()); !isSitesFault(blamed) {
			return nil, blamed
		}
		// This call's patience is no fact about the site, so it is not cached.
		return &site{file: File{
			Cause:   string(egress.Timeout),
			Detail:  "no answer within the call's time limit",
			Expires: c.now().Add(FailureTTL),
		}}, nil
	}
}

func (c *Checker) join(ctx context.Context, key string, q Query) *flight {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.flights[key]
	if f == nil {
		f = &flight{done: make(chan struct{})}
		ctx, f.cancel = context.WithCancel(context.WithoutCancel(ctx))
		c.flights[key] = f
		go func() {
			defer close(f.done)
			defer func() {
				if p := recover(); p != nil {
					f.err = fmt.Errorf("panic while reading robots.txt: %v", p)
				}
			}()
			f.site, f.err = c.load(ctx, key, q, f)
		}()
	}
	f.waiters++
	return f
}

func (c *Checker) leave(key string, f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.waiters--; f.waiters == 0 {
		f.cancel()
		delete(c.flights, key)
	}
}

func (c *Checker) load(ctx context.Context, key string, q Query, f *flight) (*site, error) {
	// Another flight may have landed since the caller looked.
	if site := c.memory.get(key, c.now()); site != nil {
		return site, nil
	}
	var file File
	c.withStore(ctx, func(ctx context.Context) (err error) {
		file, err = c.store.GetRobots(ctx, key)
		return err
	})
	// Firestore deletes expired documents up to a day late, so expiry is checked here.
	if file.Expires.After(c.now()) {
		return c.memory.put(key, file), nil
	}
	// Until the request has left, a call's time may have gone to our own resolver or network.
	trace := &httptrace.ClientTrace{WroteHeaders: func() { f.asking.Store(true) }}
	file, err := c.fetch(httptrace.WithClientTrace(ctx, trace), q)
	f.asking.Store(false)
	if err != nil {
		return nil, err
	}
	site := c.memory.put(key, file)
	c.withStore(ctx, func(ctx context.Context) error { return c.store.PutRobots(ctx, key, file) })
	return site, nil
}

// withStore runs a step in the shared cache, whose failure only costs the site a request.
func (c *Checker) withStore(ctx context.Context, step func(context.Context) error) {
	if c.store == nil {
		return
	}
	bounded, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if err := step(bounded); err != nil && ctx.Err() == nil {
		c.log.WarnContext(ctx, "the shared robots.txt cache failed", "error", err)
	}
}

func (c *Checker) unreachable(u *url.URL, file File) *shared.Error {
	failure := shared.Errorf(
		shared.RobotsUnreachable, "robots.txt of %s could not be read (%s), so the page was not requested",
		u.Host, file.Detail,
	)
	if file.Detail == egress.ConnectionRefused {
		failure.Message = fmt.Sprintf(
			"connection refused by %s, so neither robots.txt nor the page could be requested; "+
				"check the scheme and the port, or try again later",
			u.Host,
		)
	}
	failure.Robots = &shared.RobotsDetail{URL: FileURL(u), Cause: file.Cause, Status: file.Status}
	return failure.At(u.String()).After(file.Expires.Sub(c.now()))
}

// FileURL returns the URL of the robots.txt that governs u.
func FileURL(u *url.URL) string { return egress.Origin(u) + filePath }
