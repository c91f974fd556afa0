// Package provider is the one client under the tools that ask a data provider.
// A client reaches its own provider's host and no other, caps what it reads,
// keeps the provider's rate limit, and keeps keys out of everything it returns.
package provider

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/tool"
)

// The range of a rate setting, in requests a second.
const (
	minRate = 0.1
	maxRate = 1000
)

// Config is the operator's choice of providers. A URL may be on a private
// address, and may hold user:password@ for basic authentication. A rate is in
// requests a second across all workers, and 0 lifts it.
type Config struct {
	// BraveKey turns on search through Brave. It wins over SearXNGURL.
	BraveKey string `env:"VALET_BRAVE_KEY"`
	// BraveURL replaces https://api.search.brave.com.
	BraveURL string `env:"VALET_BRAVE_URL"`
	// BraveRate is what the Brave plan allows.
	BraveRate float64 `env:"VALET_BRAVE_RATE" envDefault:"50"`
	// SearXNGURL turns on search through the operator's own SearXNG.
	SearXNGURL string `env:"VALET_SEARXNG_URL"`

	// FinnhubKey turns on finance.
	FinnhubKey string `env:"VALET_FINNHUB_KEY"`
	// FinnhubURL replaces https://finnhub.io.
	FinnhubURL string `env:"VALET_FINNHUB_URL"`
	// FinnhubRate is what the Finnhub plan allows. The default suits the smallest.
	FinnhubRate float64 `env:"VALET_FINNHUB_RATE" envDefault:"1"`

	// NominatimURL turns on geocode. It has no default, because the public
	// server's policy forbids resale.
	NominatimURL string `env:"VALET_NOMINATIM_URL"`
	// NominatimRate is what that server allows.
	NominatimRate float64 `env:"VALET_NOMINATIM_RATE" envDefault:"1"`

	// NPMURL is the npm registry. It wins over NPMConfigRegistry.
	NPMURL string `env:"VALET_NPM_URL"`
	// NPMConfigRegistry is npm's own setting. With neither, the public registry is asked.
	NPMConfigRegistry string `env:"npm_config_registry"`
	// GoProxyURL is the Go module proxy. It wins over GoProxyList.
	GoProxyURL string `env:"VALET_GOPROXY_URL"`
	// GoProxyList is the go command's own setting, of which the first entry is
	// used. With neither, the public proxy is asked.
	GoProxyList string `env:"GOPROXY"`
	// PyPIURL replaces https://pypi.org.
	PyPIURL string `env:"VALET_PYPI_URL"`
	// CratesURL replaces https://crates.io.
	CratesURL string `env:"VALET_CRATES_URL"`

	// ECBURL replaces https://www.ecb.europa.eu/stats/eurofxref, the folder of the rate files.
	ECBURL string `env:"VALET_ECB_URL"`
}

// Env is what a provider's tool needs of its worker.
type Env struct {
	Config   Config
	Identity egress.Identity
	// Tickets shares rate limits among workers. Without it they hold for this process.
	Tickets tool.Tickets
}

// Validate names each setting that cannot be used, and never quotes a key or a
// URL. npm's and Go's own settings are not judged here: a GOPROXY of "off" is no
// reason for a worker not to start.
func (c Config) Validate() error {
	return errors.Join(
		checkKey("VALET_BRAVE_KEY", c.BraveKey),
		checkURL("VALET_BRAVE_URL", c.BraveURL),
		checkRate("VALET_BRAVE_RATE", c.BraveRate),
		checkURL("VALET_SEARXNG_URL", c.SearXNGURL),
		checkKey("VALET_FINNHUB_KEY", c.FinnhubKey),
		checkURL("VALET_FINNHUB_URL", c.FinnhubURL),
		checkRate("VALET_FINNHUB_RATE", c.FinnhubRate),
		checkURL("VALET_NOMINATIM_URL", c.NominatimURL),
		checkRate("VALET_NOMINATIM_RATE", c.NominatimRate),
		checkURL("VALET_NPM_URL", c.NPMURL),
		checkURL("VALET_GOPROXY_URL", c.GoProxyURL),
		checkURL("VALET_PYPI_URL", c.PyPIURL),
		checkURL("VALET_CRATES_URL", c.CratesURL),
		checkURL("VALET_ECB_URL", c.ECBURL),
	)
}

// IsSet reports whether a setting holds more than white space.
func IsSet(setting string) bool { return trim(setting) != "" }

// trim drops what an editor or echo leaves around a value.
func trim(setting string) string {
	return strings.TrimFunc(setting, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

func checkKey(name, key string) error {
	if strings.ContainsFunc(trim(key), func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf(
			"%s has a space, a line break or a character outside ASCII in it; it must be the key alone", name,
		)
	}
	return nil
}

func checkRate(name string, rate float64) error {
	if rate == 0 || rate >= minRate && rate <= maxRate {
		return nil
	}
	return fmt.Errorf(
		"%s is %v; it must be from %v to %v requests a second, or 0 for no limit", name, rate, minRate, maxRate,
	)
}

func checkURL(name, value string) error {
	if !IsSet(value) {
		return nil
	}
	_, err := parseBase(name, value)
	return err
}

func parseBase(name, value string) (*url.URL, error) {
	u, err := url.Parse(trim(value))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, fmt.Errorf("%s must be a URL that starts with http:// or https:// and names a host", name)
	case u.RawQuery != "" || u.Fragment != "":
		return nil, fmt.Errorf("%s must be a base URL, with no ? or # part", name)
	}
	return u, nil
}
