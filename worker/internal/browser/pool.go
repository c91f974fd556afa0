// Package browser loads pages in Chromium and keeps Valet's promises while it does.
//
// A Pool runs one instance of Chromium for each User-Agent. A call takes a tab,
// which is a browser context with a proxy of its own, and is never used again.
// A load is what happens in that tab: its navigations, the wait, and the capture.
package browser

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/tool"
)

var errClosed = errors.New("the browser pool is closed")

// Pool bounds the pages that are open at once, and replaces a browser that has
// died or grown. It is safe for concurrent use.
type Pool struct {
	config        Config
	path, missing string
	guard         *egress.Guard
	log           *slog.Logger
	queue         *queue
	queueWait     time.Duration
	idleBytes     int64

	ctx     context.Context // ends at Close
	cancel  context.CancelCauseFunc
	running sync.WaitGroup

	mu      sync.Mutex
	current map[string]*instance // by User-Agent
}

// NewPool returns a pool. It starts nothing until the first call.
func NewPool(config Config, guard *egress.Guard, log *slog.Logger) *Pool {
	p := &Pool{
		config: config, guard: guard, log: log, queue: newQueue(config.Pages),
		queueWait: tool.MaxQueueWait, idleBytes: maxIdleBytes, current: map[string]*instance{},
	}
	p.path, p.missing = config.locate()
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	return p
}

// Missing says how to install the browser, or is empty if there is one.
func (p *Pool) Missing() string { return p.missing }

// Close stops every browser and waits until it has gone. Running calls fail.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel(errClosed)
	p.mu.Unlock()
	p.running.Wait()
}

// Check starts the User-Agent's browser and opens a blank page in it. Its error
// says why that cannot be done. The browser stays, for the first call.
func (p *Pool) Check(ctx context.Context, userAgent string) error {
	if p.missing != "" {
		return errors.New(p.missing)
	}
	ctx, finish := WithHousekeeping(ctx)
	defer finish()
	t, err := p.workingTab(ctx, userAgent)
	if err == nil {
		p.discard(ctx, t, func() {})
	}
	return err
}

// open waits for a free page, and returns a tab and the function that discards it.
func (p *Pool) open(ctx context.Context, r Request) (*tab, func(), error) {
	var site string
	if r.Gate.LimitsSites() {
		site = egress.Site(r.Visit.URL)
	}
	deadline := time.Now().Add(p.queueWait)
	leave, err := p.queue.enter(ctx, r.Account, site, deadline)
	if err != nil {
		return nil, nil, err
	}
	slow := shared.Errorf(shared.RateLimited, "no browser page was ready within %v, so the page was not requested",
		p.queueWait).After(5 * time.Second)
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, slow)
	defer cancel()
	t, err := p.workingTab(ctx, r.Visit.Profile().Agent.UserAgent)
	if err != nil {
		leave()
		return nil, nil, err
	}
	return t, func() { p.discard(ctx, t, leave) }, nil
}

// workingTab returns a tab that answers. A browser or a spare tab may have died
// while it was idle. Nothing has been requested yet, so trying the others and
// then a new one is no retry of the page.
func (p *Pool) workingTab(ctx context.Context, userAgent string) (t *tab, err error) {
	for range maxSpares + 1 {
		if t, err = p.take(userAgent); err != nil {
			break
		}
		if err = t.await(ctx); err == nil {
			return t, nil
		}
		p.discard(ctx, t, func() {})
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return nil, fmt.Errorf("starting %s (if it has no usable sandbox, see VALET_BROWSER_NO_SANDBOX): %w", p.path, err)
}

// take returns a tab of the User-Agent's browser, which it starts if need be.
func (p *Pool) take(userAgent string) (*tab, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, errClosed
	}
	b := p.current[userAgent]
	if b == nil || b.process.Exit() != nil {
		var err error
		if b, err = launch(p.path, p.config.flags(userAgent), p.guard); err != nil {
			return nil, err
		}
		b.userAgent, p.current[userAgent] = userAgent, b
		p.running.Go(func() { p.serve(b) })
	}
	b.calls++
	b.inUse++
	p.running.Add(1) // until discard
	return b.take(), nil
}

func (p *Pool) serve(b *instance) {
	defer context.AfterFunc(p.ctx, b.process.Stop)()
	b.serve()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !b.retired && p.ctx.Err() == nil {
		// Its last words stay out of the log, since they may quote a page.
		p.log.Warn("the browser died or hung, and the next call starts another", "user_agent", b.userAgent)
	}
}
