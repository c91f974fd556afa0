// Package proxy is the only way out of the browser: a SOCKS5 server on loopback
// that serves one call and dials through the address guard. SOCKS carries bytes
// as they are, and its refusal is a network error that no page can be mistaken for.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/askvalet/valet/worker/internal/egress"
)

const (
	handshakeTimeout = 10 * time.Second
	acceptPause      = 50 * time.Millisecond
)

var errBlocked = errors.New("the operator blocks this domain")

// Rules are what one call may do.
type Rules struct {
	Blocked func(*url.URL) bool
	// MaxBytes counts both directions.
	MaxBytes, MaxConnections int64
	// Exceeded is called when a limit is passed. Nothing more is carried.
	Exceeded func()
	// Broken is called when a connection fails for a fault of this machine, which no site is to blame for.
	Broken func(error)
}

// Proxy refuses every connection, except between Open and Shut.
type Proxy struct {
	guard    *egress.Guard
	listener net.Listener
	ctx      context.Context
	shut     context.CancelFunc
	running  sync.WaitGroup

	rules              atomic.Pointer[Rules]
	bytes, connections atomic.Int64
	awaited            atomic.Pointer[string]

	mu       sync.Mutex
	failures map[string]error
}

// Listen starts a proxy on a port of its own.
func Listen(guard *egress.Guard) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{guard: guard, listener: listener, failures: map[string]error{}}
	p.ctx, p.shut = context.WithCancel(context.Background())
	p.running.Go(p.accept)
	return p, nil
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			p.running.Go(func() { p.serve(client) })
			continue
		}
		// Most likely no file descriptor is left. A proxy that has no call yet may still serve a later one.
		if rules := p.rules.Load(); rules != nil {
			rules.Broken(fmt.Errorf("the browser's proxy cannot take a connection: %w", err))
		}
		time.Sleep(acceptPause)
	}
}

// Address returns the proxy's host and port.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Open starts the call.
func (p *Proxy) Open(rules Rules) { p.rules.Store(&rules) }

// Shut cuts every connection, for good. It keeps the port, so that a page which
// is still open cannot reach another call's proxy there.
func (p *Proxy) Shut() { p.shut() }

// Close shuts the proxy and gives up its port.
func (p *Proxy) Close() {
	p.shut()
	p.listener.Close()
	p.running.Wait()
}

// Failure returns why the latest connection to u's host failed, or nil.
func (p *Proxy) Failure(u *url.URL) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[hostPort(u)]
}

func (p *Proxy) record(address string, failure error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures[address] = failure
}

func hostPort(u *url.URL) string {
	usual := "80"
	if u.Scheme == "https" {
		usual = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usual))
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(p.ctx, func() { client.Close() })()
	rules := p.rules.Load()
	if rules == nil {
		return
	}
	_ = client.SetReadDeadline(time.Now().Add(handshakeTimeout))
	address, err := readRequest(client)
	if err != nil || !p.spend(&p.connections, 1, rules.MaxConnections) {
		return
	}
	_ = client.SetReadDeadline(time.Time{})
	site, err := p.dial(rules, address)
	p.record(address, err)
	writeReply(client, err == nil)
	if err != nil {
		return
	}
	(&tunnel{proxy: p, address: address}).carry(client, site)
}

func (p *Proxy) dial(rules *Rules, address string) (net.Conn, error) {
	if rules.Blocked(&url.URL{Host: address}) {
		return nil, errBlocked
	}
	site, err := p.guard.DialContext(p.ctx, "tcp", address)
	if err == nil {
		context.AfterFunc(p.ctx, func() { site.Close() })
	}
	return site, err
}

// spend reports whether the proxy is still open after n more are used.
func (p *Proxy) spend(used *atomic.Int64, n, limit int64) bool {
	if used.Add(n) > limit && p.ctx.Err() == nil {
		p.rules.Load().Exceeded()
		p.shut()
	}
	return p.ctx.Err() == nil
}
