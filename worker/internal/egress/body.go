package egress

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/askvalet/valet/worker/internal/memory"
)

const (
	firstBuffer = 32 << 10
	// A body that holds room for which others wait must bring stallBytes in each stallTime.
	stallBytes = 128 << 10
	stallTime  = 2 * time.Second
)

// ErrStalled says that a large body was given up because it had all but stopped, and others needed its memory.
var ErrStalled = errors.New("the body stalled while other pages waited for its memory")

// Body is a response's body, with its content encodings undone.
type Body struct {
	Data []byte
	// Cut says that the body went on past the limit.
	Cut  bool
	room *memory.Hold
}

// Release gives the body's room back to the worker's budget. It may be called more than once.
func (b *Body) Release() { b.room.Release() }

// ReadBody reads up to limit bytes of resp's body, counted after decoding, within
// the memory budget of ctx. The caller releases the result and closes resp.Body.
// An error is the connection's, or is memory.ErrNoRoom or ErrStalled, or wraps ErrEncoding.
func ReadBody(ctx context.Context, resp *http.Response, limit int) (*Body, error) {
	codings, err := contentCodings(resp.Header)
	if err != nil {
		return nil, err
	}
	r := &bodyReader{wire: wire{ReadCloser: resp.Body}}
	if resp.ContentLength >= 0 {
		r.declared = int(min(resp.ContentLength, int64(limit))) + 1 // one more byte shows where the body ends
	}
	r.room = memory.Open(ctx, memory.Body, r.declared)
	data, err := r.read(ctx, codings, limit+1)
	if err == nil {
		err = r.room.Resize(ctx, cap(data))
	}
	if err != nil {
		r.room.Release()
		return nil, err
	}
	return &Body{Data: data[:min(len(data), limit)], Cut: len(data) > limit, room: r.room}, nil
}

// bodyReader is the reading of one body.
type bodyReader struct {
	wire wire
	room *memory.Hold
	// declared is the size of a buffer for the Content-Length, or 0 if there is none.
	declared int
	// waited is the time spent waiting for room.
	waited time.Duration
}

func (r *bodyReader) read(ctx context.Context, codings []string, limit int) ([]byte, error) {
	if len(codings) == 0 {
		return r.receive(ctx, &r.wire, limit, r.declared)
	}
	if !hasLargeWindow(codings) {
		plain, err := decode(ctx, &r.wire, codings, 0)
		if err != nil {
			return nil, r.wire.blame(err)
		}
		return r.receive(ctx, plain, limit, 0)
	}
	// A window of many megabytes must not be held for as long as a site cares to
	// take, so these bytes are all received first. They may be a little larger than what they encode.
	packed, err := r.receive(ctx, &r.wire, limit+limit/64+firstBuffer, r.declared)
	if err != nil {
		return nil, err
	}
	return unpack(ctx, r.room, packed, codings, limit)
}

// receive reads up to limit bytes. It takes room as they arrive, so a body that
// stalls holds at most twice what it has brought.
func (r *bodyReader) receive(ctx context.Context, from io.Reader, limit, declared int) (data []byte, err error) {
	for err == nil && len(data) < limit {
		size := min(limit, max(firstBuffer, 2*len(data)))
		if declared > len(data) {
			size = min(declared, max(size, memory.Allowance))
		}
		began := time.Now()
		if err := r.room.Resize(ctx, size); err != nil {
			return nil, err
		}
		r.waited += time.Since(began)
		data, err = r.fillWatched(from, append(make([]byte, 0, size), data...))
	}
	switch {
	case err == nil || err == io.EOF: //nolint:errorlint // only a bare EOF is a clean end
		return data, nil
	case ctx.Err() != nil && r.waited > stallTime:
		return nil, memory.ErrNoRoom // the site cannot be blamed for time that the call spent waiting here
	case r.wire.stalled.Load():
		return nil, ErrStalled
	}
	return nil, r.wire.blame(err)
}

// fillWatched is fill, but closes the connection if the body stalls while others need its room.
func (r *bodyReader) fillWatched(from io.Reader, buffer []byte) ([]byte, error) {
	if cap(buffer) <= memory.Allowance {
		return fill(from, buffer)
	}
	filled := make(chan struct{})
	defer close(filled)
	go func() {
		for before, since := r.wire.received.Load(), time.Now(); ; {
			select {
			case <-filled:
				return
			case <-time.After(stallTime / 8):
			}
			if received := r.wire.received.Load(); received-before >= stallBytes {
				before, since = received, time.Now()
			} else if time.Since(since) >= stallTime && r.room.Wanted() {
				r.wire.stalled.Store(true)
				_ = r.wire.Close() // the read that this interrupts reports the failure
				return
			}
		}
	}()
	return fill(from, buffer)
}

// fill reads until buffer is at its capacity, or from fails or gives io.EOF.
func fill(from io.Reader, buffer []byte) ([]byte, error) {
	for len(buffer) < cap(buffer) {
		n, err := from.Read(buffer[len(buffer):cap(buffer)])
		if buffer = buffer[:len(buffer)+n]; err != nil {
			return buffer, err
		}
	}
	return buffer, nil
}

// wire is a body as it comes over the connection. It remembers the connection's own failure.
type wire struct {
	io.ReadCloser
	err      error
	received atomic.Int64
	stalled  atomic.Bool
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	w.received.Add(int64(n))
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// blame returns the connection's failure if it had one. Otherwise err is a decoder's, and the bytes are at fault.
func (w *wire) blame(err error) error {
	if w.err != nil {
		return w.err
	}
	return badEncoding(err)
}
