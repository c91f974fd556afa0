package worker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/askvalet/valet/worker/internal/fetch"
)

// SiteRule is what the operator has set for a domain and its subdomains.
type SiteRule = fetch.SiteRule

// ParseDomain returns the domain that someone typed, alone or in any URL.
func ParseDomain(typed string) (string, error) { return fetch.DomainOf(typed) }

// CheckSiteRate says why a domain cannot have this rate. 0 stands for the usual one.
func CheckSiteRate(rate float64) error {
	if rate == 0 || rate >= 0.01 && rate <= 1e6 {
		return nil
	}
	return fmt.Errorf("the rate is %v; it must be from 0.01 to 1000000 requests a second", rate)
}

// BlockSite blocks or unblocks a domain and its subdomains. Every worker goes by that within 30 s.
func (b *Books) BlockSite(ctx context.Context, domain string, blocked bool) error {
	return b.changeSite(ctx, domain, func(rule *SiteRule) { rule.Blocked = blocked })
}

// SetSiteRate sets the fleet's page requests a second to each site of a domain. 0 restores the usual rate.
func (b *Books) SetSiteRate(ctx context.Context, domain string, rate float64) error {
	if err := CheckSiteRate(rate); err != nil {
		return err
	}
	return b.changeSite(ctx, domain, func(rule *SiteRule) { rule.Rate = rate })
}

func (b *Books) changeSite(ctx context.Context, typed string, change func(*SiteRule)) error {
	domain, err := ParseDomain(typed)
	if err != nil {
		return err
	}
	return b.cloud.store.UpdateSiteRule(ctx, domain, change)
}

// SiteRules lists the rules, in order of domain.
func (b *Books) SiteRules(ctx context.Context) ([]SiteRule, error) {
	rules, err := b.cloud.store.SiteRules(ctx)
	return slices.SortedFunc(
		maps.Values(rules), func(a, b SiteRule) int { return cmp.Compare(a.Domain, b.Domain) },
	), err
}
