package execute_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/account"
	"github.com/askvalet/valet/worker/internal/execute"
	"github.com/askvalet/valet/worker/internal/live"
	"github.com/askvalet/valet/worker/internal/store"
	"github.com/askvalet/valet/worker/internal/tool"
)

func numbered(name string, n int) shared.Message {
	return message(fmt.Sprint(name, n), fmt.Sprintf(`{"id":"%d","account":%q,"tool":"scrape","args":{"url":"a.example"}}`, n, name))
}

// countingStore takes 10 ms over each step, and counts reads and writes as Firestore bills them.
type countingStore struct {
	*store.Memory
	reads, writes, checkpoints atomic.Int64
	broken                     atomic.Bool
}

func (s *countingStore) step(counter *atomic.Int64, count int64) {
	counter.Add(count)
	time.Sleep(10 * time.Millisecond)
}

func (s *countingStore) PutCall(ctx context.Context, key string, r execute.Record, v execute.Version) (execute.Version, error) {
	s.step(&s.writes, 1)
	return s.Memory.PutCall(ctx, key, r, v)
}

func (s *countingStore) Accounts(ctx context.Context) (map[string]account.Account, error) {
	if s.step(&s.reads, 1); s.broken.Load() {
		return nil, errors.New(anyError)
	}
	return s.Memory.Accounts(ctx)
}

func (s *countingStore) Budget(ctx context.Context, name string, month account.Month) (account.Budget, error) {
	s.step(&s.reads, 1)
	return s.Memory.Budget(ctx, name, month)
}

func (s *countingStore) UpdateBudget(ctx context.Context, name string, month account.Month, change func(*account.Budget) bool) error {
	s.step(&s.checkpoints, 1)
	return s.Memory.UpdateBudget(ctx, name, month, change)
}

func (s *countingStore) Reserved(ctx context.Context, name string, from, to account.Stamp) (int64, error) {
	sum, err := s.Memory.Reserved(ctx, name, from, to)
	s.step(&s.reads, 1+sum/price/1000)
	return sum, err
}

// market is some workers on one store. It sums what they bill.
type market struct {
	store        *countingStore
	workers      []*execute.Executor
	billed, runs atomic.Int64
	last         atomic.Pointer[shared.BillingEvent]
	t            *testing.T
}

func newMarket(t *testing.T, workers int, settings func(*account.Account)) *market {
	m := &market{t: t, store: &countingStore{Memory: store.NewMemory()}}
	m.set(settings)
	for range workers {
		e := newExecutor(m.store, m, func(context.Context, *tool.Call, shared.ScrapeArgs) (*shared.Page, error) {
			m.runs.Add(1)
			time.Sleep(300 * time.Millisecond)
			return &shared.Page{}, nil
		})
		e.Accounts = account.NewKeeper(m.store, e.Log)
		m.workers = append(m.workers, e)
	}
	return m
}

func (m *market) set(settings func(*account.Account)) {
	_ = m.store.UpdateAccount(m.t.Context(), "acme", settings) // in memory it cannot fail
}

func (m *market) Publish(_ context.Context, msg shared.Message) error {
	if msg.Attributes[shared.AttrType] == shared.TypeBilling {
		event := decode[shared.BillingEvent](m.t, msg)
		m.billed.Add(event.Data.PriceMicros)
		m.last.Store(event)
	}
	return nil
}

// flood makes calls at a steady pace, over all workers.
func (m *market) flood(calls int, gap time.Duration) {
	var all sync.WaitGroup
	for i := range calls {
		all.Go(func() {
			if err := m.workers[i%len(m.workers)].Handle(m.t.Context(), numbered("acme", i)); err != nil {
				m.t.Error(err)
			}
		})
		time.Sleep(gap)
	}
	all.Wait()
}

func (m *market) want(n int, outcome shared.Code, micros int64) {
	m.t.Helper()
	err := m.workers[0].Handle(m.t.Context(), numbered("acme", n))
	if got := m.last.Load().Data; err != nil || got.Outcome != outcome || got.PriceMicros != micros {
		m.t.Errorf("call %d ended as %s for %d (%v), want %s for %d", n, got.Outcome, got.PriceMicros, err, outcome, micros)
	}
}

