package account

import (
	"context"
	"errors"
	"time"
)

// How a cap holds with no document that every call writes: the write that claims a call also reserves its price, in
// the call's own record, and settling keeps or clears that. After its claim a call sums the account's records, and
// runs only if the sum is within the cap. Of any calls that were billed, the last to claim saw all the others, so
// together they are within the cap, whatever crashed or was repeated.

const (
	// fullFor is how long a worker goes by a sum that left no room, and refuses calls without summing again.
	fullFor = time.Second
	// retryEvery is how often a call sums again while later calls withdraw their reservations.
	retryEvery = 100 * time.Millisecond
	// A checkpoint is made when so many calls' worth has come since the last, but at most once in checkpointEvery.
	checkpointCalls = 500
	checkpointEvery = 10 * time.Second
)

// Claim is a call whose record has been written.
type Claim struct {
	Stamp       Stamp
	Month       Month
	PriceMicros int64
	// Reserved says that the record holds the price. A later attempt, which is never billed, reserves nothing.
	Reserved bool
}

// tally lets a worker's calls of one account and month share their sums.
type tally struct {
	// summing holds a token while a sum is under way, and guards last.
	summing chan struct{}
	// begun counts the sums that have begun.
	begun int
	last  sum
	// taken is what earlier calls held when one was last refused, at fullAt.
	taken  int64
	fullAt time.Time
	// checkpointAt is when this worker last began a checkpoint.
	checkpointAt time.Time
}

// sum is one look at an account's month.
type sum struct {
	number int
	budget Budget
	// total is never too low, and is exact if it is over the cap. tail is its part since the checkpoint.
	total, tail int64
	err         error
}

func (k *Keeper) tally(name string, month Month) *tally {
	k.mu.Lock()
	defer k.mu.Unlock()
	key := month.String() + name
	t, found := k.tallies.Get(key)
	if !found {
		t = &tally{summing: make(chan struct{}, 1)}
		k.tallies.Add(key, t)
	}
	return t
}

// Full reports whether a call has just been refused for want of the room that this price needs. Such a call is refused
// too, and reserves nothing, so that a flood of them cannot keep earlier calls from their turn.
func (k *Keeper) Full(a Account, price int64) bool {
	if a.CapMicros == nil || price == 0 {
		return false
	}
	t := k.tally(a.Name, MonthOf(time.Now()))
	k.mu.Lock()
	defer k.mu.Unlock()
	return time.Since(t.fullAt) < fullFor && t.taken+price > *a.CapMicros
}

// Admit reports whether a call is within its account's cap. Where several calls compete for the last of it, the
// earliest win, and wait up to patience for the others to withdraw. An error is our own fault.
func (k *Keeper) Admit(ctx context.Context, a Account, claim Claim, patience time.Duration) (bool, error) {
	if a.CapMicros == nil || claim.PriceMicros == 0 {
		return true, nil
	}
	giveUp := time.Now().Add(patience / 2)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	t, limit := k.tally(a.Name, claim.Month), *a.CapMicros
	s := k.sum(ctx, t, a, claim.Month)
	switch {
	case s.err != nil:
		return false, s.err
	case !claim.Reserved:
		return s.total+claim.PriceMicros <= limit, nil
	case claim.Stamp < s.budget.ClosedBefore:
		return false, errors.New("the claim took so long that its account's spending may have been summed without it")
	case s.total <= limit:
		k.checkpoint(ctx, t, s, a.Name, claim)
		return true, nil
	}
	taken, err := s.budget.exactUpTo(ctx, k.store, a.Name, claim.Month, claim.Stamp)
	if err != nil {
		return false, err
	}
	if taken+claim.PriceMicros > limit {
		k.mu.Lock()
		defer k.mu.Unlock()
		t.taken, t.fullAt = taken, time.Now()
		return false, nil
	}
	for s.err == nil && s.total > limit && time.Now().Before(giveUp) {
		time.Sleep(retryEvery)
		s = k.sum(ctx, t, a, claim.Month)
	}
	return s.err == nil && s.total <= limit, s.err
}

// sum returns a sum that began after this call, and so has seen the caller's claim.
func (k *Keeper) sum(ctx context.Context, t *tally, a Account, month Month) sum {
	k.mu.Lock()
	before := t.begun
	k.mu.Unlock()
	select {
	case t.summing <- struct{}{}:
		defer func() { <-t.summing }()
	case <-ctx.Done():
		return sum{err: context.Cause(ctx)}
	}
	if t.last.number > before && t.last.err == nil {
		return t.last
	}
	k.mu.Lock()
	t.begun++
	s := sum{number: t.begun}
	k.mu.Unlock()
	if s.budget, s.err = k.store.Budget(ctx, a.Name, month); s.err == nil {
		s.tail, s.err = k.store.Reserved(ctx, a.Name, max(s.budget.RecentBefore, month.first()), month.last())
	}
	s.total = s.budget.OpeningMicros + s.budget.SpentMicros + s.budget.RecentMicros + s.tail
	if s.err == nil && s.total > *a.CapMicros && s.budget.RecentMicros > 0 {
		s.total, s.err = s.budget.exactUpTo(ctx, k.store, a.Name, month, month.last())
	}
	t.last = s
	return s
}

// checkpoint makes one if it is due. Its failure only makes later sums longer.
func (k *Keeper) checkpoint(ctx context.Context, t *tally, s sum, name string, claim Claim) {
	now := time.Now()
	due := s.tail >= checkpointCalls*claim.PriceMicros &&
		s.budget.ClosedBefore < StampOf(now.Add(-claimTime-checkpointEvery), "")
	k.mu.Lock()
	if due = due && now.Sub(t.checkpointAt) >= checkpointEvery; due {
		t.checkpointAt = now
	}
	k.mu.Unlock()
	if !due {
		return
	}
	if err := s.budget.advance(ctx, k.store, name, claim.Month); err != nil {
		k.log.WarnContext(ctx, "could not checkpoint an account's spending", "account", name, "error", err.Error())
	}
}
