package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/singleflight"

	"github.com/askvalet/valet/functions/cmd/valet/internal/backend"
	"github.com/askvalet/valet/shared"
)

// ReplyTo labels the gateway's calls, so that the subscription which agents share can leave their results out.
const ReplyTo = "valet-gateway"

var errShutdown = errors.New("the gateway is shutting down")

// dispatcher hands calls to the back end, and gives a repeat of a running call the same answer.
type dispatcher struct {
	backend backend.Backend
	log     *slog.Logger
	flights singleflight.Group
	// running is the context of every call. It is not a request's: a call that has
	// been sent will be billed, so it goes on, and a caller that comes back gets its result.
	running   context.Context
	interrupt context.CancelCauseFunc
}

func newDispatcher(b backend.Backend, log *slog.Logger) *dispatcher {
	d := &dispatcher{backend: b, log: log}
	d.running, d.interrupt = context.WithCancelCause(context.Background())
	return d
}

// answer is a result or a notice, decoded and as it came.
type answer struct {
	result  *shared.Result
	encoded []byte
}

// do blocks until the call has ended, even if its caller has gone, so that the
// call counts against its key for as long as it runs.
func (d *dispatcher) do(request context.Context, call shared.Call) (answer, *Problem) {
	if request.Err() != nil {
		return answer{}, problemf(shared.InvalidCall, "the connection closed before the call was made")
	}
	call.ID = cmp.Or(call.ID, rand.Text())
	call.ReplyTo, call.Deadline = ReplyTo, time.Now().Add(callDeadline).UTC()
	got, err, _ := d.flights.Do(flightKey(call), func() (any, error) {
		result, encoded, err := backend.Call(d.running, d.backend, call)
		return answer{result, encoded}, err
	})
	if err != nil {
		return answer{}, d.failure(call, err)
	}
	return got.(answer), nil
}

// flightKey is the same for a call and its repeats. With other arguments an id
// goes to the worker, which answers id_conflict.
func flightKey(call shared.Call) string {
	args := jsontext.Value(call.Args).Clone()
	_ = args.Format(jsontext.ReorderRawObjects(true)) // arguments that cannot be sorted count as they were written
	return strconv.Quote(call.Account) + strconv.Quote(call.ID) + call.Tool + string(args)
}

// failure words a fault of our own. The cause goes only to the log, since it names the deployment's parts.
func (d *dispatcher) failure(call shared.Call, err error) *Problem {
	const advice = "the call may still run, so repeat it with its id as the Idempotency-Key"
	problem := problemf(codeUnavailable, "the call could not be completed; %s", advice)
	switch {
	case errors.Is(err, errShutdown):
		problem = problemf(codeUnavailable, "%v; %s", errShutdown, advice)
	case errors.Is(err, backend.ErrNoAnswer):
		problem = problemf(codeNoReply, "no worker answered within %v; %s", MaxWait, advice)
	}
	problem.ID = call.ID
	d.log.Error("a call got no result", "account", call.Account, "call_id", call.ID, "tool", call.Tool, "error", err)
	return problem
}
