// Command valet reads the web for AI agents. Run it with --help.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/askvalet/valet/functions/cmd/valet/internal/cli"
	"github.com/askvalet/valet/functions/internal/heap"
)

//go:generate go run . schemas ../../../shared/schemas
//go:generate go test ./internal/schema -update

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	heap.Tuned(func() {
		os.Exit(
			cli.Run(ctx, os.Args[1:], cli.Process{Environ: os.Environ(), In: os.Stdin, Out: os.Stdout, Err: os.Stderr}),
		)
	})
}
