package tools

import (
	"context"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Scrape returns the scrape tool.
func Scrape(profile fetch.Profile, gate *fetch.Gate, extractor *extract.Extractor) tool.Tool {
	info := tool.Info{
		Description: "Read one web page, PDF, Office file or image, with one HTTP request and no scripts. " +
			"This is the fastest way to read a URL, so try it first, and use render only if the result warns needs_javascript. " +
			"For a long page, ask a question in focus or continue from next_offset. It obeys robots.txt.",
		Positional: []string{"url"},
	}
	return tool.New(info, func(ctx context.Context, call *tool.Call, args shared.ScrapeArgs) (*shared.Page, error) {
		visit, err := gate.Begin(
			call,
			profile,
			fetch.Target{URL: args.URL, AllowedDomains: args.AllowedDomains, BlockedDomains: args.BlockedDomains},
		)
		if err != nil {
			return nil, err
		}
		defer visit.End()
		request, err := extract.NewRequest(args)
		if err != nil {
			return nil, err
		}
		response, err := visit.Fetch(ctx, request.Kinds)
		if err != nil {
			return nil, err
		}
		return response.Output(ctx, extractor, request)
	})
}
