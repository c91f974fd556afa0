package browser

import (
	"context"
	"sync"
)

type housekeepingKey struct{}

// WithHousekeeping returns a context for one call, and a function that waits for
// what the call left the pool to do: closing its tab, making one ahead and
// replacing a browser. That work does not delay the answer. But it has time
// limits, so a host that gives no CPU between requests must wait for it.
func WithHousekeeping(ctx context.Context) (_ context.Context, finish func()) {
	work := new(sync.WaitGroup)
	return context.WithValue(ctx, housekeepingKey{}, work), work.Wait
}

// housekeep runs work in the background, on behalf of the call that ctx belongs to.
func housekeep(ctx context.Context, work func()) {
	if call, ok := ctx.Value(housekeepingKey{}).(*sync.WaitGroup); ok {
		call.Go(work)
		return
	}
	go work()
}

// discard closes a tab, replaces its browser if that has grown, and then calls done.
func (p *Pool) discard(ctx context.Context, t *tab, done func()) {
	housekeep(ctx, func() {
		defer p.running.Done()
		defer done()
		t.close()
		if b := t.browser; p.release(b, b.idleBytes()) {
			b.process.Stop()
		}
	})
}

// release ends one use of a browser, and reports whether it was a retired browser's last.
func (p *Pool) release(b *instance, idleBytes int64) (last bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current[b.userAgent] == b && (idleBytes > p.idleBytes || b.calls >= maxCalls) {
		p.log.Info("replacing the browser", "user_agent", b.userAgent, "bytes", idleBytes, "calls", b.calls)
		b.retired = true
		delete(p.current, b.userAgent)
	}
	b.inUse--
	return b.retired && b.inUse == 0
}
