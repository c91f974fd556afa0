package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/askvalet/valet/functions/cmd/valet/internal/backend"
	"github.com/askvalet/valet/functions/cmd/valet/internal/terminal"
	"github.com/askvalet/valet/shared"
)

const (
	defaultConcurrency = 8
	maxConcurrency     = 1000
)

func (a *app) callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call [FILE]",
		Short: "Run calls from a file or standard input",
		Long: `Run calls and print every reply message, one a line, as each call ends. A call is a
JSON object, on one line or on several, alone, in an array or in a fenced block.
Without --project it needs no id or account. A bad call is answered like any other,
and is also reported by its line on standard error. The exit status is 0 once every
call is answered.`,
		Example: `  echo '{"tool":"scrape","args":{"url":"example.com"}}' | valet call`,
		Args:    cobra.MaximumNArgs(1),
	}
	concurrency := cmd.Flags().IntP("concurrency", "c", defaultConcurrency, "how many calls run at once")
	connect := a.backendFlags(cmd.Flags())
	cmd.RunE = run(func(ctx context.Context, args []string) error {
		if *concurrency < 1 || *concurrency > maxConcurrency {
			return usagef("--concurrency is %d; it must be from 1 to %d", *concurrency, maxConcurrency)
		}
		in := a.In
		if len(args) == 1 && args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return usageError{err}
			}
			defer file.Close()
			in = file
		}
		b, err := connect(ctx)
		if err != nil {
			return err
		}
		defer b.Close()
		return (&batch{app: a, backend: b, progress: terminal.Is(a.Err), latest: map[callKey]chan struct{}{}}).run(
			ctx, in, *concurrency,
		)
	})
	return cmd
}

// batch is one run of valet call.
type batch struct {
	*app
	backend  backend.Backend
	progress bool

	mu sync.Mutex
	// latest is closed when the last line so far with that key has been answered.
	latest                       map[callKey]chan struct{}
	answered, failed, unanswered int
}

type callKey struct {
	ID      string `json:"id"`
	Account string `json:"account"`
}

func (b *batch) run(ctx context.Context, in io.Reader, concurrency int) error {
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(concurrency)
	_, local := b.backend.(*backend.Embedded)
	readErr := eachCall(ctx, in, func(number int, line []byte) {
		if local {
			line = withIdentity(line, number)
		}
		wait, done := b.queue(line)
		calls.Go(func() error {
			defer done()
			wait()
			replies, err := b.backend.Exchange(ctx, line)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return b.print(number, replies, err)
		})
	})
	err := calls.Wait()
	if b.progress {
		_, _ = fmt.Fprintln(b.Err)
	}
	switch {
	case err != nil:
		return err
	case readErr == nil && b.unanswered > 0:
		return fmt.Errorf("%d lines were not fully answered", b.unanswered)
	}
	return readErr
}

// withIdentity gives a call the id and the account that it lacks. Where nothing is kept or charged, they mean nothing.
func withIdentity(call []byte, number int) []byte {
	var fields struct {
		ID      jsontext.Value `json:"id"`
		Account jsontext.Value `json:"account"`
		Tool    jsontext.Value `json:"tool"`
	}
	if json.Unmarshal(call, &fields, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil ||
		fields.Tool == nil {
		return call
	}
	start := []byte("{")
	if fields.ID == nil {
		start = fmt.Appendf(start, `"id":"line-%d-%s",`, number, rand.Text()[:8])
	}
	if fields.Account == nil {
		start = fmt.Appendf(start, `"account":%q,`, defaultAccount)
	}
	return append(start, call[1:]...)
}

// queue orders lines that share a key, so that the first in the file is the one that runs.
func (b *batch) queue(line []byte) (wait, done func()) {
	var key callKey
	_ = json.Unmarshal(
		line, &key, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	) // the worker says what is wrong
	own := make(chan struct{})
	b.mu.Lock()
	defer b.mu.Unlock()
	previous := b.latest[key]
	b.latest[key] = own
	wait = func() {
		if previous != nil {
			<-previous
		}
	}
	return wait, func() {
		close(own)
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.latest[key] == own {
			delete(b.latest, key)
		}
	}
}

// print writes one line's replies together. Its error is that of the output.
func (b *batch) print(number int, replies []shared.Message, unanswered error) error {
	var out []byte
	var answer struct {
		Error *shared.Error `json:"error"`
	}
	for _, reply := range replies {
		out = append(append(out, terminal.JSON(reply.Data)...), '\n')
		if answer.Error == nil && reply.Attributes[shared.AttrType] != shared.TypeBilling {
			_ = json.Unmarshal(
				reply.Data, &answer, jsontext.AllowDuplicateNames(true),
			) // only for the count and the note
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.progress {
		_, _ = io.WriteString(b.Err, "\r\x1b[K")
	}
	if _, err := b.Out.Write(out); err != nil {
		return err
	}
	b.count(number, answer.Error, unanswered)
	if b.progress {
		_, _ = fmt.Fprintf(b.Err, "%d answered, %d of them with an error", b.answered, b.failed)
	}
	return nil
}

func (b *batch) count(number int, answer *shared.Error, unanswered error) {
	if unanswered != nil {
		b.unanswered++
		b.note("line %d: %v", number, unanswered)
		return
	}
	b.answered++
	if answer == nil {
		return
	}
	b.failed++
	if code := answer.Code; code == shared.InvalidCall || code == shared.UnknownTool || code == shared.IDConflict {
		b.note("line %d: %v", number, answer)
	}
}
