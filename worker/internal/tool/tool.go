// Package tool is the seam between the executor and the tools: a tool is a
// typed function, and never sees a message's bytes.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"github.com/askvalet/valet/shared"
)

// Limits on the time that one call may take.
const (
	DefaultTimeout = 30 * time.Second
	MinTimeout     = time.Second
	MaxTimeout     = 60 * time.Second
	// MaxQueueWait is how long a browser tool may wait for a free page before
	// its time limit starts.
	MaxQueueWait = 15 * time.Second
)

// Info describes a tool to the command line, MCP and the docs.
type Info struct {
	// Description helps a model choose. Its first sentence is the summary.
	Description string
	// Positional names the arguments that the command line takes without a flag.
	Positional []string
	// Missing says what the deployment lacks to run the tool, and how to supply
	// it. If it is set, every call is answered not_configured.
	Missing string
	// Browser marks a tool that runs on the browser worker. Such a tool queues
	// for up to MaxQueueWait and then applies Call.Timeout itself. For any other,
	// the context already ends at the time limit.
	Browser bool
	// Provider marks a tool that asks only a data provider's API. The bot page tells site owners that any other tool
	// visits their sites.
	Provider bool
}

// Tool is one tool, with its types erased.
type Tool struct {
	Info
	Name         string
	Args, Output reflect.Type
	// Prepare decodes arguments. It does no I/O, and its error is a *shared.Error.
	Prepare func(args json.RawMessage) (Job, error)
}

// Names returns the name of each tool.
func Names(tools []Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

// Job is a tool bound to its arguments.
type Job struct {
	// Timeout is the call's timeout_s argument, or 0 if it has none.
	Timeout time.Duration
	// Run returns the output to encode, or nil.
	Run func(context.Context, *Call) (any, error)
}

// Call is what a tool knows of the call that it serves.
type Call struct {
	Account, ID string
	// Attempt is 1, unless an earlier attempt failed through Valet's own fault.
	Attempt int
	Timeout time.Duration
	Trail   Trail
}

// Timed is the arguments of a tool that takes timeout_s.
type Timed interface {
	TimeoutSeconds() float64
}

// New makes a tool of a function. An error from run that is a *shared.Error is
// the call's answer, and may come with output. Any other error is Valet's own
// fault: nothing is billed and the call is delivered again. The executor
// recognises shutdown and the caller's deadline itself, so run may report any
// ended context as a time-out. If A is Timed, the call sets its own time limit.
func New[A shared.Args[O], O any](info Info, run func(context.Context, *Call, A) (*O, error)) Tool {
	var zero A
	prepare := func(raw json.RawMessage) (job Job, err error) {
		var args A
		if len(raw) > 0 {
			if err := decodeArgs(zero.Tool(), raw, &args); err != nil {
				return job, err
			}
		}
		if timed, ok := any(args).(Timed); ok {
			job.Timeout, err = timeout(timed.TimeoutSeconds())
		}
		job.Run = func(ctx context.Context, call *Call) (any, error) {
			out, err := run(ctx, call, args)
			if out == nil {
				return nil, err
			}
			return out, err
		}
		return job, err
	}
	return Tool{
		Info: info, Name: zero.Tool(), Prepare: prepare,
		Args: reflect.TypeFor[A](), Output: reflect.TypeFor[O](),
	}
}

func timeout(seconds float64) (time.Duration, error) {
	least, most := MinTimeout.Seconds(), MaxTimeout.Seconds()
	if seconds != 0 && (seconds < least || seconds > most) {
		return 0, Invalid("timeout_s is %v; it must be from %v to %v", seconds, least, most)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// Tickets hands out things that only one call may have, across all workers.
type Tickets interface {
	// Take gives key to holder until expires, unless another holder has it. It
	// reports true again for the holder that has it. Any strings will do: they
	// are hashed. It costs one write, and one read more if the key was taken.
	// An error is Valet's own fault.
	Take(ctx context.Context, key, holder string, expires time.Time) (bool, error)
}
