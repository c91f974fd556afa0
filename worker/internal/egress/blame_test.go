package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"strings"
	"testing"
	"time"
)

func TestOurOwnStallIsNotBlamedOnTheSite(t *testing.T) {
	for _, c := range []struct {
		err          error
		lost         time.Duration
		own, unclear bool
	}{
		{context.DeadlineExceeded, 0, false, false},
		{context.DeadlineExceeded, 2 * time.Second, false, true},
		{context.DeadlineExceeded, 6 * time.Second, true, false},
		{io.EOF, 6 * time.Second, false, true},
		{tls.RecordHeaderError{}, 6 * time.Second, false, false},
	} {
		if got := blameStall(c.err, c.lost, 10*time.Second); (CauseOf(got) == OwnFault) != c.own || IsUnclear(got) != c.unclear {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAMissingIntermediateCertificateIsNamed(t *testing.T) {
	leaf := &x509.Certificate{RawSubject: []byte("site"), RawIssuer: []byte("issuer"), Issuer: pkix.Name{CommonName: "Orchard CA 2"}}
	err := &tls.CertificateVerificationError{UnverifiedCertificates: []*x509.Certificate{leaf}, Err: x509.UnknownAuthorityError{}}
	if got := Describe(err); !strings.Contains(got, `intermediate certificate of its issuer, "Orchard CA 2"`) {
		t.Errorf("got %q", got)
	}
}
