package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser/devtools"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/fetch"
)

// document is one hop of a navigation. It has a status once the site has answered.
type document struct {
	fetch.Response
	// blank says that the answer had no body, so what the browser shows is its own.
	blank bool
}

// window is the call's page or a popup.
type window struct {
	session devtools.Session
	frame   cdp.FrameID
	// hops has the latest hop of each navigation.
	hops      map[network.RequestID]*document
	redirects []string
	latest    *url.URL
	// admitted is the call's first hop, until the browser asks for it.
	admitted *document
	// first is a popup's first navigation, which is not checked.
	first network.RequestID
}

func newWindow(session devtools.Session, frame cdp.FrameID, from *url.URL) *window {
	return &window{session: session, frame: frame, latest: from, hops: map[network.RequestID]*document{}}
}

// paused decides on a document's request, or on the answer to one.
func (l *load) paused(w *window, e cdpfetch.EventRequestPaused) {
	popup, navigation := w != l.main, e.FrameID == w.frame && e.ResourceType == network.ResourceTypeDocument
	if popup && navigation && w.first == "" {
		w.first = e.NetworkID
	}
	switch {
	case e.Request.Headers["Sec-Purpose"] != nil:
		l.refuse(w, e, nil) // a prefetch is a second page, which nobody asked for
	case !navigation, popup && e.NetworkID == w.first, e.ResponseErrorReason != "":
		devtools.Send(w.session, cdpfetch.ContinueRequest, cdpfetch.ContinueRequestParams{RequestID: e.RequestID})
	case l.frozen:
		l.refuse(w, e, nil)
	case e.ResponseStatusCode != 0:
		l.answered(w, e)
	case w.admitted != nil:
		w.hops[e.NetworkID], w.admitted = w.admitted, nil
		l.proceed(w, e, w.latest)
	default:
		l.follow(w, e)
	}
}

// follow checks a redirect's target, or a navigation that the page started.
func (l *load) follow(w *window, e cdpfetch.EventRequestPaused) {
	u, err := l.Visit.Follow(w.latest, e.Request.URL, len(w.redirects))
	if err != nil {
		l.refuse(w, e, err)
		return
	}
	w.latest, w.redirects = u, append(w.redirects, u.String())
	doc := &document{Response: fetch.Response{URL: l.Visit.URL, FinalURL: u, Redirects: slices.Clone(w.redirects)}}
	w.hops[e.NetworkID] = doc
	go func() {
		signals, err := l.Visit.Admit(l.waiting, u)
		l.mu.Lock()
		defer l.mu.Unlock()
		switch doc.Signals = signals; {
		case l.waiting.Err() != nil:
			l.refuse(w, e, nil)
		case err != nil || l.frozen:
			l.refuse(w, e, err)
		default:
			l.proceed(w, e, u)
		}
	}()
}

// proceed lets an admitted request leave, signed if the agent has a key.
// Chromium applies the headers to this hop alone.
func (l *load) proceed(w *window, e cdpfetch.EventRequestPaused, u *url.URL) {
	params := cdpfetch.ContinueRequestParams{RequestID: e.RequestID, InterceptResponse: new(true)}
	if sign := l.Visit.Profile().Agent.Sign; sign != nil {
		header := http.Header{}
		for name, value := range e.Request.Headers {
			header.Set(name, fmt.Sprint(value))
		}
		sign(u, header)
		for name, values := range header {
			params.Headers = append(
				params.Headers, &cdpfetch.HeaderEntry{Name: name, Value: strings.Join(values, ", ")},
			)
		}
	}
	if w == l.main {
		l.proxy.Await(u)
	}
	devtools.Send(w.session, cdpfetch.ContinueRequest, params)
}

// refuse leaves the window on the document that it has. An error in the call's
// own page is the call's answer; a popup is merely stopped.
func (l *load) refuse(w *window, e cdpfetch.EventRequestPaused, err error) {
	if err != nil && w == l.main {
		l.fail(err)
	}
	delete(w.hops, e.NetworkID)
	devtools.Send(
		w.session,
		cdpfetch.FailRequest,
		cdpfetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted},
	)
}

