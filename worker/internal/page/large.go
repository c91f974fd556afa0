package page

import (
	"context"
	"io"
	"net/url"
	"time"

	"github.com/askvalet/valet/shared"
)

const (
	// largeBudget is how many bytes of larger bodies a worker holds at once.
	largeBudget = 96 << 20
	firstBuffer = 32 << 10
)

// readLarge reads the rest of a large body. It waits in its socket until there
// is room for all that it may come to, so no two calls can each hold half of
// what the other needs.
func (v *Visit) readLarge(ctx context.Context, u *url.URL, r io.Reader, head []byte, limit int) ([]byte, error) {
	began := time.Now()
	leave, err := v.gate.manners.enterLarge(ctx, u)
	if err != nil {
		return nil, noRoom()
	}
	defer leave()
	room := v.gate.largeBodies
	if room.Acquire(ctx, int64(limit)) != nil {
		return nil, noRoom()
	}
	waited := time.Since(began) > maxWait
	body, err := readUpTo(r, head, limit)
	used := min(cap(body), limit)
	room.Release(int64(limit - used))
	v.hold(func() { room.Release(int64(used)) })
	// The site cannot be blamed for time that the call spent waiting here.
	if err != nil && err != io.EOF && waited && ctx.Err() != nil { //nolint:errorlint // as in readBody
		return nil, noRoom()
	}
	return body, err
}

func noRoom() error {
	return shared.Errorf(shared.RateLimited, "the worker had no room for another large page within the time limit").After(maxWait)
}

// readUpTo appends to b until it is limit long, or r fails or gives io.EOF.
func readUpTo(r io.Reader, b []byte, limit int) ([]byte, error) {
	for len(b) < limit {
		if len(b) == cap(b) {
			b = append(make([]byte, 0, min(limit, max(firstBuffer, 2*len(b)))), b...)
		}
		n, err := r.Read(b[len(b):min(cap(b), limit)])
		if b = b[:len(b)+n]; err != nil {
			return b, err
		}
	}
	return b, nil
}
