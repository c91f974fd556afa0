package worker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker"
)

// A worker can run inside your own program, with no cloud. It hands each reply to a function.
func ExampleNew() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<h1>Pears</h1><p>They ripen in <b>autumn</b>.</p>")
	}))
	defer site.Close()

	// A real program would pass os.Environ(). This setting lets the worker reach the site above.
	cfg, err := worker.LoadConfig([]string{"VALET_ALLOW_CIDR=127.0.0.1"})
	if err != nil {
		log.Panic(err)
	}
	w, err := worker.New(cfg, printReply, worker.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer w.Close()

	call := fmt.Appendf(nil, `{"id": "1", "account": "acme", "tool": "scrape", "args": {"url": %q}}`, site.URL)
	if err := w.Handle(context.Background(), shared.Message{ID: "message-1", Data: call}); err != nil {
		log.Panic(err)
	}
	// Output:
	// # Pears
	//
	// They ripen in **autumn**.
	// acme is billed 1000 micros
}

func printReply(_ context.Context, reply shared.Message) error {
	if reply.Attributes[shared.AttrType] == shared.TypeBilling {
		var event shared.BillingEvent
		err := json.Unmarshal(reply.Data, &event)
		fmt.Println(event.Subject, "is billed", event.Data.PriceMicros, "micros")
		return err
	}
	var result struct {
		Output shared.Page `json:"output"`
	}
	err := json.Unmarshal(reply.Data, &result)
	fmt.Println(result.Output.Content)
	return err
}
