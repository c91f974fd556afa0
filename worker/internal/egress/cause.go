package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"
)

// maxDescription bounds the characters of an error's text, part of which a site may choose.
const maxDescription = 300

// ConnectionRefused is what Describe says of a port on which nothing listens.
const ConnectionRefused = "connection refused"

// Cause is the kind of a failed request.
type Cause string

// The causes that CauseOf tells apart.
const (
	// OwnFault is a failure of this worker, its resolver or its network. It says
	// nothing of the site, and no site can bring it about.
	OwnFault Cause = "own_fault"
	// Refused is the guard's refusal of an address.
	Refused    Cause = "refused"
	Timeout    Cause = "timeout"
	DNS        Cause = "dns"
	TLS        Cause = "tls"
	Connection Cause = "connection"
)

// CauseOf classifies an error of a dial, an accept, a request or a read.
func CauseOf(err error) Cause {
	var timeout net.Error
	switch {
	case is[*RefusedError](err):
		return Refused
	case isOwnFault(err):
		return OwnFault
	case is[*net.DNSError](err):
		return DNS
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &timeout) && timeout.Timeout():
		return Timeout
	case isTLS(err):
		return TLS
	default:
		return Connection
	}
}

func isTLS(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" {
		return true // a TLS alert
	}
	// crypto/tls gives its other failures no type.
	return is[*tls.CertificateVerificationError](err) || is[tls.RecordHeaderError](err) ||
		err != nil && strings.HasPrefix(err.Error(), "tls: ")
}

// Describe words a failure for a caller, without the addresses of our own
// sockets and resolver.
func Describe(err error) string {
	if unclear, ok := errors.AsType[*unclearError](err); ok {
		return unclear.reason
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return "no such host"
		}
		return "the name did not resolve"
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return ConnectionRefused
	}
	if issuer, ok := missingIntermediate(err); ok {
		return fmt.Sprintf("it does not send the intermediate certificate of its issuer, %.100q, or that issuer is "+
			"private; a browser may fetch the missing certificate, but the site must serve its full chain", issuer)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	if text := []rune(err.Error()); len(text) > maxDescription {
		return string(text[:maxDescription]) + "…"
	}
	return err.Error()
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
