package egress_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/http2"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/testkit"
)

// getter returns a function that gets a URL, and returns the response's protocol and body.
func getter(t *testing.T, trusted ...*x509.Certificate) func(string) (string, error) {
	roots := x509.NewCertPool()
	for _, certificate := range trusted {
		roots.AddCert(certificate)
	}
	client := egress.NewClient(testkit.Guard(), roots)
	t.Cleanup(client.Close)
	return func(address string) (string, error) {
		u, err := url.Parse(address)
		if err != nil {
			return "", err
		}
		resp, err := client.Get(t.Context(), testkit.Identity().Agent("scrape"), u, "*/*")
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		return resp.Proto + " " + string(body), err
	}
}

// This is the package's first request, because net/http reads the variables only once.
func TestProxyVariablesAreIgnored(t *testing.T) {
	site, proxy := testkit.NewSite(t, nil), testkit.NewSite(t, nil)
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "ALL_PROXY"} {
		t.Setenv(name, proxy.URL)
	}
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	// net/http exempts loopback from proxies, but not under this spelling.
	u := &url.URL{Scheme: "http", Host: strings.Replace(site.Listener.Addr().String(), "127.0.0.1", "LOCALHOST", 1), Path: "/a"}
	if via, _ := httpproxy.FromEnvironment().ProxyFunc()(u); via == nil {
		t.Fatal("an ordinary client would not use the proxy either, so this test shows nothing")
	}
	if _, err := getter(t)(u.String()); err != nil {
		t.Fatal(err)
	}
	site.Saw(t, "/a")
	proxy.Saw(t)
}

func TestTLSMustBeValid(t *testing.T) {
	site := testkit.NewTLSSite(t, testkit.Routes{"/": testkit.Text("pears")})
	plain := testkit.NewSite(t, nil)
	trusting := getter(t, site.Certificate())
	for name, get := range map[string]func() (string, error){
		"an unknown authority": func() (string, error) { return getter(t)(site.URL) },
		"another name":         func() (string, error) { return trusting(strings.Replace(site.URL, "127.0.0.1", "localhost", 1)) },
		"no TLS at all":        func() (string, error) { return trusting(strings.Replace(plain.URL, "http:", "https:", 1)) },
	} {
		if _, err := get(); egress.CauseOf(err) != egress.TLS {
			t.Errorf("%s: got %v, want a TLS failure", name, err)
		}
	}
	site.Saw(t)
	if got, err := trusting(site.URL); got != "HTTP/2.0 pears" {
		t.Errorf("a valid certificate: got %q, %v", got, err)
	}
}

func TestARequestIsNotResentWhenAKeptConnectionCloses(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/first": testkit.Text("a"), "/drop": testkit.Raw("")})
	get := getter(t)
	if _, err := get(site.URL + "/first"); err != nil {
		t.Fatal(err)
	}
	if _, err := get(site.URL + "/drop"); err == nil || egress.CauseOf(err) != egress.Connection {
		t.Errorf("got %v, want a connection failure", err)
	}
	site.Saw(t, "/first", "/drop")
}

func TestARequestIsResentOnlyWhenItsHTTP2StreamWasRefused(t *testing.T) {
	for code, tries := range map[http2.ErrCode]int32{http2.ErrCodeProtocol: 1, http2.ErrCodeRefusedStream: 12} {
		var requests atomic.Int32
		site := httptest.NewUnstartedServer(nil)
		site.TLS = &tls.Config{NextProtos: []string{"h2"}}
		site.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
			"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
				_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
				frames := http2.NewFramer(conn, conn)
				for err := frames.WriteSettings(); err == nil; {
					var frame http2.Frame
					if frame, err = frames.ReadFrame(); err == nil && frame.Header().Type == http2.FrameHeaders {
						requests.Add(1)
						err = frames.WriteRSTStream(frame.Header().StreamID, code)
					}
				}
			},
		}
		site.StartTLS()
		_, err := getter(t, site.Certificate())(site.URL)
		site.CloseClientConnections()
		site.Close()
		if err == nil || !strings.Contains(err.Error(), "without an answer") || requests.Load() != tries {
			t.Errorf("%v: got %v after %d requests, want a failure after %d", code, err, requests.Load(), tries)
		}
	}
}

func TestAnAnswerThatIsNoHTTPResponseIsAFailure(t *testing.T) {
	get := getter(t)
	for _, response := range []string{
		"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
		"HTTP/1.1 042 Odd\r\n\r\n",
		"SSH-2.0\r\n",
		"HTTP/1.1 200 OK\r\nX: " + strings.Repeat("a", 300<<10) + "\r\n\r\n",
	} {
		site := testkit.NewSite(t, testkit.Routes{"/": testkit.Raw(response)})
		if _, err := get(site.URL); err == nil || egress.CauseOf(err) != egress.Connection {
			t.Errorf("%.30q: got %v, want a connection failure", response, err)
		}
	}
}
