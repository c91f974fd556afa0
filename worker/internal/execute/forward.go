package execute

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/askvalet/valet/shared"
)

// Attributes of a call that a worker has passed on to another topic.
const (
	// attrForwarded holds the ID of the caller's message, and attrPublished its publish time.
	attrForwarded = "forwarded_from"
	attrPublished = "first_published"
	// attrOverflowed marks a call in an overflow topic, which is never passed on again.
	attrOverflowed = "overflowed"
)

// messageID is the ID that the caller's publish returned.
func (d *delivery) messageID() string { return cmp.Or(d.msg.Attributes[attrForwarded], d.msg.ID) }

// published is when the caller published the call, or zero if that is not known.
func (d *delivery) published() time.Time {
	if first, err := time.Parse(time.RFC3339Nano, d.msg.Attributes[attrPublished]); err == nil {
		return first
	}
	return d.msg.PublishTime
}

// forwardedCopy returns the message as another topic gets it.
func (d *delivery) forwardedCopy() shared.Message {
	attrs := map[string]string{attrForwarded: cmp.Or(clip(d.messageID(), shared.MaxLabelBytes), "unknown")}
	if at := d.published(); !at.IsZero() {
		attrs[attrPublished] = at.UTC().Format(time.RFC3339Nano)
	}
	return shared.Message{Data: d.msg.Data, Attributes: attrs}
}

func (e *Executor) forwardToBrowser(ctx context.Context, d *delivery) error {
	return e.publish(ctx, d, e.Browser, "call to the browser topic", d.forwardedCopy())
}

// overflow moves a call to the overflow topic, and reports whether it did. If it
// could not, the call runs here: a nack would slow every account's deliveries.
func (e *Executor) overflow(ctx context.Context, d *delivery) bool {
	msg := d.forwardedCopy()
	msg.Attributes[attrOverflowed] = "true"
	err := e.publish(ctx, d, e.Overflow, "call to the overflow topic", msg)
	if err != nil {
		e.Log.ErrorContext(ctx, "running a call beyond its account's share", "error", err.Error())
	}
	return err == nil
}

// mayOverflow is false for a call that needs no tool, since answering it is as quick as moving it.
func (e *Executor) mayOverflow(d *delivery) bool {
	return e.Overflow != nil && d.job.answer == nil && d.msg.Attributes[attrOverflowed] == "" && !d.late()
}

// shares counts the calls that each account has running on this worker.
type shares struct {
	mu        sync.Mutex
	total     int
	byAccount map[string]int
}

// enterWithin counts a call in, unless its account already has as many running
// as there are slots still free. So one busy account gets half of the slots and
// two get a third each, some stay free, and an account's only call always enters.
// It is the dynamic threshold by which network switches share a buffer.
func (s *shares) enterWithin(account string, slots int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if own := s.byAccount[account]; own > 0 && own >= slots-s.total {
		return false
	}
	if s.byAccount == nil {
		s.byAccount = map[string]int{}
	}
	s.byAccount[account]++
	s.total++
	return true
}

func (s *shares) leave(account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total--
	if s.byAccount[account]--; s.byAccount[account] == 0 {
		delete(s.byAccount, account)
	}
}
