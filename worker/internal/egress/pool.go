package egress

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	// maxConnections is how many connections a pool holds before it stops keeping idle ones.
	maxConnections = 512
	// An HTTP/2 connection that has been silent for pingAfter is pinged, and is
	// closed if it stays silent for pingTimeout more.
	pingAfter   = 5 * time.Second
	pingTimeout = 10 * time.Second
)

// pool holds the open connections to each origin.
type pool struct {
	dialer      *http.Transport
	idleTimeout time.Duration

	mu sync.Mutex
	// usable holds the connections that take new requests, oldest first.
	usable map[string][]*connection
	open   map[*connection]struct{}
}

// connection is one HTTP/1 or HTTP/2 connection. Unlike an http.Transport, a
// ClientConn never sends a request again.
type connection struct {
	*http.ClientConn
	origin   string
	socket   *socket
	protocol string

	// The rest is guarded by pool.mu.
	requests  int
	idleSince time.Time
	idle      *time.Timer
}

func (c *connection) multiplexed() bool { return c.protocol == "h2" }

// dialling is the context key under which a dial finds the connection that it is for.
type dialling struct{}

func newPool(guard *Guard, options TransportOptions) *pool {
	dialer := &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			tcp, err := guard.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			conn := ctx.Value(dialling{}).(*connection)
			conn.socket = &socket{Conn: tcp}
			return conn.socket, nil
		},
		TLSClientConfig: &tls.Config{
			RootCAs:            options.Roots,
			ClientSessionCache: tls.NewLRUClientSessionCache(512),
		},
		ForceAttemptHTTP2:      true,
		DisableCompression:     !options.Gzip,
		MaxResponseHeaderBytes: 256 << 10,
		HTTP2: &http.HTTP2Config{
			MaxReceiveBufferPerStream: 256 << 10, SendPingTimeout: pingAfter, PingTimeout: pingTimeout,
		},
	}
	return &pool{
		dialer: dialer, idleTimeout: options.IdleTimeout,
		usable: map[string][]*connection{}, open: map[*connection]struct{}{},
	}
}

// get returns a connection for one request to u: a new one if fresh is set or
// none has room. The caller gives it back with release.
func (p *pool) get(ctx context.Context, u *url.URL, fresh bool) (_ *connection, reused bool, _ error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	if !fresh {
		if conn := p.reserve(Origin(u)); conn != nil {
			return conn, true, nil
		}
	}
	conn, err := p.dial(ctx, u)
	return conn, false, err
}

func (p *pool) reserve(origin string) *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.usable[origin] {
		// A timer is late when the process has had no CPU between two calls.
		overdue := conn.requests == 0 && time.Since(conn.idleSince) >= p.idleTimeout
		if !overdue && conn.Reserve() == nil {
			conn.requests++
			return conn
		}
	}
	return nil
}

func (p *pool) dial(ctx context.Context, u *url.URL) (_ *connection, err error) {
	conn := &connection{origin: Origin(u), requests: 1}
	ctx = httptrace.WithClientTrace(context.WithValue(ctx, dialling{}, conn), &httptrace.ClientTrace{
		TLSHandshakeDone: func(state tls.ConnectionState, _ error) { conn.protocol = state.NegotiatedProtocol },
	})
	if conn.ClientConn, err = p.dialer.NewClientConn(ctx, u.Scheme, HostPort(u)); err != nil {
		return nil, err
	}
	_ = conn.Reserve() // if the site has already closed the connection, the request finds that out
	p.mu.Lock()
	defer p.mu.Unlock()
	conn.idle = time.AfterFunc(p.idleTimeout, func() { p.closeIfIdle(conn) })
	p.usable[conn.origin] = append(p.usable[conn.origin], conn)
	p.open[conn] = struct{}{}
	return conn, nil
}

// release ends one request's use of conn.
func (p *pool) release(conn *connection) {
	p.mu.Lock()
	conn.requests--
	conn.idleSince = time.Now()
	keep := len(p.open) <= maxConnections && slices.Contains(p.usable[conn.origin], conn) && conn.Err() == nil
	if keep {
		conn.idle.Reset(p.idleTimeout)
	}
	p.mu.Unlock()
	if !keep {
		p.closeIfIdle(conn)
	}
}

func (p *pool) closeIfIdle(conn *connection) {
	p.mu.Lock()
	idle := conn.requests == 0
	if idle {
		p.retireLocked(conn)
		conn.idle.Stop()
		delete(p.open, conn)
	}
	p.mu.Unlock()
	if idle {
		_ = conn.Close()
	}
}

// retire keeps new requests off conn, which closes when its last has ended.
func (p *pool) retire(conn *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.retireLocked(conn)
}

func (p *pool) retireLocked(conn *connection) {
	rest := slices.DeleteFunc(p.usable[conn.origin], func(c *connection) bool { return c == conn })
	if p.usable[conn.origin] = rest; len(rest) == 0 {
		delete(p.usable, conn.origin)
	}
}

func (p *pool) close() {
	p.mu.Lock()
	open := p.open
	p.open, p.usable = map[*connection]struct{}{}, map[string][]*connection{}
	p.mu.Unlock()
	for conn := range open {
		conn.idle.Stop()
		_ = conn.Close()
	}
}

// HostPort returns the address to dial for u.
func HostPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}
