package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/shared/client"
)

// Run returns the tool's own output type, and a refusal as a *shared.Error.
func ExampleRun() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	c, err := client.New(ctx, client.Config{Project: "my-project", Account: "acme"})
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()

	page, err := client.Run(ctx, c, shared.ScrapeArgs{URL: "example.com", Focus: "who may use this domain?"})
	if refusal, ok := errors.AsType[*shared.Error](err); ok {
		fmt.Println("refused:", refusal.Code, refusal.Message)
		return
	}
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(page.Content)
}

// An agent with a subscription of its own can restart, and still take the results that it has paid for.
func ExampleNew_restart() {
	c, err := client.New(context.Background(), client.Config{
		Project: "my-project", Account: "acme", Subscription: "valet-results-chat", ReplyTo: "chat",
		Unclaimed: client.ResultHandlerFunc(func(_ context.Context, result *shared.Result) error {
			fmt.Println("the result of an earlier run's call", result.ID)
			return nil
		}),
	})
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()
}
