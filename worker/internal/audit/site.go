package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/askvalet/valet/worker/internal/tool"
)

// MaxSiteCalls is how many records the totals of a site look at.
const MaxSiteCalls = 200_000

// Load is what one account asked of a site in one minute.
type Load struct {
	Minute  time.Time `json:"minute"`
	Account string    `json:"account"`
	// Requests were sent, and Refused were stopped by robots.txt or by a limit.
	Requests int `json:"requests"`
	Refused  int `json:"refused"`
}

// SiteLoad totals the page requests to the host of q.URL. complete is false if it had more than MaxSiteCalls calls.
func SiteLoad(ctx context.Context, store Store, q Query) (loads []Load, complete bool, err error) {
	u, err := q.parse()
	if err != nil {
		return nil, false, err
	}
	host, _ := split(u.String())
	records, err := store.CallsByMark(ctx, q.marks(host, robotsPath), MaxSiteCalls)
	if err != nil {
		return nil, false, err
	}
	totals := map[Load]Load{} // by minute and account
	for _, r := range records {
		for _, hop := range r.Hops {
			if hopHost, _ := split(hop.URL); hopHost != host || !q.fits(hop) {
				continue
			}
			key := Load{Minute: hop.At.UTC().Truncate(time.Minute), Account: r.Account}
			load := cmp.Or(totals[key], key)
			if hop.Verdict == tool.Allowed || hop.Verdict == tool.NotChecked {
				load.Requests++
			} else {
				load.Refused++
			}
			totals[key] = load
		}
	}
	return slices.SortedFunc(maps.Values(totals), func(a, b Load) int {
		return cmp.Or(a.Minute.Compare(b.Minute), cmp.Compare(a.Account, b.Account))
	}), len(records) < MaxSiteCalls, nil
}
