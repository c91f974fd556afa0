package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/askvalet/valet/shared"
)

// Total sums an account's calls of one tool with one outcome.
type Total struct {
	Account     string      `json:"account"`
	Tool        string      `json:"tool"`
	Outcome     shared.Code `json:"outcome"`
	Calls       int64       `json:"calls"`
	BilledCalls int64       `json:"billed_calls"`
	PriceMicros int64       `json:"price_micros"`
	Currency    string      `json:"currency"`
}

// Usage totals an account's events, or everyone's if account is empty.
// Currencies are never added together.
func Usage(ctx context.Context, store Store, account string, period Period) ([]Total, error) {
	var totals []Total
	rows := map[Total]int{}
	for entry, err := range store.Events(ctx, account, period) {
		if err != nil {
			return nil, err
		}
		data := entry.Item.Event.Data
		group := Total{
			Account:  entry.Item.Event.Subject,
			Tool:     data.Tool,
			Outcome:  data.Outcome,
			Currency: data.Currency,
		}
		if _, ok := rows[group]; !ok {
			rows[group], totals = len(totals), append(totals, group)
		}
		total := &totals[rows[group]]
		total.Calls++
		total.BilledCalls += data.Quantity
		if total.PriceMicros += data.PriceMicros; total.PriceMicros < 0 {
			return nil, errors.New("a total overflows 64 bits; ask for a shorter period")
		}
	}
	slices.SortFunc(totals, func(a, b Total) int {
		return cmp.Or(strings.Compare(a.Account, b.Account), strings.Compare(a.Tool, b.Tool),
			cmp.Compare(a.Outcome, b.Outcome), strings.Compare(a.Currency, b.Currency))
	})
	return totals, nil
}
