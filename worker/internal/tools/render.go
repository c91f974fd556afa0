package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Render returns the render tool.
func Render(profile fetch.Profile, gate *fetch.Gate, pool *browser.Pool, extractor *extract.Extractor) tool.Tool {
	info := tool.Info{
		Description: "Read one web page as Markdown after running its scripts in a real browser. " +
			"It is slower than scrape, so use it when scrape warns needs_javascript or misses content; for a PDF or other file, use scrape. " +
			"It returns once the page has settled; if content comes later, name it in wait_for. It obeys robots.txt.",
		Positional: []string{"url"}, Missing: pool.Missing(), Browser: true,
	}
	return tool.New(info, func(ctx context.Context, call *tool.Call, args shared.RenderArgs) (*shared.Page, error) {
		target := fetch.Target{URL: args.URL, AllowedDomains: args.AllowedDomains, BlockedDomains: args.BlockedDomains}
		load, err := beginLoad(call, profile, gate, target, args.WaitFor, args.WaitMS)
		if err != nil {
			return nil, err
		}
		defer load.Visit.End()
		request, err := extract.NewRenderRequest(args)
		if err != nil {
			return nil, err
		}
		load.Scroll = args.Scroll
		loaded, err := pool.Render(ctx, load)
		if err != nil {
			return nil, err
		}
		out, err := loaded.Output(ctx, extractor, request)
		if out != nil {
			out.Warnings = slices.DeleteFunc(
				out.Warnings, func(code string) bool { return code == shared.WarnNeedsJavaScript },
			)
			out.Warnings = browserWarnings(out.Warnings, loaded)
			out.URL, out.FinalURL = out.URL+route(load.Fragment), out.FinalURL+route(loaded.Fragment)
		}
		return out, err
	})
}

// browserWarnings adds what only the browser knows of a page's gaps.
func browserWarnings(warnings []string, loaded *browser.Loaded) []string {
	if loaded.Partial {
		warnings = append(warnings, shared.WarnPartial)
	}
	if loaded.VirtualList {
		warnings = append(warnings, shared.WarnVirtualList)
	}
	if loaded.ScrollLimit {
		warnings = append(warnings, shared.WarnScrollLimit)
	}
	return warnings
}

// route returns a fragment by which an application chooses its page, such as "#/orders", and "" for any other.
func route(fragment string) string {
	if strings.HasPrefix(fragment, "#/") || strings.HasPrefix(fragment, "#!") {
		return sanitize.Text(fragment)
	}
	return ""
}

// beginLoad checks the arguments that the browser tools share. The caller ends the request's visit.
func beginLoad(
	call *tool.Call, profile fetch.Profile, gate *fetch.Gate, target fetch.Target, waitFor string, waitMS int,
) (browser.Request, error) {
	if err := within("wait_ms", waitMS, 0, int(tool.MaxTimeout.Milliseconds())); err != nil {
		return browser.Request{}, err
	}
	visit, err := gate.Begin(call, profile, target)
	return browser.Request{
		Gate: gate, Visit: visit, Account: call.Account,
		Fragment: egress.Fragment(target.URL), Timeout: call.Timeout,
		WaitFor: strings.TrimSpace(waitFor), Wait: time.Duration(waitMS) * time.Millisecond,
	}, err
}
