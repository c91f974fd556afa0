// Package client submits calls to a Valet deployment and consumes its billing
// events. With PUBSUB_EMULATOR_HOST set it uses that emulator.
package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"cloud.google.com/go/pubsub/v2"

	"github.com/askvalet/valet/shared"
)

const (
	// deadlineGrace is how long past a call's deadline its last result, such as deadline_passed, is awaited.
	deadlineGrace = 2 * time.Second
	// publishGrace is how long Close waits for calls that Pub/Sub has not yet taken.
	publishGrace = time.Second
)

// Config says where a deployment is and who is calling.
type Config struct {
	Project string
	// Account is billed for each call that names no account of its own.
	Account string
	// CallsTopic and ReplyTopic default to valet-calls and valet-replies.
	CallsTopic, ReplyTopic string
	// Subscription is where the replies arrive. No other process may read it. If it
	// is empty, the client makes one that gets only its own replies, and deletes it on Close.
	Subscription string
	// ReplyTo is the label that Subscription's filter asks for, if it has one.
	ReplyTo string
	// Unclaimed, if set, takes the results on Subscription that no call is waiting for, such as those of
	// an agent that was restarted. It gets several at a time, and may get one twice. A result stays on
	// the subscription if Unclaimed is nil or returns an error, and repeating the call under its ID takes it.
	Unclaimed ResultHandler
}

// Client submits calls, any number at once, and waits for their replies on one
// subscription. It is safe for concurrent use.
type Client struct {
	cfg     Config
	pubsub  *pubsub.Client
	calls   *pubsub.Publisher
	inbox   *Inbox
	replies *subscription
}

// New connects to a deployment.
func New(ctx context.Context, cfg Config) (*Client, error) {
	ps, err := pubsub.NewClient(context.WithoutCancel(ctx), cfg.Project)
	if err != nil {
		return nil, fmt.Errorf("connecting to Pub/Sub: %w", err)
	}
	c := &Client{cfg: cfg, pubsub: ps, inbox: NewInbox()}
	c.calls = ps.Publisher(cmp.Or(cfg.CallsTopic, "valet-calls"))
	c.calls.PublishSettings.DelayThreshold = time.Millisecond
	if c.replies, err = subscribe(ctx, ps, cfg, c.inbox); err != nil {
		return nil, errors.Join(err, ps.Close())
	}
	return c, nil
}

// Close ends every wait and frees the client's subscription.
func (c *Client) Close() error {
	// Stop waits for as long as the publisher retries, which is a minute when Pub/Sub cannot be reached.
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		c.calls.Stop()
	}()
	select {
	case <-stopped:
	case <-time.After(publishGrace):
	}
	return errors.Join(c.replies.close(), c.pubsub.Close())
}

// Done is closed when the client can no longer receive replies: it was closed, or its subscription
// failed for good. Every call then ends with the cause.
func (c *Client) Done() <-chan struct{} { return c.replies.alive.Done() }

// Run calls the tool that args belong to. If the call fails, the error is a
// *shared.Error; with http_error there is output too.
func Run[O any](ctx context.Context, c *Client, args shared.Args[O]) (*O, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	result, err := c.Do(ctx, shared.Call{Tool: args.Tool(), Args: raw})
	if err != nil {
		return nil, err
	}
	var output *O
	if len(result.Output) > 0 {
		if err := json.Unmarshal(result.Output, &output); err != nil {
			return nil, fmt.Errorf("reading the output of %s: %w", args.Tool(), err)
		}
	}
	if result.Error != nil {
		return output, result.Error
	}
	return output, nil
}

// Do submits a call and waits for its result. It fills an empty ID with a random
// one, Account and ReplyTo from the Config, and Deadline from ctx. The wait ends with
// ctx, or two seconds after the call's Deadline. An error means that no result came;
// the call may still run, and repeating it under its ID is safe.
func (c *Client) Do(ctx context.Context, call shared.Call) (*shared.Result, error) {
	call.ID = cmp.Or(call.ID, rand.Text())
	call.Account = cmp.Or(call.Account, c.cfg.Account)
	call.ReplyTo = cmp.Or(call.ReplyTo, c.cfg.ReplyTo)
	if !call.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(time.Until(call.Deadline), 0)+deadlineGrace)
		defer cancel()
	} else if deadline, ok := ctx.Deadline(); ok {
		call.Deadline = deadline.UTC()
	}
	data, err := json.Marshal(call)
	if err != nil {
		return nil, err
	}
	return submit(ctx, c, c.inbox.Expect(call.Account, call.ID), data, (*Pending).Result)
}

// Exchange publishes a message exactly as it is, and returns what Pending.Replies
// does. The subscription must get billing events too, as the client's own does.
func (c *Client) Exchange(ctx context.Context, data []byte) ([]shared.Message, error) {
	return submit(ctx, c, c.inbox.Expect("", ""), data, (*Pending).Replies)
}

func submit[T any](
	ctx context.Context, c *Client, pending *Pending, data []byte, wait func(*Pending, context.Context) (T, error),
) (none T, _ error) {
	defer pending.Forget()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.replies.alive, func() { cancel(context.Cause(c.replies.alive)) })()
	msg := &pubsub.Message{Data: data, Attributes: map[string]string{shared.AttrSubmission: pending.Submission}}
	if _, err := c.calls.Publish(ctx, msg).Get(ctx); err != nil {
		return none, fmt.Errorf("publishing the call: %w", cmp.Or(context.Cause(ctx), err))
	}
	return wait(pending, ctx)
}
