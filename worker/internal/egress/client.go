package egress

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// siteIdleTimeout is under the 5 s after which common servers close an idle
// connection, so that a request seldom meets that closing.
const siteIdleTimeout = 4 * time.Second

// Client sends single GET requests to sites. It follows no redirect, keeps no
// cookie and uses no proxy.
type Client struct {
	transport *Transport
}

// NewClient returns a client that trusts roots, or the system's if roots is nil.
func NewClient(guard *Guard, roots *x509.CertPool) *Client {
	return &Client{NewTransport(guard, TransportOptions{Roots: roots, IdleTimeout: siteIdleTimeout})}
}

// Get requests u as agent, so that the site processes the request at most once.
// The caller closes the response's body, and reads it through Decode.
func (c *Client) Get(ctx context.Context, agent Agent, u *url.URL, accept string) (*http.Response, error) {
	return c.transport.Send(newRequest(ctx, agent, u, accept), AtMostOnce)
}

// GetRepeatable is Get for robots.txt, which a site may be asked for twice.
func (c *Client) GetRepeatable(ctx context.Context, agent Agent, u *url.URL, accept string) (*http.Response, error) {
	return c.transport.Send(newRequest(ctx, agent, u, accept), AtMostTwice)
}

func newRequest(ctx context.Context, agent Agent, u *url.URL, accept string) *http.Request {
	header := agent.Header(u)
	header["Accept"] = []string{accept}
	header["Accept-Encoding"] = []string{acceptEncoding}
	return (&http.Request{Method: http.MethodGet, URL: u, Header: header}).WithContext(ctx)
}

// Discard reads a short unwanted body, which keeps an HTTP/1 connection for the
// request that follows. It does not wait for a body that lags behind its header.
func Discard(resp *http.Response) {
	const short = 16 << 10
	if resp.ProtoMajor > 1 || resp.Close || resp.ContentLength == 0 || resp.ContentLength > short {
		return
	}
	giveUp := time.AfterFunc(20*time.Millisecond, func() { _ = resp.Body.Close() })
	defer giveUp.Stop()
	_, _ = io.CopyN(io.Discard, resp.Body, short+1)
}

// Close closes every connection. Requests must have ended.
func (c *Client) Close() { c.transport.Close() }

// IsRedirect reports whether a browser would follow a Location on this status.
func IsRedirect(status int) bool {
	return status >= 301 && status <= 303 || status == 307 || status == 308
}

// RetryAfter returns the wait that a response's header asks for, or 0.
func RetryAfter(header http.Header) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
