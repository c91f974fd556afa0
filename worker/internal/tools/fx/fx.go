// Package fx is the fx_convert tool, over the European Central Bank's reference rates.
package fx

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	firstDay   = "1999-01-04"
	rateDigits = 10
	credit     = "Source: European Central Bank reference rates, free at ecb.europa.eu and for information only."
	derived    = " This rate is calculated from the ECB's euro rates."
)

// Tool returns the fx_convert tool.
func Tool(env provider.Env) tool.Tool {
	info := tool.Info{
		Provider: true,
		Description: "Convert an amount between currencies at the European Central Bank's daily reference rate, the latest or a past day's. " +
			"It covers about 30 major currencies since 1999, and no cryptocurrencies. The rates are not live trading prices.",
		Positional: []string{"amount", "from", "to"},
	}
	bank := newBank(env)
	return tool.New(
		info,
		func(ctx context.Context, call *tool.Call, args shared.FxConvertArgs) (*shared.Conversion, error) {
			from, err := parseCurrency("from", args.From)
			if err != nil {
				return nil, err
			}
			to, err := parseCurrency("to", args.To)
			if err != nil {
				return nil, err
			}
			amount, err := parseAmount(args.Amount, from)
			if err != nil {
				return nil, err
			}
			date, err := parseDate(args.Date)
			if err != nil {
				return nil, err
			}
			day, err := bank.rates(ctx, call, date)
			if err != nil {
				return nil, err
			}
			return convert(amount, from.String(), to.String(), day)
		},
	)
}

func parseCurrency(name, arg string) (currency.Unit, error) {
	code, err := provider.Required(name, arg, 60)
	if err != nil {
		return currency.Unit{}, err
	}
	unit, err := currency.ParseISO(code)
	if err != nil || unit == currency.XXX {
		return unit, tool.Invalid(
			"%s is %q, which is not a known currency; give an ISO 4217 code such as USD", name, code,
		)
	}
	return unit, nil
}

// parseDate returns the zero time for the latest rates.
func parseDate(arg string) (time.Time, error) {
	text := provider.Clean(arg)
	if text == "" || strings.EqualFold(text, "latest") || strings.EqualFold(text, "today") {
		return time.Time{}, nil
	}
	dateOnly, _, _ := strings.Cut(strings.NewReplacer("/", "-", "T", " ").Replace(text), " ")
	date, err := time.Parse("2006-1-2", dateOnly)
	switch {
	case err != nil:
		return date, tool.Invalid("date is %.60q; it must be a real day, written as YYYY-MM-DD", text)
	case date.Format(time.DateOnly) < firstDay:
		return date, tool.Invalid("date is %s, and the ECB's rates begin on %s", dateOnly, firstDay)
	case time.Until(date) > 14*time.Hour: // the first time zone is that far ahead
		return date, tool.Invalid("date is %s, which is in the future", dateOnly)
	}
	return date, nil
}

func convert(amount decimal.Decimal, from, to string, day day) (*shared.Conversion, error) {
	date, perEuro := day.Time, day.perEuro()
	for _, code := range []string{from, to} {
		if _, ok := perEuro[code]; !ok {
			return nil, shared.Errorf(shared.NotFound, "the ECB has no rate for %s on %s; it has %s",
				code, date, strings.Join(slices.Sorted(maps.Keys(perEuro)), ", "))
		}
	}
	source, target, places := perEuro[from], perEuro[to], minorUnit(to)
	out := &shared.Conversion{
		Amount: shared.Decimal(amount.String()), From: from, To: to, Date: date,
		// Dividing last makes this the only rounding.
		Result:     shared.Decimal(amount.Mul(target).DivRound(source, places).StringFixed(places)),
		Rate:       shared.Decimal(quotient(target, source).String()),
		Provenance: shared.Provenance{Provider: "ecb", Attribution: credit, AsOf: day.date},
	}
	if from != "EUR" {
		out.Attribution += derived
	}
	return out, nil
}

// quotient returns a/b to rateDigits significant digits.
func quotient(a, b decimal.Decimal) decimal.Decimal {
	rough := a.DivRound(b, 3*provider.MaxDigits)
	return a.DivRound(b, rateDigits-int32(rough.NumDigits())-rough.Exponent())
}

// minorUnit returns ISO 4217's number of decimals for every currency that the ECB
// has quoted. x/text has CLDR's instead, which follow everyday use, as for IDR.
func minorUnit(code string) int32 {
	switch code {
	case "ISK", "JPY", "KRW", "TRL":
		return 0
	default:
		return 2
	}
}
