package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"cloud.google.com/go/pubsub/v2"
	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"

	"github.com/askvalet/valet/shared/emulator"
)

// emulators measures valet serve itself, with Google's real clients. They speak
// to the emulators without TLS or credentials.
func (b *bench) emulators() error {
	if err := b.build("./functions/cmd/valet"); err != nil {
		return err
	}
	ctx := context.Background()
	for name, start := range map[string]func(context.Context, int) (*emulator.Emulator, error){
		"PUBSUB_EMULATOR_HOST": emulator.PubSub, "FIRESTORE_EMULATOR_HOST": emulator.Firestore,
	} {
		e, err := start(ctx, 0)
		if err != nil {
			return err
		}
		defer e.Stop()
		if err := os.Setenv(name, e.Addr); err != nil {
			return err
		}
	}
	client, err := pubsub.NewClient(ctx, "bench")
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = client.TopicAdminClient.CreateTopic(ctx, &pubsubpb.Topic{Name: "projects/bench/topics/valet-replies"})
	if err != nil {
		return err
	}
	connected := func(settings ...string) func() (*process, error) {
		return func() (*process, error) {
			cmd := command(filepath.Join(b.dir, "valet"), "serve", "--host", "127.0.0.1", "--project", "bench")
			cmd.Stderr, cmd.Env = nil, settings
			return serve(cmd)
		}
	}
	err = b.against(connected(), func(inMemory, onEmulators *process) error {
		costs, err := race(2000, 500, onEmulators.contestant(b.small), inMemory.contestant(b.small))
		if err == nil {
			report("what the Pub/Sub and Firestore clients add to a call", "%.2f ms of CPU", ms(costs[0]-costs[1]))
		}
		return err
	})
	return errors.Join(err,
		b.firstAnswer("valet serve, from start to the first answer", connected()),
		// Terraform's ordinary worker has no Chromium to try at its start.
		b.firstAnswer("the same where browser calls are passed on", connected("VALET_BROWSER_TOPIC=valet-browser")),
	)
}
