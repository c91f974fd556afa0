package egress

import (
	"crypto/x509"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A failure is the site's, ours, or unclear. It is ours only on evidence that no
// site can produce, since our own fault makes Pub/Sub deliver the call again,
// which slows every other call. No request is ever sent to find out.

// ownFaultError marks a failure as ours where the error alone does not show it.
type ownFaultError struct {
	reason string
	err    error
}

func (e *ownFaultError) Error() string { return e.reason + ": " + e.err.Error() }
func (e *ownFaultError) Unwrap() error { return e.err }

// unclearError marks a failure that may be the site's or ours.
type unclearError struct {
	reason string
	err    error
}

func (e *unclearError) Error() string { return e.reason + ": " + e.err.Error() }
func (e *unclearError) Unwrap() error { return e.err }

// Unclear marks err as a failure that may be the site's or ours. The reason is
// what Describe says of it.
func Unclear(reason string, err error) error { return &unclearError{reason, err} }

// IsUnclear reports whether a failure may be the site's or ours. Such a failure
// is answered, but it is neither billed nor remembered.
func IsUnclear(err error) bool { return is[*unclearError](err) && !isOwnFault(err) }

// localErrnos are the errors of a machine that is out of descriptors or memory,
// or whose interface is down.
var localErrnos = [...]syscall.Errno{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM, syscall.ENETDOWN}

func isOwnFault(err error) bool {
	if is[*ownFaultError](err) || is[x509.SystemRootsError](err) {
		return true
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return resolverFailed(dns)
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	return ok && slices.Contains(localErrnos[:], errno)
}

// resolverFailed reports whether a question never reached the resolver. Package
// net keeps only the text of the socket's error. A failure over TCP does not
// count, because a site can force TCP with a long answer, and nor does silence,
// because a resolver is silent while it waits for the site's name servers.
func resolverFailed(dns *net.DNSError) bool {
	operation, rest, _ := strings.Cut(dns.Err, " ")
	if slices.Contains([]string{"dial", "read", "write"}, operation) && strings.HasPrefix(rest, "udp") {
		return !dns.IsTimeout && !strings.HasSuffix(rest, "canceled")
	}
	return slices.ContainsFunc(localErrnos[:], func(errno syscall.Errno) bool {
		return strings.HasSuffix(dns.Err, errno.Error())
	})
}

// blameDial marks the error of a dial that began at the given time. A dial is
// the site's failure only if something was heard from the other side.
func (g *Guard) blameDial(err error, began time.Time) error {
	cause := CauseOf(err)
	switch dns, _ := errors.AsType[*net.DNSError](err); {
	case cause == Refused, cause == OwnFault:
		return err
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ECONNRESET), dns != nil && dns.IsNotFound:
		return err
	case cause == DNS:
		return Unclear("the name did not resolve, through a fault of its name servers or of our resolver", err)
	case cause == Timeout:
		// Another connection was made meanwhile, so our network works.
		if last := g.lastConnected.Load(); last != nil && last.After(began) {
			return err
		}
		return Unclear("the attempt to connect got no answer, through a fault of the site or of our network", err)
	case errors.Is(err, syscall.EADDRNOTAVAIL) && dialledIPv4(err):
		// Over IPv6 this is also what a machine without IPv6 says, and a site chooses its addresses.
		return &ownFaultError{"the worker has no free port", err}
	case errors.Is(err, syscall.ENETUNREACH) && g.offline():
		// A router near the site can send the same error, so it alone proves nothing.
		return &ownFaultError{"the worker has no network", err}
	default:
		return Unclear(Describe(err), err)
	}
}

func dialledIPv4(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	if !ok || op.Addr == nil {
		return false
	}
	address, err := netip.ParseAddrPort(op.Addr.String())
	return err == nil && address.Addr().Unmap().Is4()
}

// offline reports whether the machine has no address from which to reach another.
func (g *Guard) offline() bool {
	addresses, err := g.network.Addresses()
	return err == nil && !slices.ContainsFunc(addresses, func(address net.Addr) bool {
		subnet, ok := address.(*net.IPNet)
		// Cloud Run gives an instance link-local IPv4 addresses.
		return ok && (subnet.IP.IsGlobalUnicast() || subnet.IP.To4() != nil && subnet.IP.IsLinkLocalUnicast())
	})
}

// OwnError words a failure whose cause is OwnFault for the log, which must not name the site.
func OwnError(err error) error {
	reason := "its resolver cannot be reached"
	if own, ok := errors.AsType[*ownFaultError](err); ok {
		reason = own.reason
	} else if !is[*net.DNSError](err) {
		reason = Describe(err)
	}
	return &ownFaultError{"a request failed through the worker's own fault", errors.New(reason)}
}
