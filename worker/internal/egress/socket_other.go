//go:build !linux

package egress

import "net"

// unacknowledged is known only on Linux. Elsewhere every written byte counts as received.
func unacknowledged(net.Conn) int64 { return 0 }
