package fetch

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/askvalet/valet/worker/internal/egress"
)

// MaxCallDomains is the length of the longest domain list in a call.
const MaxCallDomains = 100

// Domains is a set of domains, each with its subdomains.
type Domains map[string]struct{}

// ParseDomains reads domains as people write them: in any case or script, with
// "*." in front, or as a site's URL.
func ParseDomains(list []string) (Domains, error) {
	if len(list) == 0 {
		return nil, nil
	}
	domains := make(Domains, len(list))
	for _, written := range list {
		u, err := parseDomain(written)
		if err != nil || u.RequestURI() != "/" {
			return nil, notDomain(written)
		}
		domains[hostname(u)] = struct{}{}
	}
	return domains, nil
}

func parseDomain(written string) (*url.URL, error) {
	u, err := egress.ParseURL(strings.TrimLeft(strings.Replace(strings.TrimSpace(written), "://*.", "://", 1), "*."))
	if err != nil || strings.ContainsAny(u.Host, "*,") {
		return nil, notDomain(written)
	}
	return u, nil
}

func notDomain(written string) error {
	return fmt.Errorf("%.100q is not a domain such as example.com", written)
}

// Has reports whether u's host is in the set, or under a domain that is.
func (d Domains) Has(u *url.URL) bool {
	for host, more := hostname(u), len(d) > 0; more; _, host, more = strings.Cut(host, ".") {
		if _, ok := d[host]; ok {
			return true
		}
	}
	return false
}

func hostname(u *url.URL) string { return strings.TrimRight(u.Hostname(), ".") }
