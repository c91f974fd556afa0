package uptime

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/fetch"
	pt "github.com/askvalet/valet/worker/internal/provider/providertest"
	"github.com/askvalet/valet/worker/internal/testkit"
)

type issued struct {
	*x509.Certificate
	key ed25519.PrivateKey
}

// issue makes a certificate that holds from one day to another, counted from an
// hour ahead. A name with a space is an authority's. With no parent it signs itself.
func issue(t *testing.T, name string, from, until int, parent *issued) *issued {
	day := func(n int) time.Time { return time.Now().UTC().Add(time.Hour).AddDate(0, 0, n) }
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: day(from), NotAfter: day(until), BasicConstraintsValid: true}
	if ip := net.ParseIP(name); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else if template.IsCA = strings.Contains(name, " "); !template.IsCA {
		template.DNSNames = []string{name}
	}
	public, key, _ := ed25519.GenerateKey(nil)
	if parent == nil {
		parent = &issued{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Certificate, public, parent.key)
	if err == nil {
		template, err = x509.ParseCertificate(der)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &issued{template, key}
}

func serveTLS(t *testing.T, config *tls.Config, chain ...*issued) string {
	config.Certificates = []tls.Certificate{{PrivateKey: chain[0].key}}
	for _, c := range chain {
		config.Certificates[0].Certificate = append(config.Certificates[0].Certificate, c.Raw)
	}
	server := httptest.NewUnstartedServer(testkit.Status(http.StatusNoContent))
	server.TLS, server.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

func TestEachBadCertificateIsReportedWithItsDatesAndTheProbeGoesOn(t *testing.T) {
	const host = "127.0.0.1"
	root, stranger := issue(t, "Test Root", -900, 900, nil), issue(t, "Other Root", -900, 900, nil)
	middle, ending, ended := issue(t, "Test Middle", -800, 800, root), issue(t, "Ending Middle", -800, 5, root), issue(t, "Ended Middle", -800, -3, root)
	roots := x509.NewCertPool()
	roots.AddCert(root.Certificate)
	for name, c := range map[string]struct {
		chain    []*issued
		valid    bool
		problems string
		daysLeft int
	}{
		"good":                    {[]*issued{issue(t, host, -1, 60, middle), middle}, true, "", 60},
		"with a needless old one": {[]*issued{issue(t, host, -1, 60, middle), middle, ended}, true, "", 60},
		"fourteen days left":      {[]*issued{issue(t, host, -1, 14, root)}, true, "", 14},
		"expiring soon":           {[]*issued{issue(t, host, -1, 13, root)}, true, "expiring_soon", 13},
		"chain expiring soon":     {[]*issued{issue(t, host, -1, 60, ending), ending}, true, "expiring_soon", 5},
		"expired":                 {[]*issued{issue(t, host, -90, -1, middle), middle}, false, "expired", -1},
		"chain expired":           {[]*issued{issue(t, host, -30, 60, ended), ended}, false, "expired", -3},
		"not yet valid":           {[]*issued{issue(t, host, 2, 60, root)}, false, "not_yet_valid", 60},
		"for another name":        {[]*issued{issue(t, "other.example", -1, 60, root)}, false, "wrong_host", 60},
		"self-signed":             {[]*issued{issue(t, host, -1, 60, nil)}, false, "self_signed", 60},
		"unknown authority":       {[]*issued{issue(t, host, -1, 60, stranger), stranger}, false, "untrusted", 60},
		"missing intermediate":    {[]*issued{issue(t, host, -1, 60, middle)}, false, "untrusted", 60},
		"never expires":           {[]*issued{issue(t, host, -1, 2_000_000, nil)}, false, "self_signed", 2_000_000},
		"everything":              {[]*issued{issue(t, "other.example", -90, -9, nil)}, false, "expired wrong_host self_signed", -9},
	} {
		t.Run(name, func(t *testing.T) {
			got := pt.OK[shared.Probe](t, uptime(fetch.Rules{}, roots), at(serveTLS(t, &tls.Config{}, c.chain...)))
			leaf := c.chain[0]
			want := &shared.Certificate{
				Valid: c.valid, DaysLeft: c.daysLeft, Subject: "CN=" + leaf.Subject.CommonName, Issuer: "CN=" + leaf.Issuer.CommonName,
				Names: []string{leaf.Subject.CommonName}, NotBefore: leaf.NotBefore, NotAfter: leaf.NotAfter, ChainNotAfter: leaf.NotAfter,
			}
			if strings.HasPrefix(name, "chain") {
				want.ChainNotAfter = c.chain[1].NotAfter
			}
			if c.problems != "" {
				want.Problems = strings.Fields(c.problems)
				want.Problem = want.Problems[0]
			}
			pt.Equal(t, got.Certificate, want)
			pt.Equal(t, []any{got.Up, got.Status}, []any{true, http.StatusNoContent})
		})
	}
}

func TestCertificateIsReportedAsPlainTextEvenIfTheHandshakeThenFails(t *testing.T) {
	url := serveTLS(t, &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}, issue(t, "Loud\x1b[2J\nName Inc", -1, 60, nil))
	got := check(t, at(url))
	pt.Equal(t, []any{got.Up, got.FailedPhase, got.Certificate.Subject}, []any{false, "tls", "CN=Loud[2J Name Inc"})
	if text := got.String(); !strings.Contains(text, "is down (tls: ") || !strings.Contains(text, "wrong_host, self_signed") {
		t.Errorf("a person reads:\n%s", text)
	}
}

func TestNoOtherCodeSkipsCertificateChecks(t *testing.T) {
	project := os.DirFS(testkit.Root(t))
	var lenient []string
	err := fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(project, path)
		if strings.Contains(string(source), "InsecureSkipVerify") {
			lenient = append(lenient, path)
		}
		return err
	})
	pt.Equal(t, err, nil)
	pt.Equal(t, lenient, []string{"worker/internal/tools/uptime/probe.go"})
}
