package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/account"
	"github.com/askvalet/valet/worker/internal/apikey"
	"github.com/askvalet/valet/worker/internal/execute"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/sitelimit"
)

// marketGolden holds these values as version 1 of the collections for accounts, sites and keys stores them, and a call
// with the optional fields that caps use.
const marketGolden = "testdata/market-v1.json"

var (
	sampleAccount = account.Account{Name: "acme", Prices: account.Prices{"*": 800}, CapMicros: new(int64(5000)), Suspended: true}
	sampleBudget  = account.Budget{OpeningMicros: 1, SpentMicros: 2, CountedBefore: "a", RecentMicros: 3, RecentBefore: "b", ClosedBefore: "c"}
	sampleRule    = fetch.SiteRule{Domain: "a.example", Blocked: true, Rate: 0.5}
	sampleState   = sitelimit.State{Site: "https://a.example", Next: noon, PausedUntil: noon, NoticedAt: noon, Expires: noon}
	sampleKey     = apikey.Record{Key: apikey.Key{ID: "k", Account: "acme", Created: noon, Revoked: noon}, Hash: []byte("hash")}
)

func stamped(name, id string, at time.Time, micros int64) execute.Record {
	r := settled(name, id, at)
	r.Claimed, r.PriceMicros = account.StampOf(at, r.Key()), micros
	return r
}

func marketFormatIsWritten(t *testing.T, f *Firestore) {
	ctx, call := t.Context(), stamped("acme", "7f3a", noon, 800)
	_, err := f.PutCall(ctx, call.Key(), call, 0)
	must(t, errors.Join(err,
		f.UpdateAccount(ctx, "acme", func(a *account.Account) { *a = sampleAccount }),
		f.UpdateBudget(ctx, "acme", account.MonthOf(noon), func(b *account.Budget) bool { *b = sampleBudget; return true }),
		f.UpdateSiteRule(ctx, "a.example", func(r *fetch.SiteRule) { *r = sampleRule }),
		f.UpdateSite(ctx, sampleState.Site, func(s *sitelimit.State) bool { *s = sampleState; return true }),
		f.PutKey(ctx, sampleKey)))
	wantStored(t, f, marketGolden, callsCollection, accountsCollection, budgetsCollection, siteRulesCollection, siteLeasesCollection, keysCollection)
}

func marketFormatOpens(t *testing.T, f *Firestore) {
	loadGolden(t, f, marketGolden)
	ctx, month := t.Context(), account.MonthOf(noon)
	accounts, accountsErr := f.Accounts(ctx)
	budget, budgetErr := f.Budget(ctx, "acme", month)
	rules, rulesErr := f.SiteRules(ctx)
	states, statesErr := f.SitesNoticedAfter(ctx, noon.Add(-time.Second), 9)
	key, keyErr := f.GetKey(ctx, "k")
	sum, sumErr := f.Reserved(ctx, "acme", account.StampOf(month.Start, ""), account.StampOf(month.End(), ""))
	must(t, errors.Join(accountsErr, budgetErr, rulesErr, statesErr, keyErr, sumErr))
	equal(t, accounts, map[string]account.Account{"acme": sampleAccount})
	equal(t, budget, sampleBudget)
	equal(t, rules, fetch.SiteRules{"a.example": sampleRule})
	equal(t, states, []sitelimit.State{sampleState})
	equal(t, key, sampleKey)
	equal(t, sum, 800)
}

func capCountsWhatAnEarlierReleaseBilled(t *testing.T, f *Firestore) {
	ctx, now := t.Context(), time.Now().UTC()
	month, old := account.MonthOf(now), settled("acme", "old", now)
	event := shared.BillingEvent{ID: old.Key(), Type: shared.BillingEventType, Subject: "acme", Time: now}
	event.Data = shared.BillingData{CallID: "old", PriceMicros: 300}
	old.Event, _ = json.Marshal(event)
	for _, call := range []execute.Record{old, stamped("acme", "new", now, 40), stamped("other", "new", now, 9), stamped("acme", "last month", month.Start.Add(-time.Second), 9)} {
		_, err := f.PutCall(ctx, call.Key(), call, 0)
		must(t, err)
	}
	opening, err := f.BilledWithoutStamps(ctx, "acme", month)
	must(t, errors.Join(err, account.PrepareCap(ctx, f, "acme", month, opening)))
	spent, err := account.Spent(ctx, f, "acme", month)
	must(t, err)
	equal(t, spent, 340)
}

// anEarlierVersion is a document whose version 1 counted in thousands.
type anEarlierVersion struct {
	V     int `firestore:"v"`
	Count int `firestore:"count"`
}

func (d *anEarlierVersion) upgrade(int) { d.Count *= 1000 }

func earlierVersionIsUpgraded(t *testing.T, f *Firestore) {
	for version, want := range map[int]int{1: 7000, 2: 7} {
		ref := f.client.Collection("any").Doc(fmt.Sprint(version))
		_, writeErr := ref.Set(t.Context(), anEarlierVersion{version, 7})
		snapshot, readErr := ref.Get(t.Context())
		must(t, errors.Join(writeErr, readErr))
		doc, err := decodeUpTo[anEarlierVersion](snapshot, 2)
		must(t, err)
		equal(t, doc.Count, want)
	}
}

func loadGolden(t *testing.T, f *Firestore, path string) {
	var docs []rawDocument
	data, err := os.ReadFile(path)
	must(t, errors.Join(err, json.Unmarshal(data, &docs)))
	for _, doc := range docs {
		rest(t, f, http.MethodPatch, doc.Name, fmt.Appendf(nil, `{"fields":%s}`, doc.Fields))
	}
}
