package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/GoogleCloudPlatform/functions-framework-go/funcframework"
	framework "github.com/GoogleCloudPlatform/functions-framework-go/functions"

	"github.com/askvalet/valet/functions/internal/telemetry"
	"github.com/askvalet/valet/worker"
)

const traceFlush = 500 * time.Millisecond

// Serve serves FUNCTION_TARGET on PORT until ctx ends, and then drains. An empty
// host is every interface. The framework cannot be stopped, so a process calls
// Serve once and exits when it returns.
func Serve(ctx context.Context, host string, cfg *worker.Config) error {
	target, port := cmp.Or(os.Getenv("FUNCTION_TARGET"), Work), cmp.Or(os.Getenv("PORT"), "8080")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("PORT is %q; it must be a number from 0 to 65535", port)
	}
	// The clients outlive ctx: draining needs them.
	lasting := context.WithoutCancel(ctx)
	log := telemetry.NewLogger(os.Stderr, cfg.Project())
	service := telemetry.Service{
		Name:    cmp.Or(os.Getenv("K_SERVICE"), "valet-"+target),
		Version: worker.Version(),
		Project: cfg.Project(),
	}
	tracing, err := telemetry.NewTracing(lasting, service, log)
	if err != nil {
		return err
	}
	function, err := Open(lasting, target, cfg, worker.Options{Log: log, Tracing: tracing})
	if err != nil {
		return err
	}
	// The framework reads the target itself, and with K_SERVICE set it prints two empty lines a request.
	if err := errors.Join(os.Setenv("FUNCTION_TARGET", target), os.Unsetenv("K_SERVICE")); err != nil {
		return err
	}
	framework.HTTP(target, function.ServeHTTP)
	failed := make(chan error, 1)
	go func() { failed <- funcframework.StartHostPort(host, port) }()
	log.Info("serving", "target", target, "port", port, "version", service.Version)
	select {
	case err = <-failed:
	case <-ctx.Done():
		log.Info("draining")
	}
	err = errors.Join(err, function.Close())
	flush, cancel := context.WithTimeout(lasting, traceFlush)
	defer cancel()
	_ = tracing.Shutdown(flush) // lost spans are no reason to fail
	return err
}
