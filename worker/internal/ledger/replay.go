package ledger

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/askvalet/valet/worker/internal/execute"
)

// Replay publishes a period's events again, byte for byte, and returns how many. With an account it takes only that
// one's. A consumer drops repeats by ID, so a replay is always safe.
func Replay(
	ctx context.Context, store Store, account string, period Period, replies execute.Publisher,
) (count int, _ error) {
	const atOnce = 100
	publishing, ctx := errgroup.WithContext(ctx)
	publishing.SetLimit(atOnce)
	for entry, err := range store.Events(ctx, account, period) {
		if err != nil {
			return count, cmp.Or(publishing.Wait(), err)
		}
		count++
		event := entry.Item.Event
		record := execute.Record{
			Account: event.Subject,
			ID:      event.Data.CallID,
			Tool:    event.Data.Tool,
			Event:   entry.Item.Bytes,
		}
		publishing.Go(func() error { return replies.Publish(ctx, record.BillingMessage()) })
	}
	return count, publishing.Wait()
}
