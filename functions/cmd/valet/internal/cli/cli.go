// Package cli is the valet command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/askvalet/valet/functions/cmd/valet/internal/terminal"
	"github.com/askvalet/valet/worker"
)

// Exit codes, beside 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

const about = `Valet reads the web for AI agents. It obeys robots.txt, gives its own name, and
bills each call once.

A tool command runs in this process and needs no cloud account. With --project it
goes through a deployment instead. Before you fetch other people's sites, set
VALET_CONTACT_URL and VALET_CONTACT_EMAIL to your own.

Exit status: 0 done; 1 the call or command failed; 2 the command line, a call's
arguments or a setting is wrong; 130 interrupted.`

// Process is what the command has of its process.
type Process struct {
	Environ  []string
	In       io.Reader
	Out, Err io.Writer
}

// app is what the commands share.
type app struct {
	Process
	// tools describes the tools under default settings.
	tools   []worker.Tool
	project string
}

// failure is an error that came after the command line was accepted.
type failure struct{ error }

// usageError is a mistake in the command line or the settings.
type usageError struct{ error }

func usagef(format string, a ...any) error { return usageError{fmt.Errorf(format, a...)} }

// Run runs the command and returns its exit code.
func Run(ctx context.Context, args []string, process Process) int {
	a := &app{Process: process}
	root, err := a.root()
	if err == nil {
		root.SetArgs(append([]string{}, args...))
		root, err = root.ExecuteContextC(ctx)
	}
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	a.note("%v", err)
	if _, ok := errors.AsType[failure](err); ok {
		return exitFailed
	}
	if _, ok := errors.AsType[usageError](err); !ok && root != nil {
		a.note("see %s --help", root.CommandPath())
	}
	return exitUsage
}

func (a *app) root() (*cobra.Command, error) {
	root := &cobra.Command{
		Use: "valet", Long: about, Version: worker.Version(), SilenceErrors: true, SilenceUsage: true,
		Example: "  valet scrape example.com\n  valet robots https://example.com/private\n  valet call < calls.jsonl",
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	// An argument's name in a call works as its flag too.
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	root.PersistentFlags().
		StringVar(&a.project, "project", "", "use the deployment (or the emulators) of this Google Cloud project")
	var err error
	if a.tools, err = catalogue(); err != nil {
		return nil, err
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Tools", a.toolCommands()...)
	group(
		"For agents",
		a.callCommand(),
		a.mcpCommand(),
		a.gatewayCommand(),
		a.toolsCommand(),
		a.schemasCommand(),
		a.robotsCommand(),
	)
	group("For operators", a.serveCommand(), a.devCommand(), a.warmCommand(),
		a.accountCommand(), a.siteCommand(), a.keyCommand(),
		a.usageCommand(), a.replayCommand(), a.reconcileCommand(), a.auditCommand())
	return root, nil
}

// catalogue describes the tools without the operator's settings, so that help works whatever those are.
func catalogue() ([]worker.Tool, error) {
	cfg, err := worker.LoadConfig(nil)
	if err != nil {
		return nil, err
	}
	w, err := worker.New(cfg, nil, worker.Options{})
	if err != nil {
		return nil, err
	}
	return w.Tools(), w.Close()
}

// run adapts a command's body, and marks its errors as failures unless they are usage errors.
func run(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := body(cmd.Context(), args)
		if _, usage := errors.AsType[usageError](err); err == nil || usage {
			return err
		}
		return failure{err}
	}
}

// note tells the person something beside the output.
func (a *app) note(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Err, "valet:", terminal.Text(fmt.Sprintf(format, args...)))
}
