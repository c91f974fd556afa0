package e2e

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/shared/client"
	"github.com/askvalet/valet/worker/internal/testkit"
)

// lateDeployment has the subscription valet-results, and no worker until answer is called.
func lateDeployment(t *testing.T) (d *deployment, answer func()) {
	d = deploy(t)
	topic := "projects/" + d.project + "/topics/valet-replies"
	_, err := d.pubsub.SubscriptionAdminClient.CreateSubscription(t.Context(),
		&pubsubpb.Subscription{Name: "projects/" + d.project + "/subscriptions/valet-results", Topic: topic})
	must(t, err)
	return d, func() { d.push("valet-calls", d.serve(t), nil) }
}

func TestARestartedGoAgentTakesTheResultsThatItPaidFor(t *testing.T) {
	d, startWorker := lateDeployment(t)
	site := orchard(t)
	connect := func(unclaimed client.ResultHandler) *client.Client {
		c, err := client.New(t.Context(),
			client.Config{Project: d.project, Account: "acme", Subscription: "valet-results", Unclaimed: unclaimed})
		must(t, err)
		t.Cleanup(func() { _ = c.Close() })
		return c
	}
	args := fmt.Appendf(nil, `{"url":%q}`, site.URL+"/pears")

	first := connect(nil)
	_, err := first.Do(t.Context(), shared.Call{ID: "unheard", Tool: "scrape", Args: args, Deadline: time.Now().Add(time.Second)})
	equal(t, "with no worker, the wait ends at the deadline", err != nil, true)
	must(t, first.Close())

	// These stand for calls that the agent made just before it died.
	startWorker()
	for _, id := range []string{"repeated", "forgotten"} {
		d.publish(call(t, id, "scrape", shared.ScrapeArgs{URL: site.URL + "/pears"}), nil)
		d.answer(id)
	}
	second := connect(nil)
	result, err := second.Do(t.Context(), shared.Call{ID: "repeated", Tool: "scrape", Args: args})
	must(t, err)
	contains(t, string(result.Output), "They ripen")
	must(t, second.Close())

	taken := make(chan *shared.Result, 10)
	connect(client.ResultHandlerFunc(func(_ context.Context, result *shared.Result) error {
		if result.ID == "forgotten" {
			taken <- result
		}
		return nil
	}))
	eventually(t, "the forgotten result", func() bool { return len(taken) > 0 })
	contains(t, string((<-taken).Output), "They ripen")
	equal(t, "pages fetched", site.Count("/pears"), 2)
}

func TestTheNodeAgentEndsAtItsDeadlineAndPrintsAnEarlierRunsResult(t *testing.T) {
	d, startWorker := lateDeployment(t)
	site := orchard(t)
	agent := filepath.Join(nodeProject(t, filepath.Join(testkit.Root(t), "docs", "examples", "node")), "agent.mjs")
	unheard := d.with("TIME_LIMIT_MS=1500").exec(t, nil, "node", agent, site.URL+"/pears")
	equal(t, unheard.String(), unheard.code, 1)
	contains(t, unheard.err, "no answer by the deadline")

	startWorker()
	d.publish(call(t, "earlier", "scrape", shared.ScrapeArgs{URL: site.URL + "/pears"}), nil)
	d.answer("earlier")
	contains(t, d.exec(t, nil, "node", agent, site.URL+"/shed").out, `earlier: "Pears"`, "robots_disallowed")
}
