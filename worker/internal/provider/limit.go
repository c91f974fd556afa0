package provider

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	// maxWait is how long a request waits for its turn before it is rate_limited.
	maxWait = 5 * time.Second
	// maxTries bounds the tickets that one request asks the store for.
	maxTries = 16
	// maxPause is how soon a provider that asked for a long wait is tried again,
	// since the operator may have bought more quota.
	maxPause = time.Minute
)

// limiter spaces a provider's requests. Time is cut into slots of one interval,
// and each slot is a ticket that one request in the whole deployment can hold.
type limiter struct {
	name     string
	rate     float64
	interval time.Duration
	tickets  tool.Tickets

	mu sync.Mutex
	// untried is the first slot that this worker has not asked for.
	untried int64
	// quietUntil is when the provider is asked again, and resetAt when it said to.
	quietUntil, resetAt time.Time
}

func newLimiter(name string, rate float64, tickets tool.Tickets) *limiter {
	l := &limiter{name: name, rate: rate, tickets: tickets}
	if rate > 0 {
		l.interval = time.Duration(float64(time.Second) / rate)
	}
	return l
}

// wait returns when a request may leave. A request must own the whole interval
// after it: so it leaves at the start of its slot, or at once if it holds both
// the slot under way and the next.
func (l *limiter) wait(ctx context.Context) error {
	if wait := l.paused(); wait > 0 {
		return shared.Errorf(shared.RateLimited, "%s asked for a pause, so it was not asked again", l.name).After(wait)
	}
	if l.interval == 0 {
		return nil
	}
	current := time.Now().UnixNano() / int64(l.interval)
	last := current + max(1, int64(maxWait/l.interval))
	holdsCurrent := false
	for range maxTries {
		slot, ok := l.next(current, last)
		if !ok {
			break
		}
		won, err := l.take(ctx, slot)
		switch {
		case err != nil:
			return fmt.Errorf("taking a turn at %s: %w", l.name, err)
		case !won:
		case slot == current:
			holdsCurrent = true
		case slot == current+1 && holdsCurrent:
			return nil
		default:
			select {
			case <-time.After(time.Until(l.start(slot))):
				return nil
			case <-ctx.Done():
				return l.busy()
			}
		}
	}
	return l.busy()
}

func (l *limiter) start(slot int64) time.Time { return time.Unix(0, slot*int64(l.interval)) }

func (l *limiter) next(current, last int64) (slot int64, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slot = max(current, l.untried); slot > last {
		return 0, false
	}
	l.untried = slot + 1
	return slot, true
}

func (l *limiter) take(ctx context.Context, slot int64) (bool, error) {
	if l.tickets == nil {
		return true, nil
	}
	// The minute covers workers whose clocks differ.
	return l.tickets.Take(
		ctx, fmt.Sprintf("provider %s %v %d", l.name, l.interval, slot), rand.Text(), l.start(slot+1).Add(time.Minute),
	)
}

func (l *limiter) busy() error {
	return shared.Errorf(shared.RateLimited, "%s takes %v requests a second from this deployment, and other calls are ahead", l.name, l.rate).
		After(max(maxWait, l.interval))
}

// pause remembers the wait that the provider asked for.
func (l *limiter) pause(wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); wait > 0 {
		l.quietUntil, l.resetAt = now.Add(min(wait, maxPause)), now.Add(wait)
	}
}

func (l *limiter) paused() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().Before(l.quietUntil) {
		return time.Until(l.resetAt)
	}
	return 0
}
