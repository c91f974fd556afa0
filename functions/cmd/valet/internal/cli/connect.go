package cli

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/askvalet/valet/functions/cmd/valet/internal/backend"
	"github.com/askvalet/valet/functions/cmd/valet/internal/gateway"
	"github.com/askvalet/valet/worker"
)

// config reads the settings, with --project and then overrides on top.
func (a *app) config(overrides ...string) (*worker.Config, error) {
	environ := slices.Clone(a.Environ)
	if a.project != "" {
		environ = append(environ, "GOOGLE_CLOUD_PROJECT="+a.project)
	}
	cfg, err := worker.LoadConfig(append(environ, overrides...))
	if err != nil {
		return nil, usageError{err}
	}
	return cfg, nil
}

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (a *app) options(level slog.Level) worker.Options {
	return worker.Options{Log: slog.New(slog.NewTextHandler(a.Err, &slog.HandlerOptions{Level: level}))}
}

func (a *app) embed() (*backend.Embedded, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	embedded, err := backend.Embed(cfg, a.options(slog.LevelWarn))
	if err != nil {
		return nil, usageError{err}
	}
	return embedded, nil
}

// backendFlags adds the flags of a command that makes calls, and returns how to reach their worker.
func (a *app) backendFlags(flags *pflag.FlagSet) func(context.Context) (backend.Backend, error) {
	address := flags.String(
		"gateway", "", "use the gateway at this URL, with the key in VALET_API_KEY (default: VALET_GATEWAY_URL)",
	)
	wait := flags.Duration("wait", 5*time.Minute, "with --project or --gateway, how long to wait for an answer")
	return func(ctx context.Context) (backend.Backend, error) {
		switch url := cmp.Or(*address, strings.TrimSpace(a.getenv("VALET_GATEWAY_URL"))); {
		case a.project != "" && *address != "":
			return nil, usagef("give --project or --gateway, not both")
		case a.project != "":
			return a.connectProject(ctx, *wait)
		case url != "" && flags.Changed("account"):
			return nil, usagef("a gateway bills the account of the key, so --account cannot be given")
		case url != "":
			return a.connectGateway(url, *wait)
		}
		return a.embed()
	}
}

func (a *app) connectProject(ctx context.Context, wait time.Duration) (backend.Backend, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	if a.getenv("FIRESTORE_EMULATOR_HOST") != "" && a.getenv("PUBSUB_EMULATOR_HOST") == "" {
		return nil, usagef("FIRESTORE_EMULATOR_HOST is set, so PUBSUB_EMULATOR_HOST must be too")
	}
	return backend.Connect(ctx, cfg, wait)
}

// connectGateway takes the key from the environment, since other users can read a command line.
func (a *app) connectGateway(url string, wait time.Duration) (backend.Backend, error) {
	key := a.getenv("VALET_API_KEY")
	if strings.TrimSpace(key) == "" {
		return nil, usagef("a gateway needs a key: set VALET_API_KEY")
	}
	client, err := gateway.NewClient(url, key, wait)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

func (a *app) books(ctx context.Context, republish bool) (*worker.Books, error) {
	cfg, err := a.config()
	if err != nil {
		return nil, err
	}
	if cfg.Project() == "" {
		return nil, usagef("this command reads a deployment: give --project, or set GOOGLE_CLOUD_PROJECT")
	}
	return worker.OpenBooks(ctx, cfg, republish, a.options(slog.LevelWarn))
}

// withBooks runs use on the deployment's books.
func (a *app) withBooks(ctx context.Context, use func(context.Context, *worker.Books) error) error {
	books, err := a.books(ctx, false)
	if err != nil {
		return err
	}
	defer books.Close()
	return use(ctx, books)
}
