package browser

import (
	"slices"
	"time"

	"github.com/askvalet/valet/shared"
)

const (
	// accountMemory is how long after its last call an account still counts as a user of the pool.
	accountMemory = 5 * time.Minute
	// assumedHold is how long a call is taken to hold its page, until the account's own calls tell.
	assumedHold = time.Second
	// maxRetryAfter bounds the wait that a refusal names.
	maxRetryAfter = 5 * time.Minute
)

// account is one account's part of the queue, whose lock guards it.
type account struct {
	open                 int
	waiting              []*waiter
	lastCall, lastServed time.Time
	// holds is how long its latest calls held their pages, oldest first.
	holds [7]time.Duration
	// nextRetry is when the call that was refused last was told to come back.
	nextRetry time.Time
}

func newAccount() *account {
	a := &account{}
	for range a.holds {
		a.record(assumedHold)
	}
	return a
}

func (a *account) active() bool { return a.open > 0 || len(a.waiting) > 0 }

func (a *account) record(held time.Duration) {
	copy(a.holds[:], a.holds[1:])
	a.holds[len(a.holds)-1] = held
}

// interval returns the time from one of the account's calls to the next, on so
// many pages. It goes by the median, so that one slow page refuses no others.
func (a *account) interval(pages float64) time.Duration {
	sorted := a.holds
	slices.Sort(sorted[:])
	return time.Duration(float64(sorted[len(sorted)/2]) / pages)
}

// shed refuses the calls that would not get a page by their deadlines. The
// first in line always waits, since a page may come free at any moment.
func (a *account) shed(pages float64) {
	interval := a.interval(pages)
	var kept, refused []*waiter
	for _, w := range a.waiting {
		if ahead := len(kept); ahead == 0 || time.Duration(ahead)*interval < time.Until(w.deadline) {
			kept = append(kept, w)
		} else {
			refused = append(refused, w)
		}
	}
	a.waiting = kept
	for _, w := range refused {
		w.answer <- a.refuse(pages)
	}
}

// refuse returns the answer to a call that gets no page. Each refusal names a
// later turn than the one before, so that the refused do not all return at once.
func (a *account) refuse(pages float64) error {
	now, interval := time.Now(), a.interval(pages)
	wait := max(a.nextRetry.Sub(now), time.Duration(len(a.waiting))*interval) + interval
	wait = min(wait, maxRetryAfter)
	a.nextRetry = now.Add(wait)
	return shared.Errorf(shared.RateLimited,
		"the browser's pages are busy and this account has %d more calls waiting, so the page was not requested",
		len(a.waiting)).After(wait)
}
