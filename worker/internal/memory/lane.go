package memory

import (
	"slices"
	"time"
)

// longestYield is how long the largest request of a lane lets smaller ones that came later go first.
const longestYield = 10 * time.Second

// lane is the room for holds of one use and one range of sizes. The budget's lock guards it.
type lane struct {
	// largest is the size of the largest hold that belongs here.
	largest        int
	capacity, used int
	// queue is in the order of turns.
	queue []*waiter
}

// waiter is a hold that waits to grow.
type waiter struct {
	hold    *Hold
	lane    *lane
	bytes   int
	turn    time.Time
	granted chan struct{}
}

// held returns what the waiter already has in the lane that it waits for.
func (w *waiter) held() int {
	if w.hold.lane != w.lane {
		return 0
	}
	return w.hold.bytes
}

// enqueue gives a request its turn. Smaller requests go first, but only for so
// long, so that a large one is never starved.
func (l *lane) enqueue(h *Hold, bytes int) *waiter {
	share := min(1, float64(h.expected)/float64(min(l.largest, l.capacity)))
	w := &waiter{hold: h, lane: l, bytes: bytes, granted: make(chan struct{})}
	w.turn = h.opened.Add(time.Duration(share * float64(longestYield)))
	if w.held() > 0 {
		w.turn = h.opened // what has begun should finish, and give its room back
	}
	at, _ := slices.BinarySearchFunc(l.queue, w, func(a, b *waiter) int { return a.turn.Compare(b.turn) })
	l.queue = slices.Insert(l.queue, at, w)
	l.admit()
	return w
}

// withdraw takes w out of the queue, and reports whether it was still there.
func (l *lane) withdraw(w *waiter) bool {
	at := slices.Index(l.queue, w)
	if at < 0 {
		return false
	}
	l.queue = slices.Delete(l.queue, at, at+1)
	l.admit()
	return true
}

// admit grants requests for as long as one may go.
func (l *lane) admit() {
	for at := l.next(); at >= 0; at = l.next() {
		w := l.queue[at]
		l.queue = slices.Delete(l.queue, at, at+1)
		h := w.hold
		l.used += w.bytes - w.held()
		if h.lane != l {
			h.shrink(0)
		}
		h.lane, h.bytes = l, w.bytes
		close(w.granted)
	}
}

// next returns the place in the queue of the request that may go now, or -1.
func (l *lane) next() int {
	if len(l.queue) == 0 {
		return -1
	}
	if first := l.queue[0]; first.bytes-first.held() <= l.capacity-l.used {
		return 0
	}
	// If all that is in use belongs to waiters, none of it would ever come back.
	// Then the one that holds most may overdraw the lane. It still holds most when
	// it asks again, so the lane is never overdrawn by more than one hold.
	most, waiting := 0, 0
	for i, w := range l.queue {
		waiting += w.held()
		if w.held() > l.queue[most].held() {
			most = i
		}
	}
	if waiting == l.used {
		return most
	}
	return -1
}
