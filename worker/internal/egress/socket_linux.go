package egress

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// unacknowledged returns how many written bytes the peer has not confirmed, or 0 if that is unknown.
func unacknowledged(conn net.Conn) (bytes int64) {
	tcp, ok := conn.(syscall.Conn)
	if !ok {
		return 0
	}
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if n, err := unix.IoctlGetInt(int(fd), unix.SIOCOUTQ); err == nil {
				bytes = int64(n)
			}
		})
	}
	return bytes
}
