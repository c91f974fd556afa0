package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"cloud.google.com/go/firestore"

	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/sitelimit"
)

type siteRulesDocument struct {
	V     int             `firestore:"v"`
	Rules []siteRuleEntry `firestore:"rules"`
}

type siteRuleEntry struct {
	Domain  string  `firestore:"domain"`
	Blocked bool    `firestore:"blocked,omitempty"`
	Rate    float64 `firestore:"rate,omitempty"`
}

type siteLeaseDocument struct {
	V           int       `firestore:"v"`
	Site        string    `firestore:"site"`
	Next        time.Time `firestore:"next,omitempty"`
	PausedUntil time.Time `firestore:"paused_until,omitempty"`
	NoticedAt   time.Time `firestore:"noticed_at"`
	Expires     time.Time `firestore:"expires"`
}

func (f *Firestore) siteRulesRef() *firestore.DocumentRef {
	return f.client.Collection(siteRulesCollection).Doc("all")
}

// SiteRules implements fetch.Fleet.
func (f *Firestore) SiteRules(ctx context.Context) (fetch.SiteRules, error) {
	doc, _, err := get[siteRulesDocument](ctx, f.siteRulesRef())
	rules := fetch.SiteRules{}
	for _, entry := range doc.Rules {
		rules[entry.Domain] = fetch.SiteRule(entry)
	}
	return rules, err
}

// UpdateSiteRule changes one domain's rule, and drops it if it then says nothing. change may be called more than once.
func (f *Firestore) UpdateSiteRule(ctx context.Context, domain string, change func(*fetch.SiteRule)) error {
	full := false
	err := modify(ctx, f.siteRulesRef(), func(doc *siteRulesDocument) bool {
		rule := fetch.SiteRule{Domain: domain}
		at := slices.IndexFunc(doc.Rules, func(entry siteRuleEntry) bool { return entry.Domain == domain })
		if at >= 0 {
			rule = fetch.SiteRule(doc.Rules[at])
			doc.Rules = slices.Delete(doc.Rules, at, at+1)
		}
		if change(&rule); rule.Blocked || rule.Rate > 0 {
			doc.Rules = append(doc.Rules, siteRuleEntry(rule))
		}
		doc.V, full = siteRulesVersion, len(doc.Rules) > fetch.MaxSiteRules
		return !full
	})
	if full {
		return fmt.Errorf("only %d domains can have a rule", fetch.MaxSiteRules)
	}
	return err
}

func (doc siteLeaseDocument) state() sitelimit.State {
	return sitelimit.State{
		Site:        doc.Site,
		Next:        doc.Next,
		PausedUntil: doc.PausedUntil,
		NoticedAt:   doc.NoticedAt,
		Expires:     doc.Expires,
	}
}

// UpdateSite implements sitelimit.Store.
func (f *Firestore) UpdateSite(ctx context.Context, site string, change func(*sitelimit.State) bool) error {
	return modify(ctx, f.client.Collection(siteLeasesCollection).Doc(hash(site)), func(doc *siteLeaseDocument) bool {
		s := doc.state()
		changed := change(&s)
		*doc = siteLeaseDocument{siteLeasesVersion, s.Site, s.Next, s.PausedUntil, s.NoticedAt, s.Expires}
		return changed
	})
}

// SitesNoticedAfter implements sitelimit.Store.
func (f *Firestore) SitesNoticedAfter(
	ctx context.Context, after time.Time, limit int,
) (states []sitelimit.State, _ error) {
	query := f.client.Collection(siteLeasesCollection).
		Where(noticedField, ">", after).
		OrderBy(noticedField, firestore.Asc)
	docs, err := list[siteLeaseDocument](ctx, query.Limit(limit))
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		states = append(states, doc.state())
	}
	return states, nil
}
