package egress_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/memory"
)

// prose has words of brotli's dictionary, whose codes depend on the size of the window.
func prose(size int) []byte {
	words := strings.Fields("government information Quince available development international ripens although")
	var text []byte
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, "%s %d ", words[i/20_000%len(words)], i%977)
	}
	return text[:size]
}

func widestBrotli(t *testing.T, plain []byte) []byte {
	var out bytes.Buffer
	w := brotli.NewWriterOptions(&out, brotli.WriterOptions{Quality: 4, LGWin: 24})
	if _, err := w.Write(plain); errors.Join(err, w.Close()) != nil {
		t.Fatal("brotli cannot be written")
	}
	return out.Bytes()
}

func TestBodyOfEachSizeIsExactAndHoldsItsRoomUntilReleased(t *testing.T) {
	const limit = 3 << 20
	budget := memory.NewWithin(768 << 20)
	ctx, done := budget.Attach(t.Context())
	defer done()
	for _, size := range []int{memory.Allowance - 1, memory.Allowance, 1 << 20, limit, limit + 1} {
		plain := prose(size)
		for coding, wire := range map[string][]byte{
			"": plain, "br": widestBrotli(t, plain), "zstd": encode(t, plain, "zstd"), "deflate": encode(t, plain, "bare"),
		} {
			body, err := egress.ReadBody(ctx, response(coding, io.NopCloser(bytes.NewReader(wire))), limit)
			if err != nil || !bytes.Equal(body.Data, plain[:min(size, limit)]) || body.Cut != (size > limit) {
				t.Fatalf("%d bytes as %q differ; the error is %v", size, coding, err)
			}
			held := budget.Held()
			if body.Release(); held != cap(body.Data) || budget.Held() != 0 {
				t.Errorf("%d bytes as %q held %d, and then %d", size, coding, held, budget.Held())
			}
		}
	}
}

func TestTinyBrotliBodyThatBreaksOffHoldsNoWindowWhileItWaits(t *testing.T) {
	wire := widestBrotli(t, make([]byte, 16<<20))
	synctest.Test(t, func(t *testing.T) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 20 {
			go func() { _, _ = egress.ReadBody(t.Context(), response("br", stalling(t, wire[:len(wire)-1])), 10<<20) }()
		}
		synctest.Wait()
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
			t.Errorf("20 waiting bodies allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	})
}

// stalling returns a body that brings head and then nothing, until it is closed or the test ends.
func stalling(t *testing.T, head []byte) io.ReadCloser {
	r, w := io.Pipe()
	go func() { _, _ = w.Write(head) }()
	context.AfterFunc(t.Context(), func() { w.CloseWithError(context.Canceled) })
	return r
}

func TestStalledBodiesGiveWayOnlyWhenTheirRoomIsNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, done := memory.NewWithin(768 << 20).Attach(t.Context())
		defer done()
		large, ended := make([]byte, 9<<20), make(chan error, 20)
		stall := func() {
			_, err := egress.ReadBody(ctx, response("", stalling(t, large)), 10<<20)
			ended <- err
		}
		go stall()
		if time.Sleep(time.Minute); len(ended) > 0 {
			t.Fatalf("a slow body that was in nobody's way ended with %v", <-ended)
		}
		for range 8 {
			go stall()
			time.Sleep(time.Millisecond) // so that they take their room in one order on every run
		}
		for size, longest := range map[int]time.Duration{10_000: 0, 1 << 20: 0, len(large): 5 * time.Second} {
			began := time.Now()
			body, err := egress.ReadBody(ctx, response("", io.NopCloser(bytes.NewReader(large[:size]))), 10<<20)
			if err != nil || time.Since(began) > longest {
				t.Fatalf("%d bytes waited %v, and the error is %v", size, time.Since(began), err)
			}
			body.Release()
		}
		if err := <-ended; !errors.Is(err, egress.ErrStalled) {
			t.Errorf("got %v, want ErrStalled", err)
		}
	})
}
