package browser

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const (
	// horizon is how long after its last request a page may stay busy and still be
	// waited for. It is a little more than the 500 ms of Playwright's networkidle.
	horizon = 600 * time.Millisecond
	// afterMatch is how long a page may take to settle once wait_for has matched.
	afterMatch = time.Second
	poll       = 50 * time.Millisecond
)

// wait returns when the page is ready to be captured, or no time is left.
func (l *load) wait() {
	if l.Wait > 0 && l.until(l.waiting, l.isReady) {
		sleep(l.waiting, l.Wait)
	}
	if l.WaitFor != "" && l.awaitMatch() {
		l.settle(afterMatch)
		return
	}
	if l.until(l.waiting, l.isReady) {
		l.settleOrMark(maxSettle)
	}
}

// settleOrMark marks a page as partial if it does not settle within the limit.
func (l *load) settleOrMark(limit time.Duration) {
	if !l.settle(limit) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.partial = true
	}
}

func (l *load) isReady() bool { return !l.readyAt.IsZero() }

// awaitMatch reports whether WaitFor came to match. It gives up on an error
// page, for which the selector was not meant.
func (l *load) awaitMatch() bool {
	for l.until(l.waiting, func() bool { return l.document != nil }) && l.current().Status < http.StatusBadRequest {
		// An error means that the page navigated, and the next document is asked.
		if found, _ := inspect[bool](l.waiting, l, "matches", l.WaitFor); found {
			return true
		}
		sleep(l.waiting, poll)
	}
	return false
}

// settle reports whether, within the limit, a moment came when the page had
// loaded, had no request in flight and, by settle.js, nothing more to do.
func (l *load) settle(limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(l.waiting, limit)
	defer cancel()
	var before traffic
	for l.until(ctx, func() bool {
		before = l.traffic
		return !l.loading && l.traffic.idle()
	}) {
		left := time.Until(before.stirredAt.Add(horizon))
		_, err := evaluate[bool](
			ctx,
			world{session: l.session},
			fmt.Sprintf("globalThis[Symbol.for('valet.quiet')]?.(%d, %t) ?? true", left.Milliseconds(), before.hidden),
		)
		if err != nil {
			sleep(ctx, poll)
			continue
		}
		l.mu.Lock()
		still := !l.loading && l.traffic.stirredAt.Equal(before.stirredAt)
		l.mu.Unlock()
		if still {
			return true
		}
	}
	return false
}

// until reports whether done, which runs under l.mu, came true before ctx ended.
func (l *load) until(ctx context.Context, done func() bool) bool {
	for ctx.Err() == nil {
		l.mu.Lock()
		ok := done()
		l.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-l.changed:
		case <-time.After(poll):
		case <-ctx.Done():
		}
	}
	return false
}