func capOf(calls int64) func(*account.Account) {
	return func(a *account.Account) { a.CapMicros = new(calls * price) }
}

func TestWithNoFaultAllOfACapIsSpentAndNoMore(t *testing.T) {
	for _, c := range []struct {
		limit int64
		gap   time.Duration
	}{{0, 0}, {1, 0}, {50, 0}, {50, time.Second}, {300, 5 * time.Millisecond}, {1500, 200 * time.Millisecond}} {
		synctest.Test(t, func(t *testing.T) {
			m := newMarket(t, 3, capOf(c.limit))
			if m.flood(int(c.limit)+200, c.gap); m.billed.Load() != c.limit*price || m.runs.Load() != c.limit {
				t.Errorf("%+v: %d calls ran, for %d", c, m.runs.Load(), m.billed.Load())
			}
		})
	}
}

func TestWhatACallCostsInTheStoreAt200ASecond(t *testing.T) {
	seconds := 60
	if testing.Short() {
		seconds = 10
	}
	for name, settings := range map[string]func(*account.Account){"no cap": func(*account.Account) {}, "a cap": capOf(1e6)} {
		synctest.Test(t, func(t *testing.T) {
			m, calls := newMarket(t, 6, settings), int64(200*seconds)
			m.flood(int(calls), time.Second/200)
			reads, checkpoints := float64(m.store.reads.Load())/float64(calls), m.store.checkpoints.Load()
			t.Logf("with %s: %.3f reads a call, and %d writes of the checkpoint in %d s", name, reads, checkpoints, seconds)
			if m.store.writes.Load() != 2*calls || checkpoints > int64(seconds) || name == "no cap" && (reads >= 0.01 || checkpoints > 0) {
				t.Errorf("with %s, that is too much, beside %d writes for %d calls", name, m.store.writes.Load(), calls)
			}
		})
	}
}

func TestAChangeOfAnAccountReachesAWorkerInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMarket(t, 1, func(a *account.Account) { a.Prices = account.Prices{"*": 7} })
		m.want(1, shared.OK, 7)
		for i, c := range []struct {
			change  func(*account.Account)
			outcome shared.Code
			micros  int64
		}{
			{func(a *account.Account) { a.Suspended = true }, shared.AccountSuspended, 0},
			{func(a *account.Account) { a.Suspended, a.CapMicros = false, new(int64(13)) }, shared.BudgetExceeded, 0},
			{func(a *account.Account) { a.Prices = account.Prices{"scrape": 6, "*": 9} }, shared.OK, 6},
			{func(a *account.Account) { a.Prices = account.Prices{"scrape": 0} }, shared.OK, 0},
		} {
			m.set(c.change)
			time.Sleep(live.MaxAge)
			m.want(2+i, c.outcome, c.micros)
		}
	})
}

func TestACapIsForOneMonthAndACallCountsWhereItBegan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, end := newMarket(t, 1, capOf(1)), account.MonthOf(time.Now()).End()
		time.Sleep(time.Until(end) - 100*time.Millisecond)
		if m.want(1, shared.OK, price); !m.last.Load().Time.Before(end) || time.Now().Before(end) {
			t.Errorf("at %v the event has the time %v", time.Now(), m.last.Load().Time)
		}
		m.want(2, shared.OK, price)
		m.want(3, shared.BudgetExceeded, 0)
	})
}

func TestWithoutItsSettingsNoCallRunsAndWithOldOnesItDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMarket(t, 1, capOf(1))
		m.store.broken.Store(true)
		if err := m.workers[0].Handle(t.Context(), numbered("acme", 1)); err == nil || m.runs.Load() > 0 {
			t.Errorf("with no settings, %d calls ran: %v", m.runs.Load(), err)
		}
		m.store.broken.Store(false)
		m.want(1, shared.OK, price)
		m.store.broken.Store(true)
		time.Sleep(time.Hour)
		m.want(2, shared.BudgetExceeded, 0)
	})
}
