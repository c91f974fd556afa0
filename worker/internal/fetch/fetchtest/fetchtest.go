// Package fetchtest runs page tools as the executor does, against sites that a test plays.
package fetchtest

import (
	"context"
	"crypto/x509"
	"errors"
	"log/slog"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/robots"
	"github.com/askvalet/valet/worker/internal/testkit"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Gate returns a gate that admits loopback, and trusts only the certificates of these sites.
func Gate(t testing.TB, rules fetch.Rules, trusted ...*testkit.Site) *fetch.Gate {
	roots := x509.NewCertPool()
	for _, site := range trusted {
		roots.AddCert(site.Certificate())
	}
	client := egress.NewClient(testkit.Guard(), roots)
	t.Cleanup(client.Close)
	return fetch.NewGate(
		rules, client, robots.NewChecker(client, nil, slog.New(slog.DiscardHandler)), nil, slog.Default(),
	)
}

// Run calls a tool under the time limit that its arguments set.
func Run[O any](ctx context.Context, subject tool.Tool, call *tool.Call, args shared.Args[O]) (*O, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	job, err := subject.Prepare(raw)
	if err != nil {
		return nil, err
	}
	if job.Timeout == 0 {
		job.Timeout = tool.MaxTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, job.Timeout)
	defer cancel()
	out, err := job.Run(ctx, call)
	typed, _ := out.(*O)
	return typed, err
}

// Outcome returns the code that a call with this error ends in.
func Outcome(err error) shared.Code {
	if answer, ok := errors.AsType[*shared.Error](err); ok {
		return answer.Code
	} else if err != nil {
		return shared.InternalError
	}
	return shared.OK
}

// Want ends the test unless err is an answer with this code, and returns the answer.
func Want(t testing.TB, err error, code shared.Code) *shared.Error {
	t.Helper()
	if Outcome(err) != code {
		t.Fatalf("got %v, want %s", err, code)
	}
	answer, _ := errors.AsType[*shared.Error](err)
	return answer
}
