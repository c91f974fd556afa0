package tools_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/fetch/fetchtest"
	"github.com/askvalet/valet/worker/internal/robots"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
	"github.com/askvalet/valet/worker/internal/tools"
	"github.com/askvalet/valet/worker/internal/tools/uptime"
)

// sharedRobots is the cache of robots.txt that two workers share.
type sharedRobots struct{ files sync.Map }

func (s *sharedRobots) GetRobots(_ context.Context, key string) (robots.File, error) {
	stored, _ := s.files.Load(key)
	file, _ := stored.(robots.File)
	return file, nil
}

func (s *sharedRobots) PutRobots(_ context.Context, key string, file robots.File) error {
	s.files.Store(key, file)
	return nil
}

// outcomes returns how scrape and uptime end on a worker with this network.
func outcomes(t *testing.T, network egress.Network, cache robots.Store, url string) [2]shared.Code {
	guard := egress.NewGuardOn(network, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	client, log := egress.NewClient(guard, nil), slog.New(slog.DiscardHandler)
	defer client.Close()
	gate := fetch.NewGate(fetch.Rules{}, client, robots.NewChecker(client, cache, log), nil, log)
	scrape := tools.Scrape(fetch.FamilyProfile(testkit.Identity(), "Scrape"), gate, extract.New(""))
	_, scraped := fetchtest.Run(t.Context(), scrape, &tool.Call{}, shared.ScrapeArgs{URL: url})
	_, probed := fetchtest.Run(t.Context(), uptime.Tool(testkit.Identity(), gate, guard), &tool.Call{Timeout: tool.DefaultTimeout}, shared.UptimeArgs{URL: url})
	if err := errors.Join(scraped, probed); fetchtest.Outcome(scraped) == shared.InternalError && strings.Contains(err.Error(), "orchard") {
		t.Errorf("the log would name the site: %v", err)
	}
	return [2]shared.Code{fetchtest.Outcome(scraped), fetchtest.Outcome(probed)}
}

func TestOurOwnFaultIsNeverBilledOrHeldAgainstASite(t *testing.T) {
	failing := func(errno syscall.Errno, online bool) egress.Network {
		return egress.Network{
			Connect: func(context.Context, netip.AddrPort) error { return os.NewSyscallError("connect", errno) },
			Addresses: func() (addresses []net.Addr, _ error) {
				if online {
					addresses = append(addresses, &net.IPNet{IP: net.ParseIP("10.0.0.2")})
				}
				return addresses, nil
			},
		}
	}
	// This resolver opens no socket.
	resolver := func(err error) egress.Network {
		return egress.Network{Resolver: &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Net: "udp", Err: err}
		}}}
	}
	for name, c := range map[string]struct {
		network egress.Network
		want    shared.Code // internal_error stands for an error that has the call delivered again
	}{
		"no file descriptors": {failing(syscall.EMFILE, true), shared.InternalError},
		"no buffers":          {failing(syscall.ENOBUFS, true), shared.InternalError},
		"no free port":        {failing(syscall.EADDRNOTAVAIL, true), shared.InternalError},
		"no network":          {failing(syscall.ENETUNREACH, false), shared.InternalError},
		"no route":            {failing(syscall.ENETUNREACH, true), shared.SiteUnreachable},
		"a dead resolver":     {resolver(syscall.ECONNREFUSED), shared.InternalError},
		"a silent resolver":   {resolver(os.ErrDeadlineExceeded), shared.SiteUnreachable},
	} {
		t.Run(name, func(t *testing.T) {
			cache, site := &sharedRobots{}, testkit.NewSite(t, testkit.Routes{"/": testkit.Text("Pears")})
			url := site.URL
			if c.network.Resolver != nil {
				url = "http://orchard.invalid/"
			}
			if got := outcomes(t, c.network, cache, url); got != [2]shared.Code{c.want, c.want} {
				t.Errorf("the ailing worker's calls ended as %v, want %s", got, c.want)
			}
			for key := range cache.files.Range {
				t.Errorf("%v was cached", key)
			}
			if got := outcomes(t, egress.Network{}, cache, site.URL); got != [2]shared.Code{shared.OK, shared.OK} {
				t.Errorf("the healthy worker's calls ended as %v", got)
			}
		})
	}
}
