package uptime

import (
	"context"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/fetch"
	pt "github.com/askvalet/valet/worker/internal/provider/providertest"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
)

// uptime has a gate with no client and no robots.txt checker: using either would panic.
func uptime(rules fetch.Rules, roots *x509.CertPool) tool.Tool {
	return newTool(testkit.Identity(), fetch.NewGate(rules, nil, nil, nil, nil), testkit.Guard(), roots)
}

func at(url string) string { return `{"url":"` + url + `"}` }

func check(t *testing.T, args string) shared.Probe {
	t.Helper()
	return pt.OK[shared.Probe](t, uptime(fetch.Rules{}, x509.NewCertPool()), args)
}

// rawSite hands each connection to serve, and returns its address.
func rawSite(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serve(conn)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestProbeIsOneRequestUnderItsOwnNameWithNoRobotsTxt(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/robots.txt": testkit.Text("User-agent: *\nDisallow: /"), "/a": pt.Answer(200, "", "Content-Signal", "ai-input=no")})
	call := &tool.Call{}
	out, err := pt.Run(t.Context(), uptime(fetch.Rules{ObeyAIInput: true}, nil), call, at(" "+site.Listener.Addr().String()+"/a?b#c"))
	if err != nil {
		t.Fatal(err)
	}
	got := *out.(*shared.Probe)
	if ms := got.TimingsMS; ms.Connect <= 0 || ms.Response <= 0 || ms.Total < ms.Connect+ms.Response || ms.DNS != 0 || ms.TLS != 0 {
		t.Errorf("timings are %+v", ms)
	}
	pt.Equal(t, got, shared.Probe{
		URL: site.URL + "/a?b", Up: true, Status: 200, Address: site.Listener.Addr().String(), Protocol: "HTTP/1.1", TimingsMS: got.TimingsMS, CheckedAt: got.CheckedAt,
	})
	pt.Equal(t, site.Targets(), []string{"/a?b"})
	const agent = "Valet-Uptime/0.1.0 (+https://askvalet.ai/bot)"
	hop := call.Trail.Hops()[0]
	pt.Equal(t, []any{site.Requests()[0].Header.Get("User-Agent"), hop.UserAgent, hop.Verdict, hop.Status}, []any{agent, agent, tool.NotChecked, 200})
}

func TestEachProbeHasAFreshConnectionAndNoCookie(t *testing.T) {
	peers := make(chan string, 2)
	site := testkit.NewTLSSite(t, testkit.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "a=b")
		peers <- r.RemoteAddr
	}})
	subject := uptime(fetch.Rules{}, x509.NewCertPool())
	for range 2 {
		got := pt.OK[shared.Probe](t, subject, at(site.URL))
		pt.Equal(t, []any{got.Protocol, got.TLSVersion, got.TimingsMS.TLS > 0}, []any{"HTTP/2.0", "TLS 1.3", true})
	}
	if first, second := <-peers, <-peers; first == second || site.Requests()[1].Header.Get("Cookie") != "" {
		t.Errorf("came from %s and %s, with %v", first, second, site.Requests()[1].Header)
	}
}

func TestRedirectIsReportedAndNotFollowed(t *testing.T) {
	site := testkit.NewSite(t, testkit.Routes{"/a": testkit.Redirect("b c"), "/odd": testkit.Redirect("mailto:\u202ea@b.example")})
	got := check(t, at(site.URL+"/a"))
	pt.Equal(t, []any{got.Up, got.Status, got.RedirectTo}, []any{true, 302, site.URL + "/b%20c"})
	pt.Equal(t, check(t, at(site.URL+"/odd")).RedirectTo, "mailto:a@b.example")
	pt.Equal(t, site.Targets(), []string{"/a", "/odd"})
}

func TestProbeHangsUpOnAnEndlessBodyAndOnOneThatNeverStarts(t *testing.T) {
	for _, start := range []func(testing.TB, testkit.Routes) *testkit.Site{testkit.NewSite, testkit.NewTLSSite} {
		left := make(chan struct{})
		site := start(t, testkit.Routes{
			"/endless": func(w http.ResponseWriter, _ *http.Request) {
				for chunk, err := make([]byte, 4096), error(nil); err == nil; {
					_, err = w.Write(chunk)
				}
				left <- struct{}{}
			},
			"/withheld": func(w http.ResponseWriter, r *http.Request) {
				w.(http.Flusher).Flush()
				<-r.Context().Done()
				left <- struct{}{}
			},
		})
		for _, path := range []string{"/endless", "/withheld"} {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			out, err := pt.Run(ctx, uptime(fetch.Rules{}, x509.NewCertPool()), &tool.Call{}, at(site.URL+path))
			if <-left; err != nil || ctx.Err() != nil || !out.(*shared.Probe).Up {
				t.Errorf("%s%s: got %+v, %v, %v", site.URL, path, out, err, ctx.Err())
			}
			cancel()
		}
	}
}

