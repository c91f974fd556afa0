package provider

import (
	"net/url"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// Limits on a provider's text, in characters.
const (
	maxText  = 1000
	maxQuote = 300
	// minSecret spares results from a password that is also a common word.
	// Error messages are not spared.
	minSecret = 8
)

// Text makes a provider's string fit for a result: one line of visible
// characters, of bounded length, without any key.
func (c *Client) Text(s string) string { return sanitize.Line(c.redact(s, minSecret), maxText) }

func (c *Client) quote(s string) string { return sanitize.Line(c.redact(s, 1), maxQuote) }

// redact runs before any cut, which could leave half of a key.
func (c *Client) redact(s string, minLength int) string {
	s = sanitize.Text(s)
	for _, secret := range c.secrets {
		if len(secret) >= minLength {
			s = strings.ReplaceAll(s, secret, "REDACTED")
		}
	}
	return s
}

// Link returns a provider's string if it is an http or https URL, and else "".
func (c *Client) Link(s string) string {
	s = c.redact(s, minSecret)
	u, err := egress.Resolve(nil, s)
	if err != nil {
		return ""
	}
	if parsed, err := url.Parse(s); err == nil {
		u.Fragment, u.RawFragment = parsed.Fragment, parsed.RawFragment
	}
	return u.String()
}

// Now returns the source of data that a provider has just given.
func Now(provider, attribution string) shared.Provenance {
	return shared.Provenance{Provider: provider, Attribution: attribution, AsOf: time.Now().UTC().Truncate(time.Second)}
}