func (l *load) answered(w *window, e cdpfetch.EventRequestPaused) {
	doc := w.hops[e.NetworkID]
	if doc == nil {
		l.refuse(w, e, nil)
		return
	}
	if w == l.main {
		l.proxy.Answered()
	}
	u, status, header := doc.FinalURL, int(e.ResponseStatusCode), http.Header{}
	for _, entry := range e.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	err := l.Visit.Answered(u, status, header)
	switch location := header.Get("Location"); {
	case err != nil:
	case !egress.IsRedirect(status):
		doc.Status, doc.Header, doc.FetchedAt = status, header, time.Now()
	case location == "":
		err = shared.Errorf(shared.BadRedirect, "%s answered %d with no Location", u, status).At(u.String())
	default:
		// Chromium would hand a scheme such as mailto: to another program, and never ask.
		_, err = l.Visit.Follow(u, location, len(w.redirects))
	}
	if err != nil {
		l.refuse(w, e, err)
		return
	}
	devtools.Send(w.session, cdpfetch.ContinueRequest, cdpfetch.ContinueRequestParams{RequestID: e.RequestID})
}

// committed takes note of a window's new document.
func (l *load) committed(w *window, frame *cdp.Frame) {
	id := network.RequestID(frame.LoaderID)
	if w != l.main {
		if w.first == "" && !strings.HasPrefix(frame.URL, "about:") {
			w.first = id
		}
		return
	}
	if doc := w.hops[id]; doc != nil && doc.Status != 0 {
		l.show(doc)
		l.traffic.drop(func(r request) bool { return r.id != id })
		return
	}
	if frame.UnreachableURL != "" {
		return // an error page, which loadingFailed accounts for
	}
	_, err := l.Visit.Follow(w.latest, frame.URL, 0)
	if err == nil {
		err = l.failed("the page reached a document that had not been checked")
	}
	l.fail(err)
}

func (l *load) show(doc *document) {
	l.document, l.readyAt = doc, time.Time{}
}

// loadingFailed turns the failure of a main-frame navigation into the call's answer.
func (l *load) loadingFailed(e network.EventLoadingFailed) {
	doc := l.main.hops[e.RequestID]
	if doc == nil || l.waiting.Err() != nil {
		return
	}
	if doc.FinalURL == l.main.latest {
		l.proxy.Answered()
	}
	u, aborted := doc.FinalURL, e.ErrorText == "net::ERR_ABORTED"
	switch cause := l.proxy.Failure(u); {
	case doc == l.document:
		l.partial = l.partial || !aborted // the body broke off
	case aborted && l.document != nil:
		// A later navigation came to nothing, as a download does, and the page stays.
	case doc.Status >= http.StatusBadRequest, doc.Status == http.StatusNoContent, doc.Status == http.StatusResetContent:
		doc.blank = true
		l.show(doc)
	case aborted && doc.Status != 0:
		l.fail(
			shared.Errorf(shared.UnsupportedContent, "the page is a download (%q), which a browser does not show; try scrape",
				sanitize.Line(doc.Header.Get("Content-Type"), 100)).
				At(u.String()),
		)
	case strings.Contains(e.ErrorText, "ERR_CERT"), strings.Contains(e.ErrorText, "SSL_"):
		l.fail(shared.Errorf(shared.TLSInvalid, "%s has no valid TLS: %s", u.Host, e.ErrorText).At(u.String()))
	case cause != nil:
		l.fail(fetch.Failure(u, cause))
	case strings.Contains(e.ErrorText, "TIMED_OUT"):
		l.fail(fetch.Failure(u, os.ErrDeadlineExceeded))
	default:
		l.fail(fetch.Failure(u, errors.New(e.ErrorText)))
	}
}
