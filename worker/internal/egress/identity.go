// Package egress is the only way out to a site: who we say we are, which
// addresses we may reach, and one request at a time.
package egress

import (
	"net/http"
	"net/url"
	"strings"
)

// Identity is a family of fetchers as site owners know it.
type Identity struct {
	Family     string
	Version    string
	ContactURL string
	Email      string
	// Sign adds a fresh Web Bot Auth signature for a request to u. It is nil
	// when no key is set.
	Sign func(u *url.URL, header http.Header)
}

// Agent is one tool of an identity.
type Agent struct {
	Identity
	// Token is the product token that robots.txt names, such as Valet-Scrape.
	Token     string
	UserAgent string
}

// Agent returns the agent of a tool. The token spells the tool's name in camel case, so package_lookup goes by
// Valet-PackageLookup.
func (i Identity) Agent(tool string) Agent {
	token := i.Family + "-"
	for _, word := range strings.FieldsFunc(tool, func(r rune) bool { return r == '_' }) {
		token += strings.ToUpper(word[:1]) + word[1:]
	}
	return Agent{Identity: i, Token: token, UserAgent: token + "/" + i.Version + " (+" + i.ContactURL + ")"}
}

// Header returns the headers that name the agent in one request to u.
func (a Agent) Header(u *url.URL) http.Header {
	header := http.Header{"User-Agent": {a.UserAgent}}
	if a.Sign != nil {
		a.Sign(u, header)
	}
	return header
}
