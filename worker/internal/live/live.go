// Package live holds a setting that an operator can change while workers run.
//
// Cloud Run gives a worker no CPU between requests, so nothing here runs in the
// background: the call that finds a value too old reads it again.
package live

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	// MaxAge is how long a value is used, counted from when its read began. So a
	// change reaches every call that starts MaxAge after it.
	MaxAge = 30 * time.Second

	// A call has no answer without a first value, so it waits longer for that.
	firstReadTimeout = 10 * time.Second
	rereadTimeout    = 3 * time.Second
	// retryAfter is how long the last good value serves after a read has failed.
	retryAfter = 10 * time.Second
)

// Value is one setting. It is safe for concurrent use.
type Value[T any] struct {
	name string
	read func(context.Context) (T, error)
	log  *slog.Logger

	// reading holds a token while a read is under way, so that calls share it.
	reading chan struct{}
	last    atomic.Pointer[outcome[T]]
}

// outcome is what the latest read left: a value, or why there has never been one.
type outcome[T any] struct {
	value   T
	err     error
	expires time.Time
}

// New returns a value that read supplies. It reads nothing yet. The name
// completes "reading ..." in errors and logs, as in "the site settings".
func New[T any](name string, read func(context.Context) (T, error), log *slog.Logger) *Value[T] {
	return &Value[T]{name: name, read: read, log: log, reading: make(chan struct{}, 1)}
}

// Get returns the value, which callers share and must not change. If it cannot be
// read again, Get logs that and returns the last good one. An error means that
// there has never been a value, which is Valet's own fault, or that ctx has ended.
func (v *Value[T]) Get(ctx context.Context) (T, error) {
	seen := v.last.Load()
	if seen != nil && time.Now().Before(seen.expires) {
		return seen.value, nil
	}
	select {
	case v.reading <- struct{}{}:
		defer func() { <-v.reading }()
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
	latest := v.last.Load()
	if latest == seen { // otherwise another call has read it meanwhile
		latest = v.reread(ctx, seen)
		v.last.Store(latest)
	}
	return latest.value, latest.err
}

// Last returns the value that Get last had, or the zero one. It never blocks.
func (v *Value[T]) Last() (value T) {
	if last := v.last.Load(); last != nil {
		value = last.value
	}
	return value
}

func (v *Value[T]) reread(ctx context.Context, last *outcome[T]) *outcome[T] {
	hasValue := last != nil && last.err == nil
	timeout := firstReadTimeout
	if hasValue {
		timeout = rereadTimeout
	}
	// Other calls wait for this read, so the end of this call must not fail it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	began := time.Now()
	value, err := v.read(ctx)
	switch {
	case err == nil:
		return &outcome[T]{value: value, expires: began.Add(MaxAge)}
	case hasValue:
		v.log.ErrorContext(ctx, "going on with the last settings", "settings", v.name, "error", err.Error())
		return &outcome[T]{value: last.value, expires: time.Now().Add(retryAfter)}
	default:
		return &outcome[T]{err: fmt.Errorf("reading %s: %w", v.name, err)}
	}
}
