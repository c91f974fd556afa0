package store

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/account"
	"github.com/askvalet/valet/worker/internal/audit"
	"github.com/askvalet/valet/worker/internal/execute"
	"github.com/askvalet/valet/worker/internal/ledger"
	"github.com/askvalet/valet/worker/internal/sitelimit"
)

// MemoryCalls is how many calls, and how many tickets and sites, a Memory remembers.
const MemoryCalls = 20_000

// Memory is the store of a single process. It keeps no robots.txt, since the
// checker has its own memory.
type Memory struct {
	mu       sync.Mutex
	clock    execute.Version
	calls    *simplelru.LRU[string, *versioned]
	tickets  *simplelru.LRU[string, ticket]
	events   map[string]ledger.Entry
	accounts map[string]account.Account
	budgets  map[string]account.Budget
	sites    *simplelru.LRU[string, sitelimit.State]

	forgotCalls bool
}

type versioned struct {
	execute.Record
	version execute.Version
}

type ticket struct {
	holder  string
	expires time.Time
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	m := &Memory{
		events:   map[string]ledger.Entry{},
		accounts: map[string]account.Account{},
		budgets:  map[string]account.Budget{},
	}
	// NewLRU fails only on a size below 1.
	m.calls, _ = simplelru.NewLRU[string, *versioned](MemoryCalls, nil)
	m.tickets, _ = simplelru.NewLRU[string, ticket](MemoryCalls, nil)
	m.sites, _ = simplelru.NewLRU[string, sitelimit.State](MemoryCalls, nil)
	return m
}

// GetCall implements execute.Records.
func (m *Memory) GetCall(_ context.Context, key string) (execute.Record, execute.Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if call, ok := m.calls.Get(key); ok {
		return call.Record, call.version, nil
	}
	return execute.Record{}, 0, nil
}

// PutCall implements execute.Records.
func (m *Memory) PutCall(
	_ context.Context, key string, record execute.Record, expected execute.Version,
) (execute.Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A record is absent though expected only if a slow call saw it pushed out.
	call, ok := m.calls.Get(key)
	if !ok {
		call = &versioned{version: expected}
		m.forgotCalls = m.calls.Add(key, call) || m.forgotCalls
	}
	if call.version != expected {
		return 0, execute.ErrChanged
	}
	m.clock++
	*call = versioned{record, m.clock}
	return m.clock, nil
}

// Take implements tool.Tickets.
func (m *Memory) Take(_ context.Context, key, holder string, expires time.Time) (bool, error) {
	key, holder = hash(key), hash(holder)
	m.mu.Lock()
	defer m.mu.Unlock()
	if held, ok := m.tickets.Get(key); ok && held.expires.After(time.Now()) {
		return held.holder == holder, nil
	}
	m.tickets.Add(key, ticket{holder, expires})
	return true, nil
}

// AddEvent implements ledger.Store.
func (m *Memory) AddEvent(_ context.Context, entry ledger.Entry) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.events[entry.Event.ID]; !ok {
		m.events[entry.Event.ID] = entry
	}
	return nil
}

// HadEvent implements execute.Records. A single process has no ledger, so any call that it forgot may have had the ID.
func (m *Memory) HadEvent(_ context.Context, id string) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, found := m.events[id]
	return found || m.forgotCalls, nil
}

// EventsOfCall implements ledger.Store.
func (m *Memory) EventsOfCall(_ context.Context, account, callID string) (events []shared.BillingEvent, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range m.events {
		if entry.Event.Subject == account && entry.Event.Data.CallID == callID {
			events = append(events, entry.Event)
		}
	}
	return events, nil
}

// Events implements ledger.Store.
func (m *Memory) Events(
	_ context.Context, account string, period ledger.Period,
) iter.Seq2[ledger.Placed[ledger.Entry], error] {
	m.mu.Lock()
	defer m.mu.Unlock()
	var found []ledger.Placed[ledger.Entry]
	for key, entry := range m.events {
		if period.Has(entry.Event.Time) && (account == "" || account == entry.Event.Subject) {
			found = append(found, ledger.Placed[ledger.Entry]{Position: position(key, entry.Event.Time), Item: entry})
		}
	}
	return inOrder(found)
}

// Calls implements ledger.Store.
func (m *Memory) Calls(_ context.Context, period ledger.Period) iter.Seq2[ledger.Placed[execute.Record], error] {
	m.mu.Lock()
	defer m.mu.Unlock()
	var found []ledger.Placed[execute.Record]
	for _, call := range m.calls.Values() {
		if period.Has(call.Updated) {
			found = append(
				found, ledger.Placed[execute.Record]{Position: position(call.Key(), call.Updated), Item: call.Record},
			)
		}
	}
	return inOrder(found)
}

// CallsByMark implements audit.Store.
func (m *Memory) CallsByMark(_ context.Context, marks []string, limit int) (found []execute.Record, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, call := range m.calls.Values() {
		isSought := func(mark string) bool { return slices.Contains(marks, mark) }
		if len(found) < limit && slices.ContainsFunc(audit.Marks(call.Hops), isSought) {
			found = append(found, call.Record)
		}
	}
	return found, nil
}

func inOrder[T any](items []ledger.Placed[T]) iter.Seq2[ledger.Placed[T], error] {
	slices.SortFunc(items, func(a, b ledger.Placed[T]) int { return strings.Compare(a.Position, b.Position) })
	return func(yield func(ledger.Placed[T], error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
