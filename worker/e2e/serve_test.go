package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"cloud.google.com/go/firestore"
	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/testkit"
)

func TestAPublishedCallIsPushedToTheWorkerAndBothRepliesArrive(t *testing.T) {
	d, site := deploy(t), orchard(t)
	worker := d.serve(t, "VALET_PRICES=scrape=250", "K_SERVICE=valet-worker")
	d.push("valet-calls", worker, nil)
	const trace = "0af7651916cd43dd8448eb211c80319c"
	d.publish("a poison message", nil)
	d.publish(call(t, "1", "scrape", shared.ScrapeArgs{URL: site.URL + "/pears"}), map[string]string{"traceparent": "00-" + trace + "-b7ad6b7169203331-01"})
	d.publish(call(t, "2", "scrape", shared.ScrapeArgs{URL: site.URL + "/shed"}), nil)

	result, event := d.answer("1")
	contains(t, decode[shared.Page](t, result.Output).Content, "They ripen in **autumn**.")
	equal(t, "event", event, shared.BillingData{CallID: "1", Tool: "scrape", Outcome: "ok", Billed: true, Attempt: 1, Quantity: 1, PriceMicros: 250, Currency: "USD"})
	contains(t, d.of("result")["1"][0].Attributes["traceparent"], trace)
	result, event = d.answer("2")
	equal(t, "refusal", *result.Error.Robots, shared.RobotsDetail{URL: site.URL + "/robots.txt", Group: "Valet", Rule: "Disallow: /shed", Line: 2})
	equal(t, "a refusal is billed", event.Billed, true)
	eventually(t, "the poison message's result", func() bool { return len(d.of("result")[""]) == 1 })
	equal(t, "requests", fmt.Sprint(site.Targets()), "[/robots.txt /pears]")

	equal(t, "exit code", worker.stop(syscall.SIGTERM), 0)
	log := worker.output()
	contains(t, log, `"severity":"WARNING","message":"VALET_ALLOW_CIDR is set`, `"logging.googleapis.com/trace":"projects/`+d.project+`/traces/`+trace)
	equal(t, "log lines of calls", strings.Count(log, `"severity":"INFO","message":"call"`), 3)
	equal(t, "log lines with a trace", strings.Count(log, "/traces/"), 3)
	equal(t, "content or empty lines in the log", strings.Contains(log, "ripen") || strings.Contains(log, "pears") || strings.Contains(log, "\n\n"), false)
}

func TestASecondWorkerUsesTheFirstOnesRobotsUntilTheirOneExpiry(t *testing.T) {
	d, site := deploy(t), orchard(t)
	first, second, third := d.serve(t), d.serve(t), d.serve(t)
	shed := shared.ScrapeArgs{URL: site.URL + "/shed"}
	refuse := func(worker *server, id string, requests int) {
		t.Helper()
		result := d.call(worker, id, "scrape", shed)
		equal(t, "outcome", result.Outcome(), shared.RobotsDisallowed)
		equal(t, "requests for robots.txt", len(site.Targets()), requests)
	}
	refuse(first, "1", 1)
	refuse(second, "2", 1)

	docs, err := d.firestore.Collection("robots").Documents(t.Context()).GetAll()
	must(t, err)
	if left := time.Until(docs[0].Data()["expires"].(time.Time)); left > time.Hour || left < 55*time.Minute {
		t.Errorf("the file expires in %v", left)
	}
	// The hour is nearly over when the third worker reads the file, and its own copy must not outlast it.
	equal(t, "warming up", d.call(third, "warm", "scrape", shared.ScrapeArgs{}).Error.Code, shared.InvalidCall)
	expires := time.Now().Add(4 * time.Second)
	_, err = docs[0].Ref.Update(t.Context(), []firestore.Update{{Path: "expires", Value: expires}})
	must(t, err)
	refuse(third, "3", 1)
	time.Sleep(time.Until(expires))
	refuse(third, "4", 2)
}

func TestSIGTERMFinishesShortCallsAndHandsLongOnesBack(t *testing.T) {
	d, finish := deploy(t), make(chan struct{})
	var hung atomic.Bool
	site := testkit.NewSite(t, testkit.Routes{
		"/short": func(w http.ResponseWriter, r *http.Request) { <-finish; testkit.Text("done")(w, r) },
		"/long": func(w http.ResponseWriter, r *http.Request) {
			if !hung.Swap(true) {
				testkit.Hang(w, r)
			}
		},
	})
	worker := d.serve(t)
	var deliveries sync.WaitGroup
	for id, status := range map[string]int{"short": 204, "long": 503} {
		deliveries.Go(func() {
			equal(t, id, worker.post(id, call(t, id, "scrape", shared.ScrapeArgs{URL: site.URL + "/" + id})), status)
		})
	}
	eventually(t, "both pages' requests", func() bool { return len(site.Targets()) == 3 })
	must(t, worker.Process.Signal(syscall.SIGTERM))
	worker.awaitOutput(t, "draining")
	close(finish)
	deliveries.Wait()
	<-worker.exited
	equal(t, "exit code", worker.ProcessState.ExitCode(), 0)
	_, event := d.answer("short")
	equal(t, "the short call is billed", event.Billed, true)
	result := d.call(d.serve(t), "long", "scrape", shared.ScrapeArgs{URL: site.URL + "/long"})
	equal(t, "the long call", fmt.Sprint(result.Outcome(), result.Attempt, result.Billed, len(d.of("result")["long"])), "ok2 false 1")
}

