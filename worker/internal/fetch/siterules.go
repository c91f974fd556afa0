package fetch

import (
	"cmp"
	"net/url"
	"strings"
)

// MaxSiteRules is how many domains can have a rule, so that the rules fit in one document.
const MaxSiteRules = 3000

// SiteRule is what the operator has set for a domain and its subdomains, while workers run.
type SiteRule struct {
	Domain  string `json:"domain"`
	Blocked bool   `json:"blocked"`
	// Rate is the fleet's page requests a second to each site of the domain, or 0 for the usual rate.
	Rate float64 `json:"rate,omitzero"`
}

// SiteRules holds the rules by domain.
type SiteRules map[string]SiteRule

// For returns the rule that holds for a URL. Any block above it counts, and the nearest rate.
func (rules SiteRules) For(u *url.URL) (rule SiteRule) {
	for host, more := hostname(u), len(rules) > 0; more; _, host, more = strings.Cut(host, ".") {
		rule.Blocked = rule.Blocked || rules[host].Blocked
		rule.Rate = cmp.Or(rule.Rate, rules[host].Rate)
	}
	return rule
}

// DomainOf returns the domain that someone typed, alone or in any URL.
func DomainOf(typed string) (string, error) {
	u, err := parseDomain(typed)
	if err != nil {
		return "", err
	}
	return hostname(u), nil
}
