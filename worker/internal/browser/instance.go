package browser

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/egress"
)

// instance is one running Chromium. It routes each event to the tab it belongs to.
type instance struct {
	process *devtools.Process
	root    devtools.Session
	guard   *egress.Guard
	// alive ends when the browser has gone.
	alive context.Context
	died  context.CancelFunc
	// killedAt is when the pool last killed a process that all pages share, for its size or for hanging.
	killedAt atomic.Pointer[time.Time]

	// Guarded by the pool.
	userAgent    string
	calls, inUse int
	retired      bool

	mu       sync.Mutex
	spares   []*tab
	tabs     map[cdp.BrowserContextID]*tab
	sessions map[target.SessionID]*tab
}

func launch(path string, flags []string, guard *egress.Guard) (*instance, error) {
	process, err := devtools.Start(path, flags, environment())
	if err != nil {
		return nil, err
	}
	b := &instance{
		process: process, root: process.Session(""), guard: guard,
		tabs: map[cdp.BrowserContextID]*tab{}, sessions: map[target.SessionID]*tab{},
	}
	b.alive, b.died = context.WithCancel(context.Background())
	// Every new page and shared or service worker is held until it has been set up.
	devtools.Send(b.root, target.SetAutoAttach,
		target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	return b, nil
}

// serve returns when the browser has gone.
func (b *instance) serve() {
	b.process.Serve(b.route)
	b.mu.Lock()
	b.died()
	spares := b.spares
	b.spares = nil
	b.mu.Unlock()
	for _, t := range spares {
		t.close()
	}
}

func (b *instance) route(e devtools.Event) {
	b.mu.Lock()
	t := b.sessions[e.Session]
	devtools.On(e, target.AttachedToTarget, func(attached target.EventAttachedToTarget) {
		if t == nil {
			t = b.tabs[attached.TargetInfo.BrowserContextID]
		}
		if t != nil {
			b.sessions[attached.SessionID] = t
		}
	})
	devtools.On(e, target.DetachedFromTarget, func(detached target.EventDetachedFromTarget) {
		t = b.sessions[detached.SessionID]
		delete(b.sessions, detached.SessionID)
	})
	b.mu.Unlock()
	if t != nil {
		t.handle(e)
	}
}

// take returns a tab that was made ahead, or else a new one.
func (b *instance) take() *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.spares) == 0 {
		return newTab(b)
	}
	t := b.spares[0]
	b.spares = b.spares[1:]
	return t
}

// makeSpare starts a tab for a later call, and returns it. It returns nil if there are enough.
func (b *instance) makeSpare() *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.spares) >= maxSpares || b.alive.Err() != nil {
		return nil
	}
	t := newTab(b)
	b.spares = append(b.spares, t)
	return t
}

func (b *instance) remember(t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabs[t.context] = t
}

func (b *instance) forget(t *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.tabs, t.context)
	for id, owner := range b.sessions {
		if owner == t {
			delete(b.sessions, id)
		}
	}
}

// must runs a step that a healthy browser finishes at once, and stops a browser that does not.
func (b *instance) must(step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := step(ctx)
	if err != nil && ctx.Err() != nil {
		b.killedAt.Store(new(time.Now()))
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, devtools.ErrGone)) {
		b.process.Stop()
		return b.process.Exit()
	}
	return err
}

// idleBytes returns the memory that the browser holds apart from its pages.
func (b *instance) idleBytes() (bytes int64) {
	_ = b.must(func(ctx context.Context) error {
		parts, err := b.process.Parts(ctx)
		for _, part := range parts {
			if !part.Renderer {
				bytes += part.Bytes
			}
		}
		return err
	})
	return bytes
}

// kill ends a process that has grown too large.
func (b *instance) kill(part devtools.Part) {
	if !part.Renderer {
		b.killedAt.Store(new(time.Now()))
	}
	b.process.Kill(part)
}

func (b *instance) killedSince(t time.Time) bool {
	at := b.killedAt.Load()
	return at != nil && at.After(t)
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
