package sitelimit

import (
	"context"
	"math"
	"time"
)

// FleetBurstSeconds is how many seconds' worth of requests the fleet may send to one site at once.
const FleetBurstSeconds = 2

const (
	// A slot can be used for slotLife after its time, which is what bounds a burst. A lease of an idle site begins
	// fleetBurst ago. Both leave a margin under FleetBurstSeconds, for the store and for the way to the site.
	slotLife   = 1900 * time.Millisecond
	fleetBurst = 1800 * time.Millisecond
	// longestLease keeps one worker from making the others wait long.
	longestLease = 3 * time.Second
	storeTimeout = 3 * time.Second
	// stateTTL outlasts any pause or lease.
	stateTTL = 2 * MaxPause
)

// State is what the fleet shares about a site.
type State struct {
	Site string
	// Next is the first slot that no worker has leased.
	Next, PausedUntil time.Time
	// NoticedAt is when the state last had news for workers that hold no lease.
	NoticedAt, Expires time.Time
}

// Store holds the states. Its errors are our own fault.
type Store interface {
	// UpdateSite calls change with the stored state, or the zero one, and writes it if change returns true. If another
	// worker wrote meanwhile, it begins again.
	UpdateSite(ctx context.Context, site string, change func(*State) bool) error
	// SitesNoticedAfter returns up to limit states, in the order of NoticedAt.
	SitesNoticedAfter(ctx context.Context, after time.Time, limit int) ([]State, error)
}

// quietTime is how long a worker must have left a site alone to ask it once without a lease. Thirty workers that all
// do so still keep to the rate.
func quietTime(fleetRate float64) time.Duration { return max(NoticeInterval, seconds(30/fleetRate)) }

// slots is a run of times, at each of which one request may leave.
type slots struct {
	next       time.Time
	gap        time.Duration
	left, used int
}

func (s *slots) take() {
	s.next = s.next.Add(s.gap)
	s.left--
	s.used++
}

func (s *slots) expire(now time.Time) {
	if late := now.Sub(s.next) - slotLife; late > 0 && s.left > 0 {
		lost := min(s.left, int(late/s.gap)+1)
		s.next, s.left = s.next.Add(time.Duration(lost)*s.gap), s.left-lost
	}
}

// demand is what a worker wants of a lease.
type demand struct {
	gap   time.Duration
	count int
	// tokens and workerRate are the worker's own limit, past which slots would go to waste.
	tokens, workerRate  float64
	notBefore, notAfter time.Time
}

func (s *site) demand(now time.Time) demand {
	d := demand{
		gap:        seconds(1 / s.fleetRate),
		count:      s.queue.size,
		tokens:     s.local.TokensAt(now),
		workerRate: float64(s.local.Limit()),
	}
	if now.Sub(s.lastRequest) < slotLife {
		d.count = max(d.count, s.slots.used/2) // steady traffic needs no write for each call
	}
	d.notBefore = s.lastFree.Add(d.gap - fleetBurst) // the request that had no lease counts too
	for _, w := range s.queue.all() {
		d.notAfter = latest(d.notAfter, w.latest)
	}
	return d
}

// offer returns the slots that a state has for a demand. There are none if they would come too late.
func (d demand) offer(state State, now time.Time) slots {
	offer := slots{next: latest(state.Next, now.Add(-fleetBurst), d.notBefore), gap: d.gap}
	if state.PausedUntil.After(now) || offer.next.After(d.notAfter) {
		return offer
	}
	delay := offer.next.Sub(now)
	past := int(-delay/d.gap) + 1 // these would only expire
	usable := int(math.Min(d.tokens+d.workerRate*(delay+slotLife).Seconds(), math.MaxInt32))
	offer.left = max(1, min(max(d.count, past), usable, int(longestLease/d.gap)))
	return offer
}

// lease gets slots for the calls that wait, and refuses those for which they would come too late.
func (l *Limiter) lease(ctx context.Context, s *site) {
	l.mu.Lock()
	fleetRate := s.fleetRate
	if fleetRate == 0 {
		l.mu.Unlock()
		return
	}
	d := s.demand(time.Now())
	l.mu.Unlock()
	var got slots
	var pausedUntil time.Time
	err := l.update(ctx, s.key, func(state *State) bool {
		now := time.Now()
		got, pausedUntil = d.offer(*state, now), state.PausedUntil
		state.Next = got.next.Add(time.Duration(got.left) * got.gap)
		if now.Sub(state.NoticedAt) > busyTime/2 {
			state.NoticedAt = now
		}
		return got.left > 0
	})
	if err != nil {
		time.Sleep(time.Second) // the calls wait on, and are refused at their time limits
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	s.pauseUntil(pausedUntil)
	s.leaseAfter = got.next.Add(time.Duration(got.left) * got.gap)
	s.busyUntil = latest(s.busyUntil, s.leaseAfter)
	if got.left > 0 && s.fleetRate == fleetRate {
		const mostWorkers = 10
		s.slots, s.spacing = got, min(s.leaseAfter.Sub(now)/time.Duration(got.left), mostWorkers*got.gap)
	}
	s.refuseAllBefore(got.next, now)
}

func (l *Limiter) sharePause(key string, until time.Time) {
	_ = l.update(
		context.Background(),
		key,
		func(state *State) bool { // this worker pauses even if the others never hear
			isNews := until.After(state.PausedUntil)
			state.PausedUntil, state.NoticedAt = until, time.Now()
			return isNews
		},
	)
}

// update changes a site's state, and logs its own error.
func (l *Limiter) update(ctx context.Context, key string, change func(*State) bool) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := l.store.UpdateSite(ctx, key, func(state *State) bool {
		state.Site, state.Expires = key, time.Now().Add(stateTTL)
		return change(state)
	})
	if err != nil {
		l.log.ErrorContext(ctx, "could not share a site's limit with the fleet", "error", err.Error())
	}
	return err
}