func TestACallThatUsesUpItsDeliveriesGetsInternalError(t *testing.T) {
	d, site := deploy(t), orchard(t)
	broken := d.serve(t, "VALET_REPLY_TOPIC=no-such-topic")
	d.push("valet-dead-letters", d.serve(t, "FUNCTION_TARGET=deadletter"), nil)
	d.push("valet-calls", broken, &pubsubpb.DeadLetterPolicy{DeadLetterTopic: d.pubsub.Publisher("valet-dead-letters").String(), MaxDeliveryAttempts: 5})
	d.publish(call(t, "1", "scrape", shared.ScrapeArgs{URL: site.URL + "/pears"}), nil)
	result, event := d.answer("1")
	equal(t, "result", fmt.Sprintln(result.Outcome(), result.Error.Retryable, event.Outcome, event.Billed, event.PriceMicros), "internal_error true internal_error false 0\n")
	contains(t, broken.output(), `"severity":"ERROR","message":"call","action":"failed"`, "publishing the result")
}

func TestBrowserCallsAreForwardedToTheBrowserWorker(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell")
	d, site := deploy(t), orchard(t)
	// Both have the browser topic set, so only the mark keeps a call from going round.
	front, browser := d.serve(t, "VALET_BROWSER_TOPIC=valet-browser", "VALET_CHROMIUM=/none"), d.serve(t, "VALET_BROWSER_TOPIC=valet-browser")
	d.push("valet-calls", front, nil)
	d.push("valet-browser", browser, nil)
	d.publish(call(t, "1", "render", shared.ScrapeArgs{URL: site.URL + "/app"}), nil)
	result, event := d.answer("1")
	contains(t, string(result.Output), "Made by a script.")
	equal(t, "billed", event.Billed, true)
	front.awaitOutput(t, `"action":"forwarded"`)
	browser.awaitOutput(t, `"action":"completed"`)
}

func TestTenWebFetchCallsForOneMessageOnTwoWorkersFetchTwoPages(t *testing.T) {
	d := deploy(t)
	const host = "127.0.0.80"
	listener, err := net.Listen("tcp", host+":80")
	if err != nil {
		testkit.Missing(t, "webfetch uses only ports 80 and 443, and this user cannot listen there: %v", err)
	}
	var pages atomic.Int32
	site := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/robots.txt" {
			pages.Add(1)
			testkit.HTML(pearsPage)(w, r)
		}
	})}}
	site.Start()
	defer site.Close()
	message := shared.ChatMessage{ID: "m", Text: "A confidence."}
	for i := range 10 {
		message.Text += fmt.Sprintf(" See (%s/%d).", host, i)
	}
	workers := []*server{d.serve(t), d.serve(t)}
	var calls sync.WaitGroup
	for i := range 10 {
		data := call(t, fmt.Sprint(i), "webfetch", shared.WebFetchArgs{URL: fmt.Sprintf("http://%s/%d", host, i), Message: message})
		calls.Go(func() { equal(t, "status", workers[i%2].post(fmt.Sprint(i), data), 204) })
	}
	calls.Wait()
	outcomes := map[shared.Code]int{}
	for i := range 10 {
		_, event := d.answer(fmt.Sprint(i))
		outcomes[event.Outcome]++
	}
	equal(t, "outcomes", fmt.Sprint(outcomes, pages.Load()), "map[ok:2 page_limit:8] 2")
	if kept := d.everythingStored(t.Context()) + workers[0].output() + workers[1].output(); strings.Contains(kept, "confidence") || strings.Contains(kept, "ripen") {
		t.Errorf("the message or the page was kept:\n%s", kept)
	}
}

func (d *deployment) everythingStored(ctx context.Context) (text string) {
	collections, err := d.firestore.Collections(ctx).GetAll()
	must(d.t, err)
	for _, collection := range collections {
		docs, err := collection.Documents(ctx).GetAll()
		must(d.t, err)
		for _, doc := range docs {
			text += fmt.Sprintf("%s\n", doc.Data())
		}
	}
	contains(d.t, text, "acme")
	return text
}

func TestTheLargestPageFitsOneMessage(t *testing.T) {
	d := deploy(t)
	site := testkit.NewSite(t, testkit.Routes{"/": testkit.Text(strings.Repeat("🍐", 3<<20))})
	page := decode[shared.Page](t, d.call(d.serve(t), "1", "scrape", shared.ScrapeArgs{URL: site.URL, MaxChars: 1_000_000}).Output)
	equal(t, "page", fmt.Sprint(len(page.Content), page.Truncated, page.Warnings), "4000000 true [body_cut]")
}

func TestABadSettingStopsStartUp(t *testing.T) {
	standIn := orchard(t).Listener.Addr().String()
	emulators := env{"GOOGLE_CLOUD_PROJECT=p", "PUBSUB_EMULATOR_HOST=" + standIn, "FIRESTORE_EMULATOR_HOST=" + standIn}
	for _, setting := range []string{
		"VALET_SITE_RATE=fast", "PORT=http", "FUNCTION_TARGET=crawl", "GOOGLE_CLOUD_PROJECT=", "FIRESTORE_EMULATOR_HOST=", "PUBSUB_EMULATOR_HOST=", "VALET_CLOUD_TRACE=true",
	} {
		name, _, _ := strings.Cut(setting, "=")
		if o := emulators.with(setting).exec(t, nil, valet(t), "serve", "--host", "127.0.0.1"); o.code == 0 || !strings.Contains(o.err, name) {
			t.Errorf("%s: %v", setting, o)
		}
	}
}

func TestAWorkerWhoseBrowserCannotStartSaysWhyAndExits(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "chromium")
	must(t, os.WriteFile(broken, []byte("#!/bin/sh\necho 'No usable sandbox!' >&2\nexit 1\n"), 0o700))
	o := deploy(t).with("VALET_CHROMIUM="+broken, "PORT="+freePort(t)).run(t, 1, "serve", "--host", "127.0.0.1")
	contains(t, o.err+o.out, "the browser does not work", "No usable sandbox!")
}
