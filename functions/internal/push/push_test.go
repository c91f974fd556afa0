package push

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askvalet/valet/shared"
)

const envelope = `{"subscription":"s","deliveryAttempt":2,"message":{"data":"aGk=","attributes":{"a":"b"},"messageId":"7","message_id":"7","publishTime":"2026-01-31T10:00:00Z"}}`

func post(ctx context.Context, h http.Handler, body string) int {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body)))
	return w.Code
}

func discard() *slog.Logger { return slog.New(slog.DiscardHandler) }

func TestOnlyAHandledMessageIsAcknowledged(t *testing.T) {
	for outcome, want := range map[error]int{nil: 204, errors.New("down"): 503} {
		h := NewHandler(func(_ context.Context, msg shared.Message) error {
			published := time.Date(2026, 1, 31, 10, 0, 0, 0, time.UTC)
			if !reflect.DeepEqual(msg, shared.Message{ID: "7", Data: []byte("hi"), Attributes: map[string]string{"a": "b"}, PublishTime: published}) {
				t.Errorf("%+v", msg)
			}
			return outcome
		}, discard())
		if got := post(t.Context(), h, envelope); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestWhatPubSubWouldNotSendIsRefusedAndNotLogged(t *testing.T) {
	for body, want := range map[string]int{
		"secret": 400, "{}": 400, `{"message":{"data":"secret!"}}`: 400, `{"message":"secret"}`: 400,
		`{"message":{"data":"` + strings.Repeat("A", MaxBodyBytes) + `"}}`: 413,
	} {
		var log bytes.Buffer
		if got := post(t.Context(), NewHandler(nil, slog.New(slog.NewTextHandler(&log, nil))), body); got != want || strings.Contains(log.String(), "secret") {
			t.Errorf("%.40s: got %d, want %d: %s", body, got, want, &log)
		}
	}
}

func TestACallOutlivesItsRequest(t *testing.T) {
	gone, hangUp := context.WithCancel(t.Context())
	h := NewHandler(func(ctx context.Context, _ shared.Message) error { hangUp(); return ctx.Err() }, discard())
	if got := post(gone, h, envelope); got != 204 {
		t.Errorf("got %d", got)
	}
}

func TestDrainingLetsShortCallsEndAndInterruptsLongOnes(t *testing.T) {
	for _, c := range []struct {
		work, cleanup, drain time.Duration
		status               int
	}{
		{2 * time.Second, 0, 2 * time.Second, 204},
		{time.Minute, time.Second, 8 * time.Second, 503},
		{time.Minute, time.Minute, 9 * time.Second, 503},
	} {
		synctest.Test(t, func(t *testing.T) {
			h := NewHandler(func(ctx context.Context, _ shared.Message) error {
				select {
				case <-time.After(c.work):
				case <-ctx.Done():
					time.Sleep(c.cleanup)
				}
				return ctx.Err()
			}, discard())
			running, late := make(chan int), make(chan int, 1)
			go func() { running <- post(t.Context(), h, envelope) }()
			time.AfterFunc(time.Second, func() { late <- post(t.Context(), h, envelope) })
			synctest.Wait()
			started := time.Now()
			h.Drain(7*time.Second, 2*time.Second)
			if took, status, late := time.Since(started), <-running, <-late; took != c.drain || status != c.status || late != 503 {
				t.Errorf("%+v: took %v, with %d for the running call and %d for a late one", c, took, status, late)
			}
		})
	}
}

// Whatever is accepted is the same message after a round trip through another encoder.
func FuzzDecode(f *testing.F) {
	f.Add(envelope)
	f.Add(`{"message":{}}`)
	f.Add(`{"message":{"data":null,"attributes":{"":"\u0000"}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		msg, err := Decode(strings.NewReader(body))
		if err != nil {
			return
		}
		encoded, _ := json.Marshal(msg)
		again, err := Decode(strings.NewReader(`{"message":` + string(encoded) + `}`))
		if err != nil || !reflect.DeepEqual(msg, again) {
			t.Errorf("%+v became %+v, %v", msg, again, err)
		}
	})
}
