package browser

import (
	"maps"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/askvalet/valet/worker/internal/browser/devtools"
)

// streamSilence is how long a fetch that has been answered may send nothing
// before it is taken for a stream, or for a body that the page will never read.
const streamSilence = time.Second

// traffic follows the requests of a page, its frames and its workers.
type traffic struct {
	requests int
	// failures counts the requests that ended in an error.
	failures int
	inFlight map[network.RequestID]request
	// stirredAt is when a request last began or ended.
	stirredAt time.Time
	// hidden says that the page has work that settle.js cannot see: a frame, a worker or a socket.
	hidden bool
}

type request struct {
	id      network.RequestID
	session target.SessionID
	fetch   bool
	heardAt time.Time
}

func newTraffic() traffic { return traffic{inFlight: map[network.RequestID]request{}} }

// handle counts a popup's requests, but does not wait for them.
func (t *traffic) handle(e devtools.Event, popup bool) {
	devtools.On(e, network.RequestWillBeSent, func(sent network.EventRequestWillBeSent) {
		if !strings.HasPrefix(sent.Request.URL, "http") {
			return
		}
		t.requests++
		switch kind := sent.Type; {
		case popup,
			kind == network.ResourceTypePing,
			kind == network.ResourceTypeMedia,
			kind == network.ResourceTypePrefetch:
		case kind == network.ResourceTypeEventSource:
			t.hiddenWork()
		default:
			t.inFlight[sent.RequestID] = request{
				id:      sent.RequestID,
				session: e.Session,
				fetch:   kind == network.ResourceTypeFetch,
			}
			t.stir()
		}
	})
	devtools.On(e, network.ResponseReceived, func(e network.EventResponseReceived) { t.heard(e.RequestID) })
	devtools.On(e, network.DataReceived, func(e network.EventDataReceived) { t.heard(e.RequestID) })
	devtools.On(e, network.LoadingFinished, func(e network.EventLoadingFinished) { t.ended(e.RequestID) })
	devtools.On(e, network.LoadingFailed, func(e network.EventLoadingFailed) {
		t.failures++
		t.ended(e.RequestID)
	})
	if e.Method == network.WebSocketCreated.Method {
		t.requests++
		t.hiddenWork()
	}
}

func (t *traffic) heard(id network.RequestID) {
	if r := t.inFlight[id]; r.fetch {
		r.heardAt = time.Now()
		t.inFlight[id] = r
	}
}

func (t *traffic) ended(id network.RequestID) {
	if _, ok := t.inFlight[id]; ok {
		delete(t.inFlight, id)
		t.stir()
	}
}

// drop forgets requests whose end will never be reported.
func (t *traffic) drop(gone func(request) bool) {
	maps.DeleteFunc(t.inFlight, func(_ network.RequestID, r request) bool { return gone(r) })
}

func (t *traffic) stir() { t.stirredAt = time.Now() }

func (t *traffic) hiddenWork() {
	t.hidden = true
	t.stir()
}

func (t *traffic) idle() bool {
	for _, r := range t.inFlight {
		if r.heardAt.IsZero() || time.Since(r.heardAt) < streamSilence {
			return false
		}
	}
	return true
}
