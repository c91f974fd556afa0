package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/oauth"
)

// Service names the process in its traces.
type Service struct{ Name, Version, Project string }

// NewTracing returns a provider that exports to Cloud Trace if VALET_CLOUD_TRACE
// is true, or to the collector in OTEL_EXPORTER_OTLP_ENDPOINT. With neither it
// records nothing, and still gives each call a trace ID for its log line and replies.
func NewTracing(ctx context.Context, service Service, log *slog.Logger) (*sdktrace.TracerProvider, error) {
	options, export, err := destination(ctx)
	if err != nil {
		return nil, err
	}
	if !export {
		// Following the caller's choice keeps its trace sampled for whoever reads the reply.
		return sdktrace.NewTracerProvider(sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.NeverSample()))), nil
	}
	exporter, err := otlptracegrpc.New(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("exporting traces: %w", err)
	}
	otel.SetErrorHandler(
		otel.ErrorHandlerFunc(func(err error) { log.Warn("could not export traces", "error", err.Error()) }),
	)
	return sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(resource.NewSchemaless(
		attribute.String("service.name", service.Name), attribute.String("service.version", service.Version),
		attribute.String("gcp.project_id", service.Project),
	))), nil
}

func destination(ctx context.Context) (options []otlptracegrpc.Option, export bool, err error) {
	value := os.Getenv("VALET_CLOUD_TRACE")
	cloud, err := strconv.ParseBool(value)
	switch {
	case err != nil && value != "":
		return nil, false, fmt.Errorf("VALET_CLOUD_TRACE is %q; it must be true or false", value)
	case !cloud:
		return nil, os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") != "", nil
	case os.Getenv("PUBSUB_EMULATOR_HOST")+os.Getenv("FIRESTORE_EMULATOR_HOST") != "":
		return nil, false, errors.New(
			"VALET_CLOUD_TRACE needs cloud credentials, so it cannot be used with an emulator",
		)
	}
	credentials, err := oauth.NewApplicationDefault(ctx, "https://www.googleapis.com/auth/cloud-platform")
	if err != nil {
		return nil, false, fmt.Errorf("VALET_CLOUD_TRACE: %w", err)
	}
	return []otlptracegrpc.Option{
		otlptracegrpc.WithEndpoint("telemetry.googleapis.com:443"),
		otlptracegrpc.WithDialOption(grpc.WithPerRPCCredentials(credentials)),
	}, true, nil
}
