// Command billing prints each billing event of a deployment once, until it is interrupted.
//
//	GOOGLE_CLOUD_PROJECT=valet-dev go run ./docs/examples/billing
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"sync"

	"cloud.google.com/go/pubsub/v2"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/shared/client"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ps, err := pubsub.NewClient(ctx, os.Getenv("GOOGLE_CLOUD_PROJECT"))
	if err != nil {
		log.Println(err)
		return
	}
	defer ps.Close()

	// A real consumer keeps the IDs in its database, as the table's primary key.
	var seen sync.Map
	err = client.ConsumeBilling(
		ctx,
		ps.Subscriber("valet-billing"),
		func(_ context.Context, event shared.BillingEvent) error {
			if _, repeat := seen.LoadOrStore(event.ID, true); !repeat {
				fmt.Printf(
					"%q owes %d micro-%s for %s\n",
					event.Subject, event.Data.PriceMicros, event.Data.Currency, event.Data.Outcome,
				)
			}
			return nil
		},
	)
	if err != nil {
		log.Println(err)
	}
}
