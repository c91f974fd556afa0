package fx

import (
	"context"
	"encoding/xml"
	"net/http"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	// recheck is how often a file is fetched while newer rates may be out.
	recheck = 10 * time.Minute
	// quiet runs from the start of a day with rates to noon UTC of the next. The
	// ECB publishes near 16:00 in Frankfurt, so nothing newer comes before that.
	quiet = 36 * time.Hour
	// recent is safely inside the 90-day file, holidays included.
	recent = 80 * 24 * time.Hour
	// maxGap is longer than any run of holidays.
	maxGap = 7 * 24 * time.Hour
)

// day is the rates of one day. They stay text until they are used, since the
// whole history has over 200,000 of them.
type day struct {
	Time  string `xml:"time,attr"`
	Rates []rate `xml:"Cube"`
	date  time.Time
}

// rate is units of a currency for one euro.
type rate struct {
	Currency string         `xml:"currency,attr"`
	PerEuro  shared.Decimal `xml:"rate,attr"`
}

// perEuro returns the day's rates, the euro's own included.
func (d day) perEuro() map[string]decimal.Decimal {
	rates := map[string]decimal.Decimal{"EUR": decimal.NewFromInt(1)}
	for _, r := range d.Rates {
		rates[r.Currency], _ = provider.Number(r.PerEuro) // parse has checked it
	}
	return rates
}

func (r rate) broken() bool {
	perEuro, ok := provider.Number(r.PerEuro)
	return !ok || !perEuro.IsPositive() || len(r.Currency) != 3 ||
		strings.Trim(r.Currency, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != ""
}

// bank fetches the ECB's three files when a call needs them, and keeps them.
type bank struct {
	client                  *provider.Client
	daily, ninety, complete *file
}

type file struct {
	name string
	// turn is held to use the fields below, so that calls share one download.
	turn    chan struct{}
	days    []day // oldest first
	fetched time.Time
}

func newBank(env provider.Env) *bank {
	newFile := func(name string) *file { return &file{name: name, turn: make(chan struct{}, 1)} }
	return &bank{
		client: env.Client(provider.Spec{
			Name:       "the ECB",
			Tool:       "fx_convert",
			MaxBytes:   32 << 20,
			URL:        env.Config.ECBURL,
			URLSetting: "VALET_ECB_URL",
			DefaultURL: "https://www.ecb.europa.eu/stats/eurofxref",
		}),
		daily:    newFile("eurofxref-daily.xml"),
		ninety:   newFile("eurofxref-hist-90d.xml"),
		complete: newFile("eurofxref-hist.xml"),
	}
}

// rates returns the rates in force on date, or the latest if date is zero.
func (b *bank) rates(ctx context.Context, call *tool.Call, date time.Time) (day, error) {
	source := b.complete
	if date.IsZero() {
		source = b.daily
	} else if time.Since(date) < recent {
		source = b.ninety
	}
	days, err := source.load(ctx, b.client, call, date)
	if err != nil {
		return day{}, err
	}
	if !date.IsZero() {
		days = days[:sort.Search(len(days), func(i int) bool { return days[i].date.After(date) })]
		if len(days) == 0 || date.Sub(days[len(days)-1].date) > maxGap {
			return day{}, shared.Errorf(
				shared.ProviderError, "the ECB's %s has no rates in the week up to %s",
				source.name, date.Format(time.DateOnly),
			)
		}
	}
	return days[len(days)-1], nil
}

// load returns at least one day.
func (f *file) load(ctx context.Context, client *provider.Client, call *tool.Call, date time.Time) ([]day, error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return nil, shared.Errorf(shared.ProviderError, "the ECB did not answer within the time limit")
	}
	if f.serves(date, time.Now()) {
		return f.days, nil
	}
	response, err := client.Get(
		ctx, call, provider.Request{Path: []string{f.name}, Accept: "application/xml, text/xml"},
	)
	if err != nil {
		return nil, err
	}
	if response.Status != http.StatusOK {
		return nil, response.Failure()
	}
	days, ok := parse(response.Body)
	if !ok {
		return nil, response.Unexpected()
	}
	f.days, f.fetched = days, time.Now()
	return days, nil
}

// serves reports whether fetching the file again would give the same answer for date.
func (f *file) serves(date, now time.Time) bool {
	if len(f.days) == 0 {
		return false
	}
	newest := f.days[len(f.days)-1].date
	return !date.IsZero() && !date.After(newest) || now.Sub(newest) < quiet || now.Sub(f.fetched) < recheck
}

func parse(body []byte) (days []day, ok bool) {
	var envelope struct {
		Days []day `xml:"Cube>Cube"`
	}
	err := xml.Unmarshal(body, &envelope)
	if err != nil {
		return nil, false
	}
	for _, d := range envelope.Days {
		d.Rates = slices.DeleteFunc(d.Rates, func(r rate) bool { return r.PerEuro == "N/A" })
		if d.date, err = time.Parse(time.DateOnly, d.Time); err != nil || slices.ContainsFunc(d.Rates, rate.broken) {
			return nil, false
		}
		if len(d.Rates) > 0 {
			days = append(days, d)
		}
	}
	slices.SortFunc(days, func(a, b day) int { return a.date.Compare(b.date) })
	return days, len(days) > 0
}
