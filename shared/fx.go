package shared

import "fmt"

// FxConvertArgs are the arguments of fx_convert.
type FxConvertArgs struct {
	Amount Decimal `json:"amount,omitzero" jsonschema:"How much to convert, as a number or a string: 1 by default, up to 30 digits."`
	From   string  `json:"from" jsonschema:"The amount's currency, as an ISO 4217 code such as USD."`
	To     string  `json:"to" jsonschema:"The currency wanted, such as EUR."`
	Date   string  `json:"date,omitzero" jsonschema:"The day of the rate, as YYYY-MM-DD, from 1999-01-04. The default is the latest."`
}

// Tool returns "fx_convert".
func (FxConvertArgs) Tool() string        { return "fx_convert" }
func (FxConvertArgs) output() *Conversion { return nil }

// Conversion is the output of fx_convert.
type Conversion struct {
	Amount Decimal `json:"amount" jsonschema:"The amount as it was understood."`
	From   string  `json:"from" jsonschema:"The amount's currency."`
	To     string  `json:"to" jsonschema:"The result's currency."`
	Result Decimal `json:"result" jsonschema:"The converted amount, rounded once, half away from zero, to the currency's minor unit."`
	Rate   Decimal `json:"rate" jsonschema:"Units of to for one unit of from, to ten significant digits. The result uses the exact rate."`
	Date   string  `json:"date" jsonschema:"The day of the rate: the last working day on or before the day asked for."`
	Provenance
}

// String returns the conversion and its rate.
func (c Conversion) String() string {
	return fmt.Sprintf(
		"%s %s = %s %s\n1 %s = %s %s on %s\n%s",
		c.Amount, c.From, c.Result, c.To, c.From, c.Rate, c.To, c.Date, c.Attribution,
	)
}
