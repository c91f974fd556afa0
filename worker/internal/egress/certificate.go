package egress

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
)

// missingIntermediate reports whether a handshake failed because the site sent
// its own certificate alone, and names the issuer whose certificate is lacking.
// Public authorities never sign a site's certificate with their root.
func missingIntermediate(err error) (issuer string, ok bool) {
	failure, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok || !is[x509.UnknownAuthorityError](err) || len(failure.UnverifiedCertificates) != 1 {
		return "", false
	}
	leaf := failure.UnverifiedCertificates[0]
	selfSigned := bytes.Equal(leaf.RawSubject, leaf.RawIssuer)
	return cmp.Or(leaf.Issuer.CommonName, leaf.Issuer.String()), !selfSigned
}
