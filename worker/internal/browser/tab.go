package browser

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/browser/proxy"
)

// tab is a browser context that no call has used, with a blank page and a proxy.
type tab struct {
	browser *instance
	// ready is closed when the fields below it are set.
	ready   chan struct{}
	err     error
	proxy   *proxy.Proxy
	context cdp.BrowserContextID
	session devtools.Session
	frame   cdp.FrameID
	// network is the browser's network process, as await found it.
	network devtools.Part

	attached chan target.EventAttachedToTarget
	// alive ends if the page crashes or is closed.
	alive context.Context
	died  context.CancelFunc
	load  atomic.Pointer[load]
}

func newTab(b *instance) *tab {
	t := &tab{browser: b, ready: make(chan struct{}), attached: make(chan target.EventAttachedToTarget, 1)}
	t.alive, t.died = context.WithCancel(b.alive)
	go func() {
		defer close(t.ready)
		if t.proxy, t.err = proxy.Listen(b.guard); t.err == nil {
			t.err = b.must(t.create)
		}
	}()
	return t
}

func (t *tab) create(ctx context.Context) error {
	root := t.browser.root
	created, err := devtools.Call(ctx, root, target.CreateBrowserContext,
		target.CreateBrowserContextParams{ProxyServer: "socks5://" + t.proxy.Address(), ProxyBypassList: noBypass})
	if err != nil {
		return err
	}
	t.context = created.BrowserContextID
	t.browser.remember(t)
	devtools.Send(
		root,
		cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{
			Behavior:         cdpbrowser.SetDownloadBehaviorBehaviorDeny,
			BrowserContextID: t.context,
		},
	)
	blank := target.CreateTargetParams{URL: "about:blank", BrowserContextID: t.context}
	if _, err := devtools.Call(ctx, root, target.CreateTarget, blank); err != nil {
		return err
	}
	select {
	case attached := <-t.attached:
		t.session, t.frame = t.browser.process.Session(attached.SessionID), cdp.FrameID(attached.TargetInfo.TargetID)
	case <-ctx.Done():
		return ctx.Err()
	}
	// The page may open one popup too many, which tells the load to cut it off.
	source := fmt.Sprintf("%s(%s)(%d)", script("settle"), script("loops"), maxPopups+1)
	devtools.Send(
		t.session,
		cdppage.AddScriptToEvaluateOnNewDocument,
		cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source},
	)
	devtools.Send(t.session, emulation.SetDeviceMetricsOverride, DefaultViewport().metrics())
	release(t.session, pageTarget)
	devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: loadFonts})
	return t.ping(ctx)
}

// loadFonts has a new page's process lay out text once, which saves its call 10 to 20 ms.
const loadFonts = `document.body.innerHTML = "<h1>a</h1>b<p style=font-family:sans-serif>c <b>d"; document.body.offsetHeight; document.body.innerHTML = ""`

const pageTarget = "page"

// release lets a new target run, once all that it does can be seen.
func release(s devtools.Session, kind string) {
	// Bodies are never asked for, so Chromium need not keep them.
	devtools.Send(
		s,
		network.Enable,
		network.EnableParams{
			MaxTotalBufferSize:    new(int64(1)),
			MaxResourceBufferSize: new(int64(1)),
			MaxPostDataSize:       new(int64(1)),
		},
	)
	if kind == pageTarget {
		// A service worker could otherwise answer a navigation unseen.
		devtools.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
		devtools.Send(s, cdpfetch.Enable, cdpfetch.EnableParams{Patterns: []*cdpfetch.RequestPattern{
			{
				ResourceType: network.ResourceTypeDocument,
			},
			{ResourceType: network.ResourceTypeFetch}, // a prefetch counts as "Fetch"
		}})
		devtools.Send(s, cdppage.Enable, cdppage.EnableParams{})
	}
	devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach:             true,
		WaitForDebuggerOnStart: true,
		Flatten:                new(true),
		Filter:                 target.Filter{{Type: "iframe"}, {Type: "worker"}},
	})
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// await returns once the tab is known to work.
func (t *tab) await(ctx context.Context) error {
	answer := make(chan error, 1)
	go func() {
		if <-t.ready; t.err != nil {
			answer <- t.err
			return
		}
		answer <- t.browser.must(t.examine)
	}()
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// examine pings the page, and notes the network process that it will use.
func (t *tab) examine(ctx context.Context) error {
	if err := t.ping(ctx); err != nil {
		return err
	}
	parts, err := t.browser.process.Parts(ctx)
	for _, part := range parts {
		if part.Network {
			t.network = part
		}
	}
	return err
}

// ping returns when the page's main thread has answered.
func (t *tab) ping(ctx context.Context) error {
	// A crashed page answers nothing.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.alive, func() { cancel(errors.New("the page has crashed")) })()
	_, err := devtools.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return err
}

func (t *tab) handle(e devtools.Event) {
	if l := t.load.Load(); l != nil {
		l.handle(e)
		return
	}
	devtools.On(e, target.AttachedToTarget, func(attached target.EventAttachedToTarget) {
		select {
		case t.attached <- attached:
		default:
		}
	})
	if e.Method == inspector.TargetCrashed.Method || e.Method == target.DetachedFromTarget.Method {
		t.died()
	}
}

// close ends everything that the tab's pages started.
func (t *tab) close() {
	<-t.ready
	t.died()
	if t.context != "" {
		_ = t.browser.must(func(ctx context.Context) error {
			_, err := devtools.Call(
				ctx,
				t.browser.root,
				target.DisposeBrowserContext,
				target.DisposeBrowserContextParams{BrowserContextID: t.context},
			)
			return err
		})
		t.browser.forget(t)
	}
	if t.proxy != nil {
		t.proxy.Close()
	}
}
