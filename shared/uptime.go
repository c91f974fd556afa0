package shared

import (
	"fmt"
	"strings"
	"time"
)

// UptimeArgs are the arguments of uptime.
type UptimeArgs struct {
	URL            string   `json:"url" jsonschema:"The URL to probe."`
	TimeoutS       float64  `json:"timeout_s,omitzero" jsonschema:"Seconds after which a silent site counts as down: 30 by default, from 1 to 60."`
	AllowedDomains []string `json:"allowed_domains,omitzero" jsonschema:"Probe only these domains and their subdomains."`
	BlockedDomains []string `json:"blocked_domains,omitzero" jsonschema:"Never probe these domains or their subdomains."`
}

// Tool returns "uptime".
func (UptimeArgs) Tool() string   { return "uptime" }
func (UptimeArgs) output() *Probe { return nil }

// Probe is the output of uptime.
type Probe struct {
	URL         string       `json:"url" jsonschema:"The URL probed, in the form that was sent."`
	Up          bool         `json:"up" jsonschema:"Whether the site answered with a status below 400, whatever its certificate."`
	Status      int          `json:"status,omitzero" jsonschema:"The HTTP status, if an answer came."`
	FailedPhase string       `json:"failed_phase,omitzero" jsonschema:"Where a site that is down failed. response: no HTTP answer came. status: it was 400 or more." enum:"dns,connect,tls,response,status"`
	Reason      string       `json:"reason,omitzero" jsonschema:"What went wrong in that phase."`
	RedirectTo  string       `json:"redirect_to,omitzero" jsonschema:"Where a redirect points. It is not followed."`
	Address     string       `json:"address,omitzero" jsonschema:"The IP address and port that took the connection."`
	Protocol    string       `json:"protocol,omitzero" jsonschema:"The HTTP version of the answer, such as HTTP/2.0."`
	TLSVersion  string       `json:"tls_version,omitzero" jsonschema:"The TLS version, such as TLS 1.3."`
	TimingsMS   Timings      `json:"timings_ms" jsonschema:"Milliseconds spent in each phase. A phase that did not take place is 0."`
	Certificate *Certificate `json:"certificate,omitzero" jsonschema:"For https, the certificate that the site showed."`
	CheckedAt   time.Time    `json:"checked_at" jsonschema:"When the probe began."`
}

// Timings are the phases of a probe, in milliseconds.
type Timings struct {
	DNS      float64 `json:"dns" jsonschema:"Looking up the name."`
	Connect  float64 `json:"connect" jsonschema:"Opening the TCP connection."`
	TLS      float64 `json:"tls" jsonschema:"The TLS handshake."`
	Response float64 `json:"response" jsonschema:"From sending the request to the end of the answer's headers."`
	Total    float64 `json:"total" jsonschema:"All phases together."`
}

// Certificate is a site's TLS certificate, and what is wrong with it.
type Certificate struct {
	Valid         bool      `json:"valid" jsonschema:"Whether it is trusted, in date and for this host. One that is only expiring soon is valid."`
	Problem       string    `json:"problem,omitzero" jsonschema:"The first of its problems. expiring_soon means within 14 days." enum:"expired,not_yet_valid,wrong_host,self_signed,untrusted,expiring_soon"`
	Problems      []string  `json:"problems,omitzero" jsonschema:"Every problem that it has."`
	Subject       string    `json:"subject" jsonschema:"Whom it was issued to."`
	Issuer        string    `json:"issuer" jsonschema:"Who issued it."`
	Names         []string  `json:"names" jsonschema:"The host names and addresses that it covers, up to 100."`
	NotBefore     time.Time `json:"not_before" jsonschema:"When it becomes valid."`
	NotAfter      time.Time `json:"not_after" jsonschema:"When it expires."`
	ChainNotAfter time.Time `json:"chain_not_after" jsonschema:"When the first certificate of its chain expires, itself included."`
	DaysLeft      int       `json:"days_left" jsonschema:"Whole days until chain_not_after. Negative once that has passed."`
}

// The phases in which a probe can fail.
const (
	PhaseDNS      = "dns"
	PhaseConnect  = "connect"
	PhaseTLS      = "tls"
	PhaseResponse = "response"
	PhaseStatus   = "status"
)

// The problems of a certificate, in the order in which they are listed.
const (
	CertExpired      = "expired"
	CertNotYetValid  = "not_yet_valid"
	CertWrongHost    = "wrong_host"
	CertSelfSigned   = "self_signed"
	CertUntrusted    = "untrusted"
	CertExpiringSoon = "expiring_soon"
)

// String returns the verdict and what was measured.
func (p Probe) String() string {
	var out lines
	if p.Up {
		out.add("%s is up (%d)", p.URL, p.Status)
	} else {
		out.add("%s is down (%s: %s)", p.URL, p.FailedPhase, p.Reason)
	}
	out.field("redirects to", p.RedirectTo)
	out.field("address", p.Address)
	out.field("protocol", strings.TrimSpace(p.Protocol+" "+p.TLSVersion))
	t := p.TimingsMS
	out.field(
		"time",
		fmt.Sprintf(
			"%.1f ms (dns %.1f, connect %.1f, tls %.1f, response %.1f)", t.Total, t.DNS, t.Connect, t.TLS, t.Response,
		),
	)
	if c := p.Certificate; c != nil {
		verdict := c.Problems
		if c.Valid {
			verdict = append([]string{"valid"}, verdict...)
		}
		out.field("certificate", strings.Join(verdict, ", "))
		out.field("dates", fmt.Sprintf("%s to %s, %d days left", day(c.NotBefore), day(c.ChainNotAfter), c.DaysLeft))
		out.field("subject", c.Subject)
		out.field("issuer", c.Issuer)
		out.field("names", strings.Join(c.Names, ", "))
	}
	return out.String()
}
