package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/askvalet/valet/worker"
)

func (a *app) reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile",
		Short: "Compare the call records with the ledger",
		Long: `Compare the call records with the ledger, and print each difference:

  missing    a settled call whose event the ledger lacks; --republish sends it again
  different  the ledger's event has other bytes than the record's
  unknown    an event with no settled call
  unsettled  a call whose lease has lapsed, and which should be delivered again

The exit status is 1 if a difference remains.`,
		Args: cobra.NoArgs,
	}
	readPeriod := periodFlags(cmd.Flags(), today().AddDate(0, 0, -7), "seven days ago")
	republish := cmd.Flags().Bool("republish", false, "publish missing events again; a repeat is always safe")
	asJSON := cmd.Flags().Bool("json", false, "print each difference as a line of JSON")
	cmd.RunE = run(func(ctx context.Context, _ []string) error {
		period, err := readPeriod()
		if err != nil {
			return err
		}
		books, err := a.books(ctx, *republish)
		if err != nil {
			return err
		}
		defer books.Close()
		var republished, remaining int
		agreed, err := books.Reconcile(ctx, period, func(f worker.Finding) error {
			if f.Republished {
				republished++
			} else {
				remaining++
			}
			if *asJSON {
				return a.printJSON(f)
			}
			return a.write(
				"",
				fmt.Appendf(
					nil, "%-9s  %s  account %q  call %q\n",
					f.Kind, f.Time.UTC().Format(time.RFC3339), f.Account, f.CallID,
				),
			)
		})
		if err != nil {
			return err
		}
		summary := fmt.Sprintf(
			"%d calls agree, %d events were published again, %d differences remain", agreed, republished, remaining,
		)
		if remaining > 0 {
			return errors.New(summary)
		}
		a.note("%s", summary)
		return nil
	})
	return cmd
}
