package dev

import (
	"context"

	"cloud.google.com/go/pubsub/v2"
	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"

	"github.com/askvalet/valet/worker"
)

const (
	deadLetterTopic = "valet-dead-letters"
	overflowTopic   = "valet-overflow"
	ackSeconds      = 300
	maxDeliveries   = 5
)

// makeTopics makes what Terraform would, but with one overflow lane for both kinds of call.
// The emulator accepts filters and ignores them.
func makeTopics(ctx context.Context, cfg *worker.Config, url string) error {
	ps, err := pubsub.NewClient(ctx, cfg.Project())
	if err != nil {
		return err
	}
	defer ps.Close()
	calls, replies, browser := cfg.Topics()
	full := func(topic string) string { return ps.Publisher(topic).String() }
	for _, topic := range []string{calls, replies, browser, overflowTopic, deadLetterTopic} {
		if topic == "" {
			continue
		}
		if _, err := ps.TopicAdminClient.CreateTopic(ctx, &pubsubpb.Topic{Name: full(topic)}); err != nil {
			return err
		}
	}
	const billing = `attributes.type = "billing"`
	for _, s := range []struct{ name, topic, filter, path string }{
		{"valet-worker", calls, "", "/"},
		{"valet-browser", browser, "", "/"},
		{"valet-overflow", overflowTopic, "", "/overflow"},
		{"valet-deadletter", deadLetterTopic, "", "/deadletter"},
		{"valet-ledger", replies, billing, "/ledger"},
		{"valet-billing", replies, billing, ""},
		{"valet-results", replies, "NOT " + billing, ""},
	} {
		if s.topic == "" {
			continue
		}
		subscription := &pubsubpb.Subscription{
			Name:   ps.Subscriber(s.name).String(),
			Topic:  full(s.topic),
			Filter: s.filter,
		}
		if s.path != "" {
			subscription.PushConfig, subscription.AckDeadlineSeconds = &pubsubpb.PushConfig{
				PushEndpoint: url + s.path,
			}, ackSeconds
		}
		if s.path == "/" || s.path == "/overflow" {
			subscription.DeadLetterPolicy = &pubsubpb.DeadLetterPolicy{
				DeadLetterTopic:     full(deadLetterTopic),
				MaxDeliveryAttempts: maxDeliveries,
			}
		}
		if _, err := ps.SubscriptionAdminClient.CreateSubscription(ctx, subscription); err != nil {
			return err
		}
	}
	return nil
}
