// Command benchworker is the process that the benchmark measures: valet serve's
// handler, log and tracing, with the in-memory store and a publisher that drops
// each reply once it is encoded.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	_ "net/http/pprof" // the benchmark's -profile flag reads it
	"os"
	"runtime"
	"sync/atomic"

	"github.com/askvalet/valet/functions/internal/heap"
	"github.com/askvalet/valet/functions/internal/push"
	"github.com/askvalet/valet/functions/internal/telemetry"
	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

func main() { heap.Tuned(func() { log.Fatal(serve()) }) }

func serve() error {
	runtime.MemProfileRate = 0 // as in valet, which does not link the profiler
	cfg, err := worker.LoadConfig(os.Environ())
	if err != nil {
		return err
	}
	logger := telemetry.NewLogger(io.Discard, "bench")
	tracing, err := telemetry.NewTracing(context.Background(), telemetry.Service{}, logger)
	if err != nil {
		return err
	}
	var ok, bystanders, published atomic.Int64
	var paused atomic.Bool
	w, err := worker.New(cfg, func(ctx context.Context, msg shared.Message) error {
		if paused.Load() { // as when Pub/Sub does not answer, and its client keeps a copy
			held := bytes.Clone(msg.Data)
			<-ctx.Done()
			runtime.KeepAlive(held)
			return ctx.Err()
		}
		published.Add(int64(len(msg.Data)))
		if msg.Attributes[shared.AttrType] == shared.TypeBilling && bytes.Contains(msg.Data, []byte(`"outcome":"ok"`)) {
			ok.Add(1)
			if msg.Attributes[shared.AttrAccount] == "bystander" {
				bystanders.Add(1)
			}
		}
		return nil
	}, worker.Options{Log: logger, Tracing: tracing})
	if err != nil {
		return err
	}
	http.Handle("/", push.NewHandler(w.Handle, logger))
	http.HandleFunc("/parse", parse)
	http.HandleFunc("/pause", func(http.ResponseWriter, *http.Request) { paused.Store(true) })
	http.HandleFunc("/stats", func(w http.ResponseWriter, _ *http.Request) {
		// The second collection empties the pools.
		runtime.GC()
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		_ = json.NewEncoder(w).Encode(struct{ OK, BystandersOK, Published, Heap, Goroutines int64 }{
			ok.Load(), bystanders.Load(), published.Load(), int64(memory.HeapAlloc), int64(runtime.NumGoroutine()),
		})
	})
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil)
}
