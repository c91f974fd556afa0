package egress

import (
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// socket is a TCP connection that keeps the evidence of what the site received.
type socket struct {
	net.Conn
	written, read atomic.Int64
	// reset is set if the site aborted the connection, which acknowledges nothing.
	reset atomic.Bool

	closing sync.Once
	// acknowledged is how many of the written bytes the site's TCP had confirmed at Close.
	acknowledged int64
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	s.read.Add(int64(n))
	s.note(err)
	return n, err
}

func (s *socket) Write(p []byte) (int, error) {
	// Counting first means that Close can only overestimate what was acknowledged.
	s.written.Add(int64(len(p)))
	n, err := s.Conn.Write(p)
	s.written.Add(int64(n - len(p)))
	s.note(err)
	return n, err
}

func (s *socket) note(err error) {
	if err != nil && errors.Is(err, syscall.ECONNRESET) {
		s.reset.Store(true)
	}
}

func (s *socket) Close() error {
	s.closing.Do(func() {
		pending := unacknowledged(s.Conn)
		s.acknowledged = s.written.Load() - pending
	})
	return s.Conn.Close()
}

// closedBefore closes a connection that the site has closed, and reports whether
// the site did so before it received any byte past offset. A site's closing
// packet acknowledges all that it has received.
func (s *socket) closedBefore(offset int64) bool {
	_ = s.Close()
	return s.acknowledged <= offset && !s.reset.Load()
}

// closedByPeer reports whether a request failed because the site closed the
// connection in an orderly way. net/http exports no error for two of the cases.
func closedByPeer(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.EPIPE) ||
		strings.HasSuffix(err.Error(), "http: server closed idle connection") ||
		strings.HasPrefix(err.Error(), "http2: server sent GOAWAY and closed the connection")
}
