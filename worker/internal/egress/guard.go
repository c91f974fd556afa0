package egress

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// RefusedError says that an address is not one that a tool may reach.
type RefusedError struct {
	Addr   netip.Addr
	Reason string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s is %s, and only public addresses are fetched", e.Addr, e.Reason)
}

// metadata lists the cloud metadata services that are not on link-local
// addresses: AWS and Google over IPv6, Alibaba, Azure and Oracle.
var metadata = []netip.Addr{
	netip.MustParseAddr("fd00:ec2::254"),
	netip.MustParseAddr("fd20:ce::254"),
	netip.MustParseAddr("100.100.100.200"),
	netip.MustParseAddr("168.63.129.16"),
	netip.MustParseAddr("192.0.0.192"),
}

// Guard dials public addresses only. It judges the address that the socket is
// about to connect to, so a name that changes its answer gains nothing.
type Guard struct {
	allow   []netip.Prefix
	public  *ssrf.Guardian
	network Network
	dialer  net.Dialer
	// lastConnected is when a dial last succeeded, which shows that our network works.
	lastConnected atomic.Pointer[time.Time]
}

// Network is the machine's network, with the parts that a test can make fail.
// The zero value is the real one.
type Network struct {
	Resolver *net.Resolver
	// Connect runs just before the socket connects to an admitted address. Its error is the dial's.
	Connect func(context.Context, netip.AddrPort) error
	// Addresses lists the machine's own addresses.
	Addresses func() ([]net.Addr, error)
}

// NewGuard returns a guard that also admits the ranges in allow, except for
// link-local and metadata addresses, which nothing can admit.
func NewGuard(allow []netip.Prefix) *Guard { return NewGuardOn(Network{}, allow) }

// NewGuardOn is NewGuard on a given network.
func NewGuardOn(network Network, allow []netip.Prefix) *Guard {
	if network.Addresses == nil {
		network.Addresses = net.InterfaceAddrs
	}
	g := &Guard{allow: allow, public: ssrf.New(), network: network}
	// Idle connections close within seconds, so keep-alive probes are wasted calls.
	g.dialer = net.Dialer{Resolver: network.Resolver, ControlContext: g.control, KeepAlive: -1}
	return g
}

// Check returns a *RefusedError if addr may not be dialled.
func (g *Guard) Check(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	reason := "a reserved address"
	switch {
	case neverAllowed(addr) || neverAllowed(carried(addr)):
		return &RefusedError{addr, "a link-local or cloud metadata address"}
	case slices.ContainsFunc(g.allow, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return nil
	case addr.IsLoopback():
		reason = "a loopback address"
	case addr.IsPrivate():
		reason = "a private address"
	case g.public.SafeAddr(addr) == nil:
		return nil
	}
	return &RefusedError{addr, reason}
}

func neverAllowed(addr netip.Addr) bool {
	return addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast() || slices.Contains(metadata, addr)
}

// carried returns the IPv4 address that a NAT64 or 6to4 address leads to, or the zero Addr.
func carried(addr netip.Addr) netip.Addr {
	switch b := addr.As16(); {
	case ssrf.IPv6NAT64Prefix.Contains(addr):
		return netip.AddrFrom4([4]byte(b[12:]))
	case b[0] == 0x20 && b[1] == 0x02:
		return netip.AddrFrom4([4]byte(b[2:]))
	}
	return netip.Addr{}
}

// DialContext connects as net.Dialer does. Its error wraps a *RefusedError if
// the address was refused, and otherwise tells CauseOf and IsUnclear whose fault it is.
func (g *Guard) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	began := time.Now()
	conn, err := g.dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, g.blameDial(err, began)
	}
	g.lastConnected.Store(new(time.Now()))
	return conn, nil
}

func (g *Guard) control(ctx context.Context, _, address string, _ syscall.RawConn) error {
	addr, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if err := g.Check(addr.Addr()); err != nil || g.network.Connect == nil {
		return err
	}
	return g.network.Connect(ctx, addr)
}
