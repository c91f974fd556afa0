package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/askvalet/valet/worker"
)

func (a *app) keyCommand() *cobra.Command {
	cmd := parentCommand("key", "Create, list and revoke the gateway's keys")
	cmd.AddCommand(a.keyCreateCommand(), a.keyListCommand(), a.keyRevokeCommand())
	return cmd
}

func (a *app) keyCreateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "create ACCOUNT",
		Short: "Make a key whose calls are billed to an account",
		Long:  "Make a key and print it. Only its hash is stored, so it can never be shown again.",
		Args:  cobra.ExactArgs(1),
		RunE: run(func(ctx context.Context, args []string) error {
			account, err := accountName(args[0])
			if err != nil {
				return err
			}
			return a.withBooks(ctx, func(ctx context.Context, books *worker.Books) error {
				key, token, err := books.CreateKey(ctx, account)
				if err != nil {
					return err
				}
				a.note("key %s of %q is shown only this once", key.ID, key.Account)
				return a.write("", []byte(token+"\n"))
			})
		}),
	}
}

func (a *app) keyListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [ACCOUNT]",
		Short: "List the keys, without their secrets",
		Args:  cobra.MaximumNArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = run(func(ctx context.Context, args []string) error {
		return a.withBooks(ctx, func(ctx context.Context, books *worker.Books) error {
			keys, err := books.Keys(ctx)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				keys = slices.DeleteFunc(keys, func(key worker.Key) bool { return key.Account != args[0] })
			}
			switch {
			case *asJSON:
				return a.printJSON(keys)
			case len(keys) == 0:
				a.note("there are no keys; make one with valet key create ACCOUNT")
				return nil
			}
			return a.printTable(keyRows(keys))
		})
	})
	return cmd
}

func keyRows(keys []worker.Key) [][]string {
	rows := [][]string{{"id", "account", "created", "status"}}
	for _, key := range keys {
		status := "active"
		if !key.Revoked.IsZero() {
			status = "revoked " + key.Revoked.Format(time.RFC3339)
		}
		rows = append(rows, []string{key.ID, key.Account, key.Created.Format(time.RFC3339), status})
	}
	return rows
}

func (a *app) keyRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ID",
		Short: "End a key, named by its id or by the key itself",
		Args:  cobra.ExactArgs(1),
		RunE: run(func(ctx context.Context, args []string) error {
			return a.withBooks(ctx, func(ctx context.Context, books *worker.Books) error {
				key, err := books.RevokeKey(ctx, args[0])
				if errors.Is(err, worker.ErrUnknownKey) {
					return errors.New("no key has that id; valet key list shows the ids")
				}
				if err == nil {
					a.note("key %s of %q is revoked; every gateway refuses it within 30 s", key.ID, key.Account)
				}
				return err
			})
		}),
	}
}
