package egress_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/testkit"
)

type request func(context.Context, egress.Agent, *url.URL, string) (*http.Response, error)

func fetchWith(ctx context.Context, get request, address string) error {
	u, err := egress.ParseURL(address)
	if err != nil {
		return err
	}
	resp, err := get(ctx, testkit.Identity().Agent("scrape"), u, "*/*")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}

func TestNoRequestFailsOrIsSeenTwiceThroughGoaways(t *testing.T) {
	const requests = 2000
	var served atomic.Int64
	site := testkit.NewTLSSite(t, testkit.Routes{"/": func(w http.ResponseWriter, _ *http.Request) {
		if served.Add(1)%100 == 0 {
			w.Header().Set("Connection", "close") // Go's HTTP/2 server sends GOAWAY for this
		}
	}})
	roots := x509.NewCertPool()
	roots.AddCert(site.Certificate())
	client := egress.NewClient(testkit.Guard(), roots)
	defer client.Close()
	var all errgroup.Group
	all.SetLimit(32)
	for i := range requests {
		all.Go(func() error { return fetchWith(t.Context(), client.Get, fmt.Sprint(site.URL, "/?", i)) })
	}
	err := all.Wait()
	seen := site.Targets()
	if distinct := slices.Compact(slices.Sorted(slices.Values(seen))); err != nil || len(seen) != requests || len(distinct) != requests {
		t.Errorf("the site saw %d requests, %d of them distinct: %v", len(seen), len(distinct), err)
	}
}

// dropsSecondRequest answers the first request of each connection. It reads the second, and then hangs up.
func dropsSecondRequest(t *testing.T) (address string, seen *atomic.Int64) {
	seen = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		seen.Add(1)
		conn, stream, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
		if _, err := http.ReadRequest(stream.Reader); err == nil {
			seen.Add(1)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, seen
}

func TestOnlyRobotsTxtIsAskedAgainWhenTheSiteMayHaveHadTheRequest(t *testing.T) {
	for _, repeatable := range []bool{false, true} {
		address, seen := dropsSecondRequest(t)
		client := egress.NewClient(testkit.Guard(), nil)
		get, want := request(client.Get), int64(2)
		if repeatable {
			get, want = client.GetRepeatable, 3
		}
		first, second := fetchWith(t.Context(), get, address), fetchWith(t.Context(), get, address)
		if client.Close(); first != nil || (second == nil) != repeatable || seen.Load() != want {
			t.Errorf("repeatable %v: got %v and %v, and the site saw %d", repeatable, first, second, seen.Load())
		}
	}
}

func TestAConnectionThatTheSiteHasClosedFailsNoRequest(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	closed := make(chan struct{})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = http.ReadRequest(bufio.NewReader(conn))
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n") // with no word of closing
			_ = conn.Close()
			closed <- struct{}{}
		}
	}()
	client := egress.NewClient(testkit.Guard(), nil)
	defer client.Close()
	for i := range 300 {
		if err := fetchWith(t.Context(), client.Get, "http://"+listener.Addr().String()); err != nil {
			t.Fatalf("request %d: %v", i, err)
		}
		<-closed
	}
}
