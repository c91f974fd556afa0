package uptime

import (
	"bytes"
	"crypto/x509"
	"math"
	"slices"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

const (
	soon     = 14 * 24 * time.Hour
	maxNames = 100
)

// inspect judges the certificates that a site sent. Dates, name and trust are
// judged apart, so that one problem does not hide another.
func inspect(sent []*x509.Certificate, host string, roots *x509.CertPool, now time.Time) *shared.Certificate {
	leaf := sent[0]
	chain, trusted := trustedChain(sent, roots, now)
	from, until := validity(chain)
	out := &shared.Certificate{
		Subject:       sanitize.Line(leaf.Subject.String(), maxText),
		Issuer:        sanitize.Line(leaf.Issuer.String(), maxText),
		Names:         names(leaf),
		NotBefore:     leaf.NotBefore,
		NotAfter:      leaf.NotAfter,
		ChainNotAfter: until,
		// A Duration would not hold the year 9999, which stands for "never".
		DaysLeft: int(math.Floor(float64(until.Unix()-now.Unix()) / (24 * 60 * 60))),
	}
	note := func(problem string, found bool) {
		if found {
			out.Problems = append(out.Problems, problem)
		}
	}
	selfSigned := bytes.Equal(leaf.RawSubject, leaf.RawIssuer) &&
		leaf.CheckSignature(leaf.SignatureAlgorithm, leaf.RawTBSCertificate, leaf.Signature) == nil
	note(shared.CertExpired, now.After(until))
	note(shared.CertNotYetValid, now.Before(from))
	note(shared.CertWrongHost, leaf.VerifyHostname(host) != nil)
	note(shared.CertSelfSigned, !trusted && selfSigned)
	note(shared.CertUntrusted, !trusted && !selfSigned)
	out.Valid = len(out.Problems) == 0
	note(shared.CertExpiringSoon, !now.After(until) && until.Sub(now) < soon)
	if len(out.Problems) > 0 {
		out.Problem = out.Problems[0]
	}
	return out
}

// trustedChain returns the longest-lived chain to a root: today's, or else one
// that held or will hold while the certificates are in date. Without one it
// returns what was sent.
func trustedChain(
	sent []*x509.Certificate, roots *x509.CertPool, now time.Time,
) (chain []*x509.Certificate, trusted bool) {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	from, until := validity(sent)
	for _, options.CurrentTime = range []time.Time{now, until, from} {
		if chains, err := sent[0].Verify(options); err == nil {
			return slices.MaxFunc(chains, func(a, b []*x509.Certificate) int {
				_, aUntil := validity(a)
				_, bUntil := validity(b)
				return aUntil.Compare(bUntil)
			}), true
		}
	}
	return sent, false
}

// validity returns the time in which every certificate of a chain is in date.
func validity(chain []*x509.Certificate) (from, until time.Time) {
	from = slices.MaxFunc(chain, func(a, b *x509.Certificate) int { return a.NotBefore.Compare(b.NotBefore) }).NotBefore
	until = slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
	return from, until
}

func names(leaf *x509.Certificate) []string {
	list := []string{}
	for _, name := range leaf.DNSNames {
		list = append(list, sanitize.Line(name, maxText))
	}
	for _, address := range leaf.IPAddresses {
		list = append(list, address.String())
	}
	return list[:min(len(list), maxNames)]
}
