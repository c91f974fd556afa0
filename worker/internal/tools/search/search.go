// Package search is the search tool, over Brave or SearXNG.
package search

import (
	"context"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Brave's limits hold for both providers, so that a call means the same on any deployment.
const (
	maxChars     = 400
	maxWords     = 50
	defaultCount = 10
	maxCount     = 20
	maxPage      = 10
)

// engine asks one provider. Its hits are as the provider sent them.
type engine func(context.Context, *provider.Client, *tool.Call, shared.SearchArgs) (*shared.SearchResults, error)

// Tool returns the search tool.
func Tool(env provider.Env) tool.Tool {
	info := tool.Info{
		Provider: true,
		Description: "Search the web, and get each result's title, URL and snippet. " +
			"Use it to find pages when you have no URL, then read the best ones with scrape. For recent events, set freshness.",
		Positional: []string{"query"},
	}
	ask, spec := engine(askBrave), braveSpec(env.Config)
	if !provider.IsSet(env.Config.BraveKey) {
		ask, spec = askSearXNG, searxngSpec(env.Config)
		if !provider.IsSet(env.Config.SearXNGURL) {
			info.Missing = "search needs a provider: set VALET_BRAVE_KEY to a Brave Search API key, or VALET_SEARXNG_URL to your own SearXNG"
		}
	}
	spec.Tool = "search"
	client := env.Client(spec)
	return tool.New(
		info,
		func(ctx context.Context, call *tool.Call, args shared.SearchArgs) (*shared.SearchResults, error) {
			if err := settle(&args); err != nil {
				return nil, err
			}
			found, err := ask(ctx, client, call, args)
			if err != nil {
				return nil, err
			}
			found.Query, found.CorrectedQuery = args.Query, client.Text(found.CorrectedQuery)
			found.Results = usable(client, found.Results, args.Count)
			return found, nil
		},
	)
}

// settle checks the arguments, and gives each its one spelling or its default.
func settle(args *shared.SearchArgs) (err error) {
	if args.Query, err = provider.Required("query", args.Query, maxChars); err != nil {
		return err
	}
	if words := len(strings.Fields(args.Query)); words > maxWords {
		return tool.Invalid("query has %d words; the most is %d", words, maxWords)
	}
	if args.Count, err = provider.Count("count", args.Count, defaultCount, maxCount); err != nil {
		return err
	}
	if args.Page, err = provider.Count("page", args.Page, 1, maxPage); err != nil {
		return err
	}
	args.Freshness, err = tool.Choice("freshness", args.Freshness, "any", "day", "week", "month", "year")
	if err != nil {
		return err
	}
	if args.SafeSearch, err = tool.Choice("safe_search", args.SafeSearch, "moderate", "strict", "off"); err != nil {
		return err
	}
	args.Language, args.Country, err = provider.Locale(args.Language, args.Country)
	return err
}

// usable returns the first hits that lead to a web page, with their text made clean.
func usable(client *provider.Client, hits []shared.SearchHit, count int) []shared.SearchHit {
	kept := []shared.SearchHit{}
	for _, hit := range hits {
		if link := client.Link(hit.URL); link != "" && len(kept) < count {
			kept = append(
				kept,
				shared.SearchHit{
					Title:   client.Text(hit.Title),
					URL:     link,
					Snippet: client.Text(hit.Snippet),
					Date:    day(hit.Date),
				},
			)
		}
	}
	return kept
}

// day keeps only the date of a time, since neither provider is sure to give a zone.
func day(stamp string) string {
	date := stamp[:min(len(stamp), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return ""
	}
	return date
}
