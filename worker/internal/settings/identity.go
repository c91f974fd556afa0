package settings

import (
	"errors"
	"net/mail"
	"net/url"
	"strings"

	"github.com/askvalet/valet/worker/internal/botauth"
	"github.com/askvalet/valet/worker/internal/egress"
)

// webFetchVersion is part of a User-Agent that site owners have been given, so no build changes it.
const webFetchVersion = "0.1"

// Identities is how the fetchers name themselves to site owners.
type Identities struct {
	// Family begins the product token of every tool but webfetch, as in Valet-Scrape.
	Family string `env:"VALET_FAMILY" envDefault:"Valet"`
	// ContactURL is the link in their User-Agent, and ContactEmail is on that page.
	ContactURL   string `env:"VALET_CONTACT_URL" envDefault:"https://askvalet.ai/bot"`
	ContactEmail string `env:"VALET_CONTACT_EMAIL" envDefault:"support@askvalet.ai"`

	// The same three for webfetch.
	WebFetchFamily       string `env:"VALET_WEBFETCH_FAMILY" envDefault:"TreadLightlyAI"`
	WebFetchContactURL   string `env:"VALET_WEBFETCH_CONTACT_URL" envDefault:"https://treadlightly.ai/fetcher"`
	WebFetchContactEmail string `env:"VALET_WEBFETCH_CONTACT_EMAIL" envDefault:"hello@treadlightly.ai"`
}

// Build returns the two identities. keys may be nil.
func (i Identities) Build(version string, keys *botauth.Keys) (valet, webFetch egress.Identity) {
	identity := func(family, version, contactURL, email string) egress.Identity {
		return egress.Identity{
			Family:     family,
			Version:    version,
			ContactURL: contactURL,
			Email:      email,
			Sign:       keys.Signer(contactURL),
		}
	}
	return identity(i.Family, version, i.ContactURL, i.ContactEmail),
		identity(i.WebFetchFamily, webFetchVersion, i.WebFetchContactURL, i.WebFetchContactEmail)
}

func (i Identities) check() error {
	return errors.Join(
		checkIdentity("VALET_", i.Family, i.ContactURL, i.ContactEmail),
		checkIdentity("VALET_WEBFETCH_", i.WebFetchFamily, i.WebFetchContactURL, i.WebFetchContactEmail),
	)
}

func checkIdentity(prefix, family, contactURL, email string) error {
	u, urlErr := url.Parse(contactURL)
	inHeader := !strings.ContainsFunc(
		contactURL, func(r rune) bool { return r <= ' ' || r > '~' || r == '(' || r == ')' },
	)
	address, mailErr := mail.ParseAddress(email)
	return errors.Join(
		// RFC 9309 section 2.2.1: robots.txt can name no other token.
		require(
			strings.Trim(strings.ToLower(family), "abcdefghijklmnopqrstuvwxyz-_") == "",
			prefix+"FAMILY",
			family,
			"letters, - and _ only",
		),
		require(
			urlErr == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && inHeader,
			prefix+"CONTACT_URL",
			contactURL,
			"an http or https URL in ASCII, with no spaces or brackets",
		),
		require(
			mailErr == nil && address.Address == email,
			prefix+"CONTACT_EMAIL",
			email,
			"an address such as bots@example.com",
		),
	)
}
