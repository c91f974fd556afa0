package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/browser/proxy"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Request is the page that a call wants, and what to wait for.
type Request struct {
	Gate  *fetch.Gate
	Visit *fetch.Visit
	// Account is whose turn in the queue the call takes, and Attempt is as in tool.Call.
	Account string
	Attempt int
	// Fragment, with its "#", is how many applications choose what to show.
	Fragment string
	// Timeout starts when the call has a page.
	Timeout time.Duration
	// WaitFor is a CSS selector, or empty.
	WaitFor string
	// Wait is the least time to wait after the page has loaded.
	Wait time.Duration
	// Scroll has Render scroll to the page's end first.
	Scroll bool
}

// Loaded is a page as it stood when it was captured.
type Loaded struct {
	fetch.Response
	// Partial says that the page had not finished.
	Partial bool
	// VirtualList says that a list holds only some of its rows, and ScrollLimit that scrolling did not reach the end.
	VirtualList, ScrollLimit bool
	// Fragment is the one that the page had by then, with its "#".
	Fragment string
}

// load is one call's use of a tab.
type load struct {
	*tab
	Request
	// ctx ends when the call has failed, and its cause is the answer.
	ctx  context.Context
	fail context.CancelCauseFunc
	// waiting also ends at the time limit, or at a limit on what a page may do.
	waiting     context.Context
	stopWaiting context.CancelFunc
	began       time.Time
	// makeSpare is called once the page has loaded, so as not to slow it.
	makeSpare func() *tab
	// changed is signalled after each event.
	changed chan struct{}

	mu      sync.Mutex
	main    *window
	windows map[target.SessionID]*window
	// remoteFrames holds the frames that are in a process of their own.
	remoteFrames map[cdp.FrameID]devtools.Session
	traffic      traffic
	// document is the response that the main frame shows, or nil before the first.
	document *document
	// readyAt is when that document's DOM was complete.
	readyAt         time.Time
	loading         bool
	dialogs         int
	frozen, partial bool
	// abusive says that the page has passed a limit on what it may do.
	abusive bool
}

// run gives use a load in a clean tab.
func (p *Pool) run(ctx context.Context, r Request, use func(*load) error) error {
	t, discard, err := p.open(ctx, r)
	if err != nil {
		return err
	}
	defer discard()
	l := &load{
		tab: t, Request: r, began: time.Now(), makeSpare: sync.OnceValue(t.browser.makeSpare),
		changed: make(chan struct{}, 1), traffic: newTraffic(), remoteFrames: map[cdp.FrameID]devtools.Session{},
	}
	defer func() {
		if spare := l.makeSpare(); spare != nil {
			housekeep(ctx, func() { <-spare.ready })
		}
	}()
	l.main = newWindow(t.session, t.frame, r.Visit.URL)
	l.windows = map[target.SessionID]*window{t.session.ID: l.main}

	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout+grace, l.failed("the page hung the browser"))
	defer cancel()
	l.ctx, l.fail = context.WithCancelCause(ctx)
	l.waiting, l.stopWaiting = context.WithTimeout(l.ctx, r.Timeout)
	defer l.stopWaiting()
	defer context.AfterFunc(t.alive, func() { l.fail(errBrowserDied) })()
	defer context.AfterFunc(l.waiting, l.rescue)()
	go l.watch()

	t.load.Store(l)
	t.proxy.Open(proxy.Rules{
		Blocked:        r.Gate.Blocked,
		MaxBytes:       maxBytes,
		MaxConnections: maxRequests,
		Exceeded:       l.stopWaiting,
		Broken:         l.fail,
	})
	defer t.proxy.Shut()
	switch err = use(l); {
	case err != nil && p.ctx.Err() != nil:
		return errClosed
	case l.ctx.Err() != nil:
		err = context.Cause(l.ctx)
	case errors.Is(err, devtools.ErrGone):
		err = errBrowserDied
	}
	return l.blame(err)
}

