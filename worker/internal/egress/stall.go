package egress

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// stallTick is how often a StallWatch asks to be run, and also the lateness that it overlooks.
	stallTick = 100 * time.Millisecond
	// A stall of minOwnStall that took half of a request's time makes its failure
	// ours. One of minUnclearStall that took a tenth makes it unclear.
	minOwnStall     = time.Second
	minUnclearStall = 500 * time.Millisecond
)

// StallWatch measures for how long this process stood still during a request,
// because it was stopped, starved of CPU or busy with other calls. A request that
// times out then says nothing of the site.
type StallWatch struct {
	began time.Time

	mu    sync.Mutex
	timer *time.Timer // nil once stopped
	due   time.Time
	lost  time.Duration
}

// WatchStalls starts a watch. The caller ends it with Stop.
func WatchStalls() *StallWatch {
	w := &StallWatch{began: time.Now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.due, w.timer = w.began.Add(stallTick), time.AfterFunc(stallTick, w.tick)
	return w
}

func (w *StallWatch) tick() {
	// A timer's goroutine jumps the run queue. This waits in it, as a socket's reader does.
	runtime.Gosched()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.lost += w.lateness()
		w.due = time.Now().Add(stallTick)
		w.timer.Reset(stallTick)
	}
}

func (w *StallWatch) lateness() time.Duration {
	if late := time.Since(w.due); late > stallTick {
		return late
	}
	return 0
}

// Stop ends the watch.
func (w *StallWatch) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}

// Blame returns the error of a request, marked as our own fault or as unclear if
// a stall can explain it. A stall explains a time-out, and a connection that the
// site gave up on. It must be called before Stop.
func (w *StallWatch) Blame(err error) error {
	if err == nil {
		return nil
	}
	w.mu.Lock()
	lost, elapsed := w.lost+w.lateness(), time.Since(w.began)
	w.mu.Unlock()
	return blameStall(err, lost, elapsed)
}

func blameStall(err error, lost, elapsed time.Duration) error {
	timedOut := CauseOf(err) == Timeout
	hungUp := closedByPeer(err) || errors.Is(err, errUnanswered) || errors.Is(err, syscall.ECONNRESET)
	switch {
	case timedOut && lost >= minOwnStall && lost >= elapsed/2:
		return &ownFaultError{fmt.Sprintf("the worker stood still for %v", lost.Round(stallTick)), err}
	case (timedOut || hungUp) && lost >= minUnclearStall && lost >= elapsed/10:
		return Unclear("no answer came, but the worker was too busy to be sure that the site sent none", err)
	default:
		return err
	}
}
