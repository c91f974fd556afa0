package fetch

import (
	"net/url"
	"testing"
)

func TestADomainCoversItsSubdomainsHoweverItIsWritten(t *testing.T) {
	for _, written := range []string{"bücher.example", " BÜCHER.example. ", "*.bücher.example", ".xn--bcher-kva.example", "https://*.bücher.example:8443/"} {
		domains, err := ParseDomains([]string{written})
		for host, want := range map[string]bool{
			"xn--bcher-kva.example": true, "a.b.xn--bcher-kva.example.:81": true,
			"axn--bcher-kva.example": false, "xn--bcher-kva.example.org": false, "example": false,
		} {
			if err != nil || domains.Has(at(host)) != want {
				t.Errorf("%q on %s: want %v (error: %v)", written, host, want, err)
			}
		}
	}
}

func TestWhatIsNoDomainIsRefused(t *testing.T) {
	for _, written := range []string{"", "*", "example.com/blog", "a.example,b.example", "a.example b.example", "a*.example", "me@example.com"} {
		if domains, err := ParseDomains([]string{written}); err == nil {
			t.Errorf("%q gave %v", written, domains)
		}
	}
}

func at(host string) *url.URL { return &url.URL{Scheme: "https", Host: host, Path: "/"} }

func TestASiteRuleCoversSubdomainsAndTheNearestRateCounts(t *testing.T) {
	rules := SiteRules{"a.example": {Rate: 2}, "x.a.example": {Rate: 5}, "b.example": {Blocked: true}, "x.b.example": {Rate: 1}}
	for host, want := range map[string]SiteRule{
		"a.example.": {Rate: 2}, "y.a.example:8080": {Rate: 2}, "y.x.a.example": {Rate: 5},
		"x.b.example": {Blocked: true, Rate: 1}, "nota.example": {},
	} {
		if got := rules.For(at(host)); got != want {
			t.Errorf("%s has %+v, want %+v", host, got, want)
		}
	}
}
