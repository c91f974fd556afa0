package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser/devtools"
)

// Losses that end every call in a browser, whichever page caused them.
var (
	errBrowserDied = errors.New("the browser died")
	errNetworkDied = errors.New("the browser's network process died")
)

// watch ends the call if the browser's network process dies, and kills any
// process that grows too large. The limit on the JavaScript heap does not cover
// array buffers, canvases or the DOM.
func (l *load) watch() {
	for sleep(l.ctx, 200*time.Millisecond) {
		parts, err := l.browser.process.Parts(l.ctx)
		if err == nil && l.networkDied(parts) {
			l.fail(errNetworkDied)
		}
		for _, part := range parts {
			if part.Bytes > maxProcessBytes {
				l.browser.kill(part)
			}
		}
	}
}

// networkDied reports whether the network process that the call began with is not among parts.
// Chromium lists a process for a moment after its death, but by then it has no memory.
func (l *load) networkDied(parts []devtools.Part) bool {
	return l.network.PID != 0 && !slices.ContainsFunc(parts, func(part devtools.Part) bool {
		return part.PID == l.network.PID && (part.Bytes > 0 || l.network.Bytes == 0)
	})
}

// blame returns how a load ends, given how it seemed to. To a page, the death of
// the browser or of its network process looks like a crash or a site's failure.
func (l *load) blame(err error) error {
	l.mu.Lock()
	troubled, abusive := err != nil || l.traffic.failures > 0 || l.waiting.Err() != nil, l.abusive
	l.mu.Unlock()
	if !troubled {
		return nil
	}
	loss := l.loss(err)
	switch {
	case loss == nil:
		return err
	case abusive:
		return l.failed(loss.Error())
	case l.Attempt > 1 || l.browser.killedSince(l.began):
		// Some page may have done it, and nothing that a site does may have a message delivered again and again.
		return shared.Errorf(shared.SiteUnreachable, "%v while it loaded this page and perhaps others", loss).
			At(l.Visit.URL.String())
	}
	return fmt.Errorf("loading a page: %w", loss)
}

// loss returns errBrowserDied or errNetworkDied if that has happened during the load.
func (l *load) loss(err error) error {
	if errors.Is(err, errBrowserDied) || errors.Is(err, errNetworkDied) {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	switch parts, err := l.browser.process.Parts(ctx); {
	case errors.Is(err, devtools.ErrGone):
		return errBrowserDied
	case err == nil && l.networkDied(parts):
		return errNetworkDied
	}
	return nil
}
