package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// queue shares the pages among accounts. A free page goes to the account that
// holds the fewest, and a call that would wait too long is refused at once.
type queue struct {
	pages int

	mu       sync.Mutex
	open     int
	accounts map[string]*account
	sites    map[string]int // open pages
}

// waiter is one call in the queue.
type waiter struct {
	site     string
	deadline time.Time
	// answer gets nil when the call has a page, or else its refusal.
	answer chan error
}

func newQueue(pages int) *queue {
	return &queue{pages: pages, accounts: map[string]*account{}, sites: map[string]int{}}
}

// enter waits until the deadline for a page. An empty site has no limit of its
// own. The error is rate_limited, or the cause of ctx.
func (q *queue) enter(ctx context.Context, name, site string, deadline time.Time) (leave func(), err error) {
	w := &waiter{site: site, deadline: deadline, answer: make(chan error, 1)}
	a := q.join(name, w)
	select {
	case err = <-w.answer:
	case <-time.After(time.Until(deadline)):
		err = q.withdraw(a, w, func() error { return a.refuse(q.share(a)) })
	case <-ctx.Done():
		err = q.withdraw(a, w, func() error { return context.Cause(ctx) })
	}
	if err != nil {
		return nil, err
	}
	entered := time.Now()
	return func() { q.leave(a, site, time.Since(entered)) }, nil
}

func (q *queue) join(name string, w *waiter) *account {
	q.mu.Lock()
	defer q.mu.Unlock()
	for other, a := range q.accounts {
		if !a.active() && time.Since(a.lastCall) > accountMemory {
			delete(q.accounts, other)
		}
	}
	a := q.accounts[name]
	if a == nil {
		a = newAccount()
		q.accounts[name] = a
	}
	a.lastCall, a.waiting = time.Now(), append(a.waiting, w)
	q.dispatch()
	if len(a.waiting) == 0 {
		a.nextRetry = time.Time{} // there is room again, so earlier refusals say nothing of later ones
	}
	a.shed(q.share(a))
	return a
}

// withdraw takes a call out of the queue with the error that why gives, unless it has just been answered.
func (q *queue) withdraw(a *account, w *waiter, why func() error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(a.waiting, w)
	if i < 0 {
		return <-w.answer
	}
	a.waiting = slices.Delete(a.waiting, i, i+1)
	return why()
}

func (q *queue) leave(a *account, site string, held time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open--
	a.open--
	if q.sites[site]--; q.sites[site] == 0 {
		delete(q.sites, site)
	}
	a.record(held)
	q.dispatch()
	a.shed(q.share(a))
}

// dispatch gives each free page to the first call that may have it, of the account whose turn it is.
func (q *queue) dispatch() {
	for q.open < q.pages {
		var next *account
		for _, a := range q.accounts {
			if q.firstEligible(a) >= 0 && (next == nil || goesBefore(a, next)) {
				next = a
			}
		}
		if next == nil {
			return
		}
		i := q.firstEligible(next)
		w := next.waiting[i]
		next.waiting, next.lastServed = slices.Delete(next.waiting, i, i+1), time.Now()
		next.open++
		q.open++
		q.sites[w.site]++
		w.answer <- nil
	}
}

func goesBefore(a, b *account) bool {
	return cmp.Or(cmp.Compare(a.open, b.open), a.lastServed.Compare(b.lastServed)) < 0
}

// firstEligible returns the index of the account's first call that may have a page now, or -1.
func (q *queue) firstEligible(a *account) int {
	if a.open >= q.perAccount() {
		return -1
	}
	return slices.IndexFunc(a.waiting, func(w *waiter) bool { return w.site == "" || q.sites[w.site] < q.allButOne() })
}

// allButOne is the most pages for one site, so that a slow site cannot hold them all.
func (q *queue) allButOne() int { return max(1, q.pages-1) }

// perAccount keeps a page for others only if there are others, so that a sole user has every page.
func (q *queue) perAccount() int {
	if len(q.accounts) > 1 {
		return q.allButOne()
	}
	return q.pages
}

// share returns how many pages an account can count on while the queue stays as it is.
func (q *queue) share(a *account) float64 {
	rivals := 1
	for _, other := range q.accounts {
		if other != a && other.active() {
			rivals++
		}
	}
	return min(float64(q.perAccount()), float64(q.pages)/float64(rivals))
}
