package sitelimit

import (
	"context"
	"time"
)

// NoticeInterval is the longest that a worker goes on without hearing of another's pause.
const NoticeInterval = 5 * time.Second

const (
	// newSiteInterval is that time before a worker's first request to a site.
	newSiteInterval = 500 * time.Millisecond
	// busyTime is how long a site counts as leased after a notice.
	busyTime = time.Minute
	// lateWrite is how long after its time a notice may reach the store.
	lateWrite  = storeTimeout + time.Second
	maxNotices = 1000
)

// notices is how far a worker has read the fleet's news. One query serves every site, so a quiet site costs no read.
type notices struct {
	// reading holds a token while the fields below are in use.
	reading      chan struct{}
	readAt, upTo time.Time
}

// readNotices learns which sites are paused or leased, unless that was done a moment ago.
func (l *Limiter) readNotices(ctx context.Context, key string) {
	if l.store == nil {
		return
	}
	interval := NoticeInterval
	l.mu.Lock()
	if l.site(key).lastRequest.IsZero() {
		interval = newSiteInterval
	}
	l.mu.Unlock()
	n := &l.notices
	select {
	case n.reading <- struct{}{}:
		defer func() { <-n.reading }()
	case <-ctx.Done():
		return
	}
	began := time.Now()
	if began.Sub(n.readAt) < interval {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	states, err := l.store.SitesNoticedAfter(ctx, latest(n.upTo, began.Add(-MaxPause)), maxNotices)
	switch {
	case err != nil:
		n.readAt = time.Now().Add(NoticeInterval) // so that a silent store does not slow every call
		l.log.ErrorContext(ctx, "could not read the fleet's pauses", "error", err.Error())
	case len(states) == maxNotices:
		n.upTo = states[maxNotices-1].NoticedAt // the next call reads on
	default:
		n.readAt, n.upTo = began, began.Add(-lateWrite)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, state := range states {
		s := l.site(state.Site)
		s.pauseUntil(state.PausedUntil)
		s.busyUntil = latest(s.busyUntil, state.NoticedAt.Add(busyTime), state.Next)
	}
}
