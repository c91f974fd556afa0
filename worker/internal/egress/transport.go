package egress

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http2"
)

const (
	// maxTries bounds how often a request that the site did not process is sent.
	maxTries = 12
	// From the third try on, each waits retryStep longer than the one before.
	retryStep = 20 * time.Millisecond
)

var errUnanswered = errors.New("the site dropped the request without an answer")

// Repeats says how often a site may process one request.
type Repeats int

const (
	// AtMostOnce sends a request again only on proof that the site did not process it.
	AtMostOnce Repeats = iota
	// AtMostTwice also sends it once more, on a new connection, if a reused one broke before the answer.
	AtMostTwice
)

// TransportOptions are what differs between sites and providers.
type TransportOptions struct {
	// Roots are the trusted authorities, or nil for the system's.
	Roots *x509.CertPool
	// IdleTimeout is how long an unused connection is kept.
	IdleTimeout time.Duration
	// Gzip asks for compressed bodies, and decompresses them.
	Gzip bool
}

// Transport sends requests without a body through a guard. It stands in for
// http.Transport, which repeats a GET that the site may have processed, and does
// not say why.
type Transport struct{ pool *pool }

// NewTransport returns a transport. It does no I/O.
func NewTransport(guard *Guard, options TransportOptions) *Transport {
	return &Transport{newPool(guard, options)}
}

// Close closes every connection.
func (t *Transport) Close() { t.pool.close() }

// Send returns the response to req, whose body the caller closes.
func (t *Transport) Send(req *http.Request, repeats Repeats) (*http.Response, error) {
	ctx, fresh := req.Context(), false
	for try := 1; ; try++ {
		conn, reused, err := t.pool.get(ctx, req.URL, fresh)
		if err != nil {
			return nil, err
		}
		resp, unprocessed, err := t.try(conn, req)
		switch {
		case err == nil:
			return final(resp)
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case CauseOf(err) != Connection:
			return nil, err
		case unprocessed && try < maxTries && (reused || conn.multiplexed()):
			// A new HTTP/1 connection that closes at once is the site's answer, and no accident of timing.
		case repeats == AtMostTwice && reused:
			repeats, fresh = AtMostOnce, true
		case unprocessed, closedByPeer(err), is[http2.StreamError](err):
			return nil, errUnanswered
		default:
			return nil, err
		}
		if err := sleep(ctx, time.Duration(try-1)*retryStep); err != nil {
			return nil, err
		}
	}
}

// try sends req once. If that fails, unprocessed is true only on proof.
func (t *Transport) try(conn *connection, req *http.Request) (_ *http.Response, unprocessed bool, _ error) {
	var sent atomic.Bool
	trace := &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}
	written, read := conn.socket.written.Load(), conn.socket.read.Load()
	resp, err := conn.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
	if err == nil {
		resp.Body = &pooledBody{resp.Body, sync.OnceFunc(func() { t.pool.release(conn) })}
		return resp, false, nil
	}
	defer t.pool.release(conn)
	if req.Context().Err() != nil {
		// The connection may be dead. Other requests on it go on until a ping settles that.
		if conn.socket.read.Load() == read {
			t.pool.retire(conn)
		}
		return nil, false, err
	}
	neverLeft := !sent.Load() || conn.socket.written.Load() == written
	return nil, neverLeft || declined(err) || closedByPeer(err) && conn.socket.closedBefore(written), err
}

// pooledBody gives its connection back when it is closed.
type pooledBody struct {
	io.ReadCloser
	release func()
}

func (b *pooledBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}

// declined reports whether an HTTP/2 server said that it did not process a
// request (RFC 9113 section 8.7). net/http exports no error for a stream past the
// last that a GOAWAY names.
func declined(err error) bool {
	if reset, ok := errors.AsType[http2.StreamError](err); ok {
		return reset.Code == http2.ErrCodeRefusedStream
	}
	return strings.HasPrefix(err.Error(), "http2: Transport received Server's graceful shutdown GOAWAY") ||
		strings.HasPrefix(err.Error(), "http2: Transport received GOAWAY from server")
}

func final(resp *http.Response) (*http.Response, error) {
	if resp.StatusCode >= http.StatusOK {
		return resp, nil
	}
	// The body of a 101 is the bare connection, which no time limit would end.
	_ = resp.Body.Close()
	return nil, fmt.Errorf("the site answered %03d, which is not a final status", resp.StatusCode)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
