package proxy

import (
	"errors"
	"io"
	"net"
	"net/url"
	"sync/atomic"
)

// farewellBytes is more than a site's last words on closing take: a TLS alert
// and an HTTP/2 GOAWAY.
const farewellBytes = 100

var errUnanswered = errors.New("the connection closed without an answer")

// Await says that a request for the page at u is about to leave. Chromium
// quietly repeats a request when a reused connection closes unanswered, and the
// site would see the page requested twice. So until Answered, such a closing
// shuts the proxy.
func (p *Proxy) Await(u *url.URL) { p.awaited.Store(new(hostPort(u))) }

// Answered ends what Await began.
func (p *Proxy) Answered() { p.awaited.Store(nil) }

// tunnel is one connection from the browser to a site.
type tunnel struct {
	proxy   *Proxy
	address string
	// askedFor is what the proxy awaited when the browser last wrote.
	askedFor atomic.Pointer[string]
	// heard counts the site's bytes since then.
	heard atomic.Int64
	used  atomic.Bool
}

// carry returns when either side has closed, since a browser never half-closes.
func (t *tunnel) carry(client, site net.Conn) {
	t.proxy.running.Go(func() {
		_ = t.copy(site, client, func(int) {
			t.askedFor.Store(t.proxy.awaited.Load())
			if t.heard.Swap(0) > 0 {
				t.used.Store(true)
			}
		})
		site.Close()
	})
	err := t.copy(client, site, func(n int) { t.heard.Add(int64(n)) })
	page := t.askedFor.Load()
	if err != nil && t.used.Load() && t.heard.Load() < farewellBytes && page != nil && page == t.proxy.awaited.Load() &&
		*page == t.address {
		t.proxy.record(t.address, errUnanswered)
		t.proxy.shut()
	}
}

// copy returns an error only if it was the sender that ended the connection.
func (t *tunnel) copy(to io.Writer, from io.Reader, saw func(n int)) error {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if errors.Is(err, net.ErrClosed) || !t.proxy.spend(&t.proxy.bytes, int64(n), t.proxy.rules.Load().MaxBytes) {
			return nil
		}
		if err != nil {
			return err
		}
		saw(n)
		if _, err := to.Write(buffer[:n]); err != nil {
			return nil
		}
	}
}
