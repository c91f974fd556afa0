package browser

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/egress"
)

// handle takes an event of any target in the load's context. It, and all that it calls, hold l.mu.
func (l *load) handle(e devtools.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	devtools.On(e, target.AttachedToTarget, l.targetAttached)
	devtools.On(e, target.DetachedFromTarget, func(detached target.EventDetachedFromTarget) {
		l.traffic.drop(func(r request) bool { return r.session == detached.SessionID })
		if detached.SessionID == l.session.ID {
			l.fail(l.failed("the page closed itself"))
		}
	})
	w := l.windows[e.Session]
	if w != nil {
		l.handleWindow(w, e)
	}
	if w == l.main {
		l.handleMain(e)
	}
	if l.traffic.handle(e, w != nil && w != l.main); l.traffic.requests > maxRequests {
		l.cutOff()
	}
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

func (l *load) targetAttached(attached target.EventAttachedToTarget) {
	session, info := l.browser.process.Session(attached.SessionID), attached.TargetInfo
	if info.Type == pageTarget {
		l.windows[session.ID] = newWindow(session, cdp.FrameID(info.TargetID), l.Visit.URL)
		if popups := len(l.windows) - 1; popups > fatalPopups {
			l.fail(l.failed("the page would not stop opening popups"))
		} else if popups > maxPopups {
			l.cutOff()
		}
	}
	if info.Type == "iframe" {
		l.remoteFrames[cdp.FrameID(info.TargetID)] = session
	}
	l.traffic.hiddenWork()
	release(session, info.Type)
}

func (l *load) handleWindow(w *window, e devtools.Event) {
	devtools.On(e, cdpfetch.RequestPaused, func(paused cdpfetch.EventRequestPaused) { l.paused(w, paused) })
	devtools.On(e, cdppage.FrameNavigated, func(navigated cdppage.EventFrameNavigated) {
		if navigated.Frame.ID == w.frame {
			l.committed(w, navigated.Frame)
		}
	})
	devtools.On(e, cdppage.JavascriptDialogOpening, func(dialog cdppage.EventJavascriptDialogOpening) {
		if l.dialogs++; l.dialogs > maxDialogs {
			l.cutOff()
		}
		devtools.Send(
			w.session,
			cdppage.HandleJavaScriptDialog,
			cdppage.HandleJavaScriptDialogParams{Accept: dialog.Type == cdppage.DialogTypeBeforeunload},
		)
	})
}

func (l *load) handleMain(e devtools.Event) {
	devtools.On(e, network.LoadingFailed, l.loadingFailed)
	devtools.On(e, cdppage.FrameStartedLoading, func(started cdppage.EventFrameStartedLoading) {
		l.loading = l.loading || started.FrameID == l.frame
	})
	devtools.On(e, cdppage.FrameStoppedLoading, func(stopped cdppage.EventFrameStoppedLoading) {
		if stopped.FrameID == l.frame {
			l.loading = false
			l.ready()
			l.makeSpare()
		}
	})
	devtools.On(e, cdppage.NavigatedWithinDocument, func(moved cdppage.EventNavigatedWithinDocument) {
		if u, err := egress.Resolve(nil, moved.URL); err == nil && moved.FrameID == l.frame && l.document != nil {
			l.document.FinalURL = u
		}
	})
	switch e.Method {
	case cdppage.DomContentEventFired.Method:
		l.ready()
	case cdppage.FrameRequestedNavigation.Method:
		l.traffic.stir()
	case cdppage.FrameAttached.Method:
		l.traffic.hiddenWork()
	case inspector.TargetCrashed.Method:
		l.fail(l.failed("the page crashed, most likely for lack of memory"))
	}
}

func (l *load) ready() {
	if l.document != nil && l.readyAt.IsZero() {
		l.readyAt = time.Now()
		l.traffic.stir()
	}
}
