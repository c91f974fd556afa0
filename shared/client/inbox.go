package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/askvalet/valet/shared"
)

// noticeGrace is how long already_completed waits for the result that it speaks
// of, which Pub/Sub may deliver later although it was published first.
const noticeGrace = 2 * time.Second

// Inbox matches replies to the messages that are waiting for them, and drops
// repeats. A Client has one; an agent whose replies are pushed to it uses its
// own. It is safe for concurrent use.
type Inbox struct {
	prefix       string
	mu           sync.Mutex
	bySubmission map[string]*Pending
	byKey        map[callKey][]*Pending
	// held and taken are for a subscription that outlives the process: see handOver.
	held  map[callKey]*heldResult
	taken recentKeys
}

type callKey struct{ account, id string }

func keyOf(msg *shared.Message) callKey {
	return callKey{msg.Attributes[shared.AttrAccount], msg.Attributes[shared.AttrCallID]}
}

// usable is false for the result of a message that had no id or no account.
func (k callKey) usable() bool { return k.account != "" && k.id != "" }

// NewInbox returns an empty inbox.
func NewInbox() *Inbox {
	return &Inbox{
		prefix:       rand.Text()[:16] + "-",
		bySubmission: map[string]*Pending{},
		byKey:        map[callKey][]*Pending{},
		held:         map[callKey]*heldResult{},
	}
}

// Pending is the replies to one message.
type Pending struct {
	// Submission is the value for the message's shared.AttrSubmission attribute.
	Submission string

	inbox   *Inbox
	key     callKey
	changed chan struct{}
	replies replies // guarded by inbox.mu
}

// replies holds the first of each kind.
type replies struct {
	result, billing, notice *shared.Message
	// twin is a result for the same key that answered another message.
	twin *shared.Message
}

// Expect makes ready for the replies to a message that is about to be published.
// account and id may be empty if they are not known. The caller calls Forget.
func (in *Inbox) Expect(account, id string) *Pending {
	p := &Pending{Submission: in.prefix + rand.Text(), inbox: in, key: callKey{account, id}}
	p.changed = make(chan struct{}, 1)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.bySubmission[p.Submission] = p
	if id != "" {
		in.byKey[p.key] = append(in.byKey[p.key], p)
	}
	if held := in.held[p.key]; held != nil {
		p.replies.twin = held.msg
	}
	return p
}

// Forget stops collecting replies.
func (p *Pending) Forget() {
	in := p.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.bySubmission, p.Submission)
	in.byKey[p.key] = slices.DeleteFunc(in.byKey[p.key], func(q *Pending) bool { return q == p })
	if len(in.byKey[p.key]) == 0 {
		delete(in.byKey, p.key)
	}
}

// Deliver takes one message of the reply topic. It never blocks, and drops what nobody expects.
func (in *Inbox) Deliver(msg shared.Message) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.deliver(msg)
}

// deliver reports whether anybody expects the message. The caller holds in.mu.
func (in *Inbox) deliver(msg shared.Message) (expected bool) {
	kind := msg.Attributes[shared.AttrType]
	if p := in.bySubmission[msg.Attributes[shared.AttrSubmission]]; p != nil {
		expected = true
		switch kind {
		case shared.TypeResult:
			p.keep(&p.replies.result, &msg)
		case shared.TypeBilling:
			p.keep(&p.replies.billing, &msg)
		case shared.TypeNotice:
			p.keep(&p.replies.notice, &msg)
		}
	}
	if kind == shared.TypeResult {
		for _, p := range in.byKey[keyOf(&msg)] {
			p.keep(&p.replies.twin, &msg)
			expected = true
		}
	}
	return expected
}

func (p *Pending) keep(slot **shared.Message, msg *shared.Message) {
	*slot = cmp.Or(*slot, msg)
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// await returns the replies once they are enough, or with ctx's error.
func (p *Pending) await(ctx context.Context, enough func(replies) bool) (replies, error) {
	for {
		p.inbox.mu.Lock()
		r := p.replies
		p.inbox.mu.Unlock()
		if enough(r) {
			return r, nil
		}
		select {
		case <-p.changed:
		case <-ctx.Done():
			return r, context.Cause(ctx)
		}
	}
}

// Result waits for the call's result. It returns a notice only if no result
// comes: the key is another call's, or the result went to an earlier sender.
func (p *Pending) Result(ctx context.Context) (*shared.Result, error) {
	r, err := p.await(ctx, func(r replies) bool { return r.result != nil || r.notice != nil })
	if err != nil {
		return nil, err
	}
	answer, err := decodeResult(p.inbox.take(cmp.Or(r.result, r.notice)))
	if err != nil || answer.Outcome() != shared.AlreadyCompleted {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, noticeGrace)
	defer cancel()
	r, _ = p.await(ctx, func(r replies) bool { return r.result != nil || r.twin != nil })
	return decodeResult(p.inbox.take(cmp.Or(r.result, r.twin, r.notice)))
}

// Replies waits until the message is fully answered, and returns each reply
// once: a result and a billing event, a notice, or a result alone if the message
// had no usable id and account.
func (p *Pending) Replies(ctx context.Context) (messages []shared.Message, _ error) {
	r, err := p.await(ctx, func(r replies) bool {
		return r.notice != nil || r.result != nil && (r.billing != nil || !keyOf(r.result).usable())
	})
	for _, msg := range []*shared.Message{r.result, r.billing, r.notice} {
		if msg != nil {
			messages = append(messages, *p.inbox.take(msg))
		}
	}
	return messages, err
}

func decodeResult(msg *shared.Message) (*shared.Result, error) {
	var result shared.Result
	if err := json.Unmarshal(msg.Data, &result); err != nil {
		return nil, fmt.Errorf("the reply is not a result: %w", err)
	}
	return &result, nil
}
