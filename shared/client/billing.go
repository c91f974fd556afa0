package client

import (
	"context"
	"encoding/json"
	"log/slog"

	"cloud.google.com/go/pubsub/v2"

	"github.com/askvalet/valet/shared"
)

// ConsumeBilling hands over each billing event on a subscription of the reply
// topic, several at a time, until ctx ends. If handle returns an error, the event
// comes again. An event can also come again after handle has taken it, so handle
// must store it under its ID: no memory in one process can stand in for that.
func ConsumeBilling(
	ctx context.Context, subscriber *pubsub.Subscriber, handle func(context.Context, shared.BillingEvent) error,
) error {
	return subscriber.Receive(ctx, func(ctx context.Context, m *pubsub.Message) {
		var event shared.BillingEvent
		switch {
		case m.Attributes[shared.AttrType] != shared.TypeBilling:
		case json.Unmarshal(m.Data, &event) != nil || event.Type != shared.BillingEventType:
			slog.WarnContext(ctx, "dropped a message that is not a billing event", "message_id", m.ID)
		case handle(ctx, event) != nil:
			m.Nack()
			return
		}
		m.Ack()
	})
}
