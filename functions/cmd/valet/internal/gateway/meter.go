package gateway

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/askvalet/valet/functions/cmd/valet/internal/backend"
	"github.com/askvalet/valet/functions/cmd/valet/internal/terminal"
	"github.com/askvalet/valet/shared"
)

// MonthLayout is how Account names a month.
const MonthLayout = "2006-01"

// Meter stands in for the ledger where there is no deployment. It wraps a back
// end, prints each billing event on a line, and sums each account's spending.
type Meter struct {
	backend.Backend
	out io.Writer
	log *slog.Logger

	mu    sync.Mutex
	spent map[accountMonth]int64
}

type accountMonth struct{ account, month string }

// NewMeter returns a meter that prints to out.
func NewMeter(b backend.Backend, out io.Writer, log *slog.Logger) *Meter {
	return &Meter{Backend: b, out: out, log: log, spent: map[accountMonth]int64{}}
}

// Exchange implements backend.Backend. An event is printed before its result is returned.
func (m *Meter) Exchange(ctx context.Context, data []byte) ([]shared.Message, error) {
	replies, err := m.Backend.Exchange(ctx, data)
	for _, reply := range replies {
		if reply.Attributes[shared.AttrType] != shared.TypeBilling {
			continue
		}
		if err := m.record(reply.Data); err != nil {
			m.log.ErrorContext(ctx, "could not print a billing event", "event", string(reply.Data), "error", err)
		}
	}
	return replies, err
}

func (m *Meter) record(data []byte) error {
	var event shared.BillingEvent
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spent[accountMonth{event.Subject, event.Time.UTC().Format(MonthLayout)}] += event.Data.PriceMicros
	_, err := io.WriteString(m.out, string(terminal.JSON(data))+"\n")
	return err
}

// Spent returns what the account has been billed by this process in the month of a time.
func (m *Meter) Spent(account string, at time.Time) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spent[accountMonth{account, at.UTC().Format(MonthLayout)}]
}
