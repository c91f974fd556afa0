package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askvalet/valet/worker"
)

func (a *app) usageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Total the ledger by account, tool and outcome, or list its calls",
		Example: `  valet usage --account acme --month 2026-01
  valet usage --account acme --month 2026-01 --items --csv
  valet usage --account acme --call-id 7f3a`,
		Args: cobra.NoArgs,
	}
	var q usageQuery
	flags := cmd.Flags()
	flags.StringVar(&q.account, "account", "", "the account (default: all)")
	readPeriod := periodFlags(flags, thisMonth(), "the first of this month")
	flags.BoolVar(&q.items, "items", false, "list each call, in order of time")
	flags.StringVar(&q.callID, "call-id", "", "show only this call; with --account, in any period")
	flags.StringVar(&q.format, "format", "table", "table, json or csv")
	asJSON, asCSV := flags.Bool("json", false, "short for --format json"), flags.Bool(
		"csv", false, "short for --format csv",
	)
	cmd.MarkFlagsMutuallyExclusive("format", "json", "csv")
	cmd.RunE = run(func(ctx context.Context, _ []string) (err error) {
		switch q.format = strings.ToLower(q.format); {
		case *asJSON:
			q.format = "json"
		case *asCSV:
			q.format = "csv"
		case !slices.Contains([]string{"table", "json", "csv"}, q.format):
			return usagef("--format is %q; it must be table, json or csv", q.format)
		}
		if q.period, err = readPeriod(); err != nil {
			return err
		}
		return a.withBooks(ctx, func(ctx context.Context, books *worker.Books) error {
			if q.items || q.callID != "" {
				return a.printItems(ctx, books, q)
			}
			return a.printTotals(ctx, books, q)
		})
	})
	return cmd
}

type usageQuery struct {
	account, callID, format string
	period                  worker.Period
	items                   bool
}

func (a *app) printTotals(ctx context.Context, books *worker.Books, q usageQuery) error {
	rows, err := books.Usage(ctx, q.account, q.period)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		a.noteNoCalls(q)
	}
	switch q.format {
	case "json":
		return a.printJSON(usageReport{From: q.period.From, To: q.period.To, Rows: rows, Totals: sumByCurrency(rows)})
	case "csv":
		return a.printCSV(usageRows(rows))
	}
	for _, sum := range sumByCurrency(rows) {
		rows = append(rows, worker.Total{
			Account:     "total",
			Calls:       sum.Calls,
			BilledCalls: sum.BilledCalls,
			PriceMicros: sum.PriceMicros,
			Currency:    sum.Currency,
		})
	}
	return a.printTable(usageRows(rows))
}

func (a *app) printItems(ctx context.Context, books *worker.Books, q usageQuery) error {
	events, err := items(ctx, books, q.account, q.callID, q.period)
	switch {
	case err != nil:
		return err
	case len(events) == 0 && q.callID != "":
		return fmt.Errorf("the ledger has no call %q; give its --account to search every period", q.callID)
	case len(events) == 0:
		a.noteNoCalls(q)
	}
	switch q.format {
	case "json":
		return a.printJSON(events)
	case "csv":
		return a.printCSV(itemRows(events))
	}
	return a.printTable(itemRows(events))
}

func (a *app) noteNoCalls(q usageQuery) {
	whose := "the ledger"
	if q.account != "" {
		whose = fmt.Sprintf("the account %q", q.account)
	}
	a.note(
		"%s has no calls from %s up to %s", whose, q.period.From.Format(time.RFC3339), q.period.To.Format(time.RFC3339),
	)
}

type usageReport struct {
	From   time.Time      `json:"from"`
	To     time.Time      `json:"to"`
	Rows   []worker.Total `json:"rows"`
	Totals []currencySum  `json:"totals"`
}

type currencySum struct {
	Currency    string `json:"currency"`
	Calls       int64  `json:"calls"`
	BilledCalls int64  `json:"billed_calls"`
	PriceMicros int64  `json:"price_micros"`
}

func sumByCurrency(rows []worker.Total) []currencySum {
	sums := map[string]currencySum{}
	for _, row := range rows {
		sum := sums[row.Currency]
		sums[row.Currency] = currencySum{
			row.Currency,
			sum.Calls + row.Calls,
			sum.BilledCalls + row.BilledCalls,
			sum.PriceMicros + row.PriceMicros,
		}
	}
	return slices.SortedFunc(
		maps.Values(sums), func(a, b currencySum) int { return strings.Compare(a.Currency, b.Currency) },
	)
}

func usageRows(totals []worker.Total) [][]string {
	rows := [][]string{{"account", "tool", "outcome", "calls", "billed_calls", "price_micros", "amount", "currency"}}
	for _, t := range totals {
		rows = append(rows, []string{
			t.Account, t.Tool, string(t.Outcome), strconv.FormatInt(t.Calls, 10), strconv.FormatInt(t.BilledCalls, 10),
			strconv.FormatInt(t.PriceMicros, 10), amount(t.PriceMicros), t.Currency,
		})
	}
	return rows
}