func TestSiteThatIsDownIsAGoodResultThatNamesThePhase(t *testing.T) {
	var dropped atomic.Int32
	drops := rawSite(t, func(conn net.Conn) { dropped.Add(1); _, _ = conn.Read(make([]byte, 1<<16)) })
	babbles := rawSite(t, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1<<16))
		io.WriteString(conn, "\x1b[2Jnot a web server\r\n\r\n")
	})
	site := testkit.NewSite(t, testkit.Routes{"/busy": testkit.Status(503)})
	for url, want := range map[string][2]string{
		"http://" + drops:    {"response", "closed the connection"},
		"https://" + drops:   {"tls", "closed the connection"},
		"http://" + babbles:  {"response", "malformed HTTP"},
		"https://" + babbles: {"tls", "does not look like a TLS handshake"},
		site.URL + "/busy":   {"status", "the site answered 503 Service Unavailable"},
		site.URL + "/gone":   {"status", "the site answered 404 Not Found"},
	} {
		got := check(t, at(url))
		if got.Up || got.FailedPhase != want[0] || !strings.Contains(got.Reason, want[1]) || strings.Contains(got.String(), "\x1b") {
			t.Errorf("%s: got %+v, want %v", url, got, want)
		}
	}
	pt.Equal(t, dropped.Load(), 2)
}

func TestPortThatTakesNoConnectionFailsToConnect(t *testing.T) {
	// The near end of a connection is a port of this test's that does not listen.
	own, err := net.Dial("tcp", testkit.NewSite(t, nil).Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer own.Close()
	got := check(t, at("http://"+own.LocalAddr().String()))
	pt.Equal(t, []any{got.Up, got.FailedPhase, got.Reason, got.Address}, []any{false, "connect", "connection refused", ""})
}

func TestNameThatDoesNotResolveFailsInDNS(t *testing.T) {
	system := net.DefaultResolver
	defer func() { net.DefaultResolver = system }()
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			question := make([]byte, 512)
			if n, err := server.Read(question); err == nil {
				question[4], question[5] = 0x81, 0x83 // after the length and the ID, the flags of "no such name"
				_, _ = server.Write(question[:n])
			}
		}()
		return client, nil
	}}
	got := check(t, at("https://shed.invalid/"))
	pt.Equal(t, []any{got.Up, got.FailedPhase, got.Reason, got.TimingsMS.DNS > 0}, []any{false, "dns", "no such host", true})
}

func TestSilentSiteIsDownWithinTheTimeLimit(t *testing.T) {
	silent := rawSite(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	for scheme, phase := range map[string]string{"http": "response", "https": "tls"} {
		got := check(t, `{"url":"`+scheme+"://"+silent+`","timeout_s":1}`)
		pt.Equal(t, []any{got.Up, got.FailedPhase, got.Reason}, []any{false, phase, "no answer within the time limit"})
	}
}

func TestCallThatIsCutShortDoesNotCallTheSiteDown(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	out, err := pt.Run(ctx, uptime(fetch.Rules{}, nil), &tool.Call{}, at(pt.Site(t, testkit.Hang).URL))
	pt.Equal(t, out, nil)
	pt.IsAnswer(t, err, shared.SiteTimeout, "")
}

func TestProbeKeepsToPublicAddressesDomainListsAndRetryAfter(t *testing.T) {
	site := pt.Site(t, pt.Answer(429, "", "Retry-After", "600"))
	strict := Tool(testkit.Identity(), fetch.NewGate(fetch.Rules{}, nil, nil, nil, nil), egress.NewGuard(nil))
	pt.Fails(t, strict, at(site.URL), shared.AddressRefused, "a loopback address")
	subject := uptime(fetch.Rules{SiteRate: 10}, nil)
	pt.Fails(t, subject, `{"url":"`+site.URL+`","allowed_domains":["a.example"]}`, shared.DomainBlocked, "allowed_domains")
	pt.Fails(t, subject, at(strings.Replace(site.URL, "//", "//me:secret@", 1)), shared.InvalidCall, "credentials")
	pt.Fails(t, subject, `{}`, shared.InvalidCall, "url is missing")
	pt.Equal(t, site.Targets(), nil)
	pt.Equal(t, pt.OK[shared.Probe](t, subject, at(site.URL)).Status, 429)
	pt.Fails(t, subject, at(site.URL), shared.RateLimited, "Retry-After")
	pt.Equal(t, site.Targets(), []string{"/"})
}
