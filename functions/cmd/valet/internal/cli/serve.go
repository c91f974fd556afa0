package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/askvalet/valet/functions"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run as a Cloud Run service",
		Long: `Serve one function at / on PORT (default 8080). FUNCTION_TARGET chooses it:

  work        runs the calls that Pub/Sub pushes (the default)
  deadletter  answers the calls that have used up their deliveries
  ledger      stores each billing event once
  botpage     the public site for site owners
  gateway     the tools over HTTP and remote MCP, as valet gateway serves them

On SIGTERM it lets running calls end, and exits within 10 s.`,
		Args: cobra.NoArgs,
	}
	host := cmd.Flags().String("host", "", "the address to listen on (default: all)")
	cmd.RunE = run(func(ctx context.Context, _ []string) error {
		if a.getenv("FUNCTION_TARGET") == gatewayTarget {
			return a.runGateway(ctx, *host)
		}
		cfg, err := a.config()
		if err != nil {
			return err
		}
		return functions.Serve(ctx, *host, cfg)
	})
	return cmd
}

func (a *app) warmCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "warm",
		Short: "Compile the PDF engine into its cache, as an image build does",
		Args:  cobra.NoArgs,
		RunE: run(func(ctx context.Context, _ []string) error {
			w, err := a.embed()
			if err != nil {
				return err
			}
			defer w.Close()
			return w.Warm(ctx)
		}),
	}
}
