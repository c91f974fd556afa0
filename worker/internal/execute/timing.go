package execute

import (
	"time"

	"github.com/askvalet/valet/worker/internal/tool"
)

// The times that the platform's settings must leave room for.
const (
	// MaxMargin is the default, and the most, that a lease adds to a call's time limit.
	MaxMargin = 30 * time.Second
	// MaxLease is the lease of a browser call with the longest time limit.
	MaxLease = tool.MaxQueueWait + tool.MaxTimeout + MaxMargin
	// MaxDelivery is the longest that one delivery takes: it may wait out another's
	// lease and then use its own. The ack deadline and Cloud Run's time-out exceed it.
	MaxDelivery = maxWait + MaxLease + MaxMargin
	// RecordTTL outlives Pub/Sub's longest retention, 31 days.
	RecordTTL = 32 * 24 * time.Hour

	// maxWait is how long a duplicate waits for others before it is delivered again.
	maxWait = MaxLease + MaxMargin
)

// Timing holds the times that an operator can set.
type Timing struct {
	// Timeout is the time limit of a call that gives none.
	Timeout time.Duration
	// Margin is what a lease adds to the time limit, for claiming, publishing and settling.
	Margin time.Duration
}

// Step bounds one store or publish step, so that three fit in the margin.
func (t Timing) Step() time.Duration { return t.Margin / 3 }
