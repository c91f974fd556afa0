// Package sitelimit decides when a page may be requested from a site. It keeps one worker's limits, shares one rate and
// one pause for each site across the fleet, and gives accounts equal turns at a busy site.
//
// The fleet's rate is a line of slots in time, and a worker leases a run of them with one write (fleet.go). A site
// that is asked only now and then needs no lease. Nothing runs unless a call is waiting.
package sitelimit

import (
	"context"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// Limits on what one worker does to one site.
const (
	// BurstSeconds is how many seconds' worth of requests may go at once.
	BurstSeconds = 10
	// MaxInFlight is how many calls may be at one site.
	MaxInFlight = 32
	// maxWaiting bounds the calls that wait for one site, which would otherwise fill the worker.
	maxWaiting = 160
	// maxSites is how many sites' state is kept.
	maxSites = 20_000
)

// Limits on a pause.
const (
	// MaxPause is the longest that a site's Retry-After is remembered.
	MaxPause = time.Hour
	// A 429 that names no time pauses the site for FirstBackOff, and each further one for twice as long.
	FirstBackOff = 5 * time.Second
	MaxBackOff   = 5 * time.Minute
)

// Limiter is one worker's limiter. It is safe for concurrent use, and a nil one has no limits.
type Limiter struct {
	workerRate float64
	store      Store
	log        *slog.Logger
	notices    notices

	mu    sync.Mutex // also guards every site
	sites *simplelru.LRU[string, *site]
}

// New returns a limiter, or nil if workerRate is 0. With no store it keeps only the worker's own limits.
func New(workerRate float64, store Store, log *slog.Logger) *Limiter {
	if workerRate == 0 {
		return nil
	}
	sites, _ := simplelru.NewLRU[string, *site](maxSites, nil) // fails only on a size below 1
	return &Limiter{
		workerRate: workerRate,
		store:      store,
		log:        log,
		sites:      sites,
		notices:    notices{reading: make(chan struct{}, 1)},
	}
}

// Burst returns how many requests one worker may send to one site at once at this rate.
func Burst(perSecond float64) int { return int(math.Ceil(min(perSecond*BurstSeconds, 1e9))) }

// Request asks for a turn.
type Request struct {
	// Site is the key from egress.Site.
	Site, Account string
	// FleetRate is the site's requests a second from all workers together, or 0 for no such limit.
	FleetRate float64
	// Redirected says that the call is already at the site. It then goes first, and is not counted in flight again.
	Redirected bool
}

// Refusal says that a request's turn would not come within its time limit.
type Refusal struct {
	// Reason completes a sentence that begins with the site's name.
	Reason     string
	RetryAfter time.Duration
}

func (r *Refusal) Error() string { return "the site " + r.Reason }

// Wait blocks until the request may be sent. The caller calls leave when it is done with the site. The error is a
// *Refusal.
func (l *Limiter) Wait(ctx context.Context, r Request) (leave func(), err error) {
	if l == nil {
		return func() {}, nil
	}
	l.readNotices(ctx, r.Site)
	w := &waiter{Request: r, latest: latestStart(ctx), done: make(chan struct{})}
	s := l.enqueue(ctx, w)
	select {
	case <-w.done:
	case <-ctx.Done():
	case <-time.After(time.Until(w.latest)):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.queue.remove(w) {
		s.refuse(w, time.Now())
		s.wake()
	}
	switch {
	case w.refusal != nil:
		return nil, w.refusal
	case r.Redirected:
		return func() {}, nil
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		s.inFlight--
		s.wake()
	}, nil
}

// latestStart leaves a request some of its call's time in which to be answered.
func latestStart(ctx context.Context) time.Time {
	const kept, longestWait = 2 * time.Second, time.Minute
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return time.Now().Add(longestWait)
	}
	return deadline.Add(-min(kept, time.Until(deadline)/4))
}

// site returns a site's state. Its caller holds l.mu.
func (l *Limiter) site(key string) *site {
	s, found := l.sites.Get(key)
	if !found {
		s = &site{
			key:     key,
			local:   rate.NewLimiter(rate.Limit(l.workerRate), Burst(l.workerRate)),
			changed: make(chan struct{}, 1),
		}
		l.sites.Add(key, s)
	}
	return s
}

func (l *Limiter) enqueue(ctx context.Context, w *waiter) *site {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, now := l.site(w.Site), time.Now()
	if l.store != nil && s.fleetRate != w.FleetRate {
		s.fleetRate, s.slots = w.FleetRate, slots{}
	}
	if !w.Redirected && (s.queue.isFullFor(w.Account) || s.soonest(w.Account, now).After(w.latest)) {
		s.refuse(w, now)
		return s
	}
	s.queue.add(w)
	if s.serving {
		s.wake()
	} else if s.grant(now); s.queue.size > 0 {
		s.serving = true
		go l.serve(context.WithoutCancel(ctx), s)
	}
	return s
}

// serve gives out a site's turns until no call waits.
func (l *Limiter) serve(ctx context.Context, s *site) {
	for {
		l.mu.Lock()
		wait := s.grant(time.Now())
		serving := s.queue.size > 0
		s.serving = serving
		l.mu.Unlock()
		switch {
		case !serving:
			return
		case wait == needsLease:
			l.lease(ctx, s)
		default:
			select {
			case <-s.changed:
			case <-time.After(wait):
			}
		}
	}
}

// Pause stops this worker's requests to a site for the time that the site named, or else for a time that grows with
// each such answer. share tells the fleet, and blocks while it does.
func (l *Limiter) Pause(key string, named time.Duration) (share func()) {
	if l == nil {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s, now := l.site(key), time.Now()
	until := now.Add(min(named, MaxPause))
	if named <= 0 {
		until = s.backOff(now)
	}
	// The answers to one burst name nearly the same time, and one write serves them all.
	isNews := until.Sub(s.pausedUntil) > time.Second
	s.pauseUntil(until)
	if !isNews || l.store == nil {
		return func() {}
	}
	return func() { l.sharePause(key, until) }
}
