package execute_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/execute"
	"github.com/askvalet/valet/worker/internal/store"
	"github.com/askvalet/valet/worker/internal/tool"
)

// lane is a push subscription and the Cloud Run service behind it. Pub/Sub keeps a window of 3,000 deliveries under
// way, oldest first. Cloud Run holds a delivery for up to 10 s while it has no free place, and then refuses it.
type lane struct {
	backlog chan shared.Message
	// places holds an instance once for each request that it can take.
	places  chan *execute.Executor
	refused atomic.Int64
}

const (
	pushWindow, instancePlaces = 3000, 200
	publishTime                = 20 * time.Millisecond
)

func (l *lane) Publish(_ context.Context, msg shared.Message) error {
	time.Sleep(publishTime)
	l.backlog <- msg
	return nil
}

func newLane(ctx context.Context, instances int, overflow execute.Publisher, scrape scrapeFunc) *lane {
	l := &lane{backlog: make(chan shared.Message, 200_000), places: make(chan *execute.Executor, instances*instancePlaces)}
	var workers []*execute.Executor
	for range instances {
		e := newExecutor(store.NewMemory(), discard{}, scrape)
		e.Overflow, e.Concurrency = overflow, instancePlaces
		workers = append(workers, e)
	}
	for i := range cap(l.places) {
		l.places <- workers[i%instances]
	}
	for range pushWindow {
		go l.push(ctx)
	}
	return l
}

func (l *lane) push(ctx context.Context) {
	for {
		select {
		case msg := <-l.backlog:
			select {
			case e := <-l.places:
				_ = e.Handle(ctx, msg) // it fails only when the simulation ends
				l.places <- e
			case <-time.After(10 * time.Second):
				l.refused.Add(1)
				l.backlog <- msg
			}
		case <-ctx.Done():
			return
		}
	}
}

type discard struct{}

func (discard) Publish(context.Context, shared.Message) error { return nil }

func TestOneAccountsBacklogDoesNotDelayAnothers(t *testing.T) {
	backlog := 100_000
	if testing.Short() {
		backlog = 8000
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		var mu sync.Mutex
		started := map[string]time.Time{}
		scrape := func(_ context.Context, call *tool.Call, _ shared.ScrapeArgs) (*shared.Page, error) {
			if call.Account == "patient" {
				mu.Lock()
				started[call.ID] = time.Now()
				mu.Unlock()
			}
			time.Sleep(2 * time.Second)
			return &shared.Page{}, nil
		}
		overflow := newLane(ctx, 2, nil, scrape)
		first := newLane(ctx, 6, overflow, scrape)
		began := time.Now()
		for i := range backlog {
			first.backlog <- numbered("runaway", i)
		}
		for len(first.backlog) > 0 {
			time.Sleep(10 * time.Millisecond)
		}
		aside := time.Since(began)
		var waits []time.Duration
		for i := range 21 {
			sent := time.Now()
			first.backlog <- numbered("patient", i)
			time.Sleep(3 * time.Second / 10)
			mu.Lock()
			waits = append(waits, cmp.Or(started[fmt.Sprint(i)], sent.Add(time.Hour)).Sub(sent))
			mu.Unlock()
		}
		slices.Sort(waits)
		t.Logf("%d calls were moved aside in %v; then the median wait was %v, with %d still in the overflow lane",
			backlog, aside, waits[10], len(overflow.backlog))
		if waits[10] > 2*time.Second || len(overflow.backlog) == 0 || first.refused.Load() > 0 {
			t.Errorf("the waits were %v, and the first lane refused %d deliveries", waits, first.refused.Load())
		}
		stop()
		time.Sleep(time.Minute)
	})
}
