package testkit

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/askvalet/valet/worker/internal/egress"
)

// Guard returns an address guard that admits loopback.
func Guard() *egress.Guard {
	return egress.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")})
}

// Identity returns Valet's identity.
func Identity() egress.Identity {
	return egress.Identity{
		Family:     "Valet",
		Version:    "0.1.0",
		ContactURL: "https://askvalet.ai/bot",
		Email:      "support@askvalet.ai",
	}
}

// Routes maps an escaped path, without its query, to its handler. Any other path is 404.
type Routes map[string]http.HandlerFunc

// AnyPath is the route that answers in place of that 404.
const AnyPath = "*"

// Request is a request as a site saw it.
type Request struct {
	Method, Target string
	Header         http.Header
}

// Site is a web site on loopback that records every request.
type Site struct {
	*httptest.Server
	mu   sync.Mutex
	seen []Request
}

// NewSite starts a site that stops when the test ends.
func NewSite(t testing.TB, routes Routes) *Site {
	site := newSite(t, routes)
	site.Start()
	return site
}

// NewTLSSite is NewSite over TLS and HTTP/2, with a certificate that no system trusts.
func NewTLSSite(t testing.TB, routes Routes) *Site {
	site := newSite(t, routes)
	site.EnableHTTP2 = true
	site.StartTLS()
	return site
}

func newSite(t testing.TB, routes Routes) *Site {
	site := &Site{}
	site.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		site.seen = append(site.seen, Request{r.Method, r.RequestURI, r.Header.Clone()})
		site.mu.Unlock()
		for _, path := range []string{r.URL.EscapedPath(), AnyPath} {
			if handler := routes[path]; handler != nil {
				handler(w, r)
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site
}

// Requests returns what the site has seen, in order.
func (s *Site) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// Targets returns the path and query of each request, in order.
func (s *Site) Targets() (targets []string) {
	for _, r := range s.Requests() {
		targets = append(targets, r.Target)
	}
	return targets
}

// Serve answers 200 with a body.
func Serve(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// HTML answers with a page.
func HTML(body string) http.HandlerFunc { return Serve("text/html; charset=utf-8", body) }

// Text answers with plain text.
func Text(body string) http.HandlerFunc { return Serve("text/plain", body) }

// Redirect answers 302 with the location exactly as given.
func Redirect(location string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusFound)
	}
}

// Status answers with a status and no body.
func Status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// Hang answers nothing until the client leaves.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Count returns how often the site was asked for a target.
func (s *Site) Count(target string) int {
	return len(slices.DeleteFunc(s.Targets(), func(other string) bool { return other != target }))
}