func (l *load) failed(why string) error {
	return shared.Errorf(shared.RenderFailed, "%s, and nothing could be saved", why).At(l.Visit.URL.String())
}

// checkSelector lets the browser, whose syntax counts, judge a selector before anything is requested.
func (l *load) checkSelector(name, selector string) error {
	if selector == "" {
		return nil
	}
	valid, err := inspect[bool](l.ctx, l, "isSelector", selector)
	if err == nil && !valid {
		return tool.Invalid("%s is %.100q, which is not a CSS selector", name, selector)
	}
	return err
}

// navigate requests the page, and returns when the wait for it is over.
func (l *load) navigate() error {
	if err := l.checkSelector("wait_for", l.WaitFor); err != nil {
		return err
	}
	// The first hop is admitted before the browser hears of it, so it opens no connection to a site that refuses.
	signals, err := l.Visit.Admit(l.waiting, l.Visit.URL)
	if err != nil {
		return err
	}
	l.mu.Lock()
	l.main.admitted = &document{Response: fetch.Response{URL: l.Visit.URL, FinalURL: l.Visit.URL, Signals: signals}}
	l.mu.Unlock()
	// How the navigation ends is read from its events, as for any later one.
	navigate := cdppage.NavigateParams{URL: l.Visit.URL.String() + l.Fragment}
	if _, err := devtools.Call(l.waiting, l.session, cdppage.Navigate, navigate); err != nil && l.waiting.Err() == nil {
		if errors.Is(err, devtools.ErrGone) {
			return err
		}
		return tool.Invalid("url cannot be used: the browser does not accept it")
	}
	l.wait()
	return nil
}

// cutOff ends the call of a page that has passed a limit. Its caller holds l.mu.
func (l *load) cutOff() {
	l.abusive = true
	l.stopWaiting()
	l.proxy.Shut()
}

// freeze keeps the main frame on its document.
func (l *load) freeze() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.frozen = true
	if l.loading {
		// Chromium holds back every command to a page that is navigating.
		devtools.Send(l.session, cdppage.StopLoading, cdp.Empty{})
	}
}

// rescue runs once the wait has been cut short. If the page's scripts leave no
// time for the capture, it stops the one that is running, and if need be all.
// That comes second because a page without scripts shows no canvas.
func (l *load) rescue() {
	l.freeze()
	if l.hangs() {
		devtools.Send(l.session, runtime.TerminateExecution, cdp.Empty{})
	}
	if l.hangs() {
		devtools.Send(
			l.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true},
		)
		devtools.Send(l.session, runtime.TerminateExecution, cdp.Empty{})
	}
}

// hangs reports whether the page stops answering before the call has ended.
func (l *load) hangs() bool {
	for sleep(l.ctx, poll) {
		ctx, cancel := context.WithTimeout(l.ctx, 400*time.Millisecond)
		_ = l.ping(ctx)
		late := ctx.Err() != nil
		cancel()
		if late {
			return l.ctx.Err() == nil
		}
	}
	return false
}

// capture runs save on a document that stays the same from start to end.
func (l *load) capture(save func(*document) error) (*Loaded, error) {
	l.freeze()
	// A commit that was under way, and each step of rescue, can spoil one try.
	for range 4 {
		doc := l.current()
		if doc == nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			return nil, fetch.Failure(l.main.latest, context.DeadlineExceeded)
		}
		err := save(doc)
		if _, answer := errors.AsType[*shared.Error](err); answer || errors.Is(err, devtools.ErrGone) {
			return nil, err
		}
		if err == nil && l.current() == doc {
			l.mu.Lock()
			defer l.mu.Unlock()
			return &Loaded{Response: doc.Response, Partial: l.partial || l.waiting.Err() != nil}, nil
		}
	}
	return nil, l.failed("the page could not be read")
}

func (l *load) current() *document {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.document
}
