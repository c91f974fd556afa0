// Package webfetch reads one page for one chat message, under its own identity.
package webfetch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

const (
	// placeTTL is how long a message's pages are counted: as long as a call can come again.
	placeTTL = 32 * 24 * time.Hour
	// maxSearchResults bounds the work on one call.
	maxSearchResults = 200
)

// Tool returns the webfetch tool.
func Tool(profile fetch.Profile, gate *fetch.Gate, extractor *extract.Extractor, tickets tool.Tickets) tool.Tool {
	info := tool.Info{
		Description: "Read a link from a person's chat message as plain text, with a source to cite. " +
			"It opens only a link in the message's text or in that message's search results, and at most two pages for one message. " +
			"For any other URL use scrape. It obeys robots.txt.",
		Positional: []string{"url"},
	}
	return tool.New(
		info,
		func(ctx context.Context, call *tool.Call, args shared.WebFetchArgs) (*shared.CitedPage, error) {
			visit, err := gate.Begin(
				call,
				profile,
				fetch.Target{URL: args.URL, AllowedDomains: args.AllowedDomains, BlockedDomains: args.BlockedDomains},
			)
			if err != nil {
				return nil, err
			}
			defer visit.End()
			request, err := extract.NewRequest(
				shared.ScrapeArgs{Format: "text", MaxChars: args.MaxChars, Offset: args.Offset, Focus: args.Focus},
			)
			if err != nil {
				return nil, err
			}
			request.Kinds = extract.HTMLOrPlain
			if err := checkLink(profile, visit, args.Message); err != nil {
				return nil, err
			}
			visit.BeforePage = func(ctx context.Context) error { return takePlace(ctx, tickets, call, args.Message.ID) }
			response, err := visit.Fetch(ctx, request.Kinds)
			if err != nil {
				return nil, err
			}
			out, err := response.Output(ctx, extractor, request)
			if out == nil {
				return nil, err
			}
			return &shared.CitedPage{
				Page:   *out,
				Source: shared.Source{URL: out.FinalURL, Title: out.Title, Site: response.FinalURL.Hostname()},
			}, err
		},
	)
}

// checkLink's errors never quote the message.
func checkLink(profile fetch.Profile, visit *fetch.Visit, message shared.ChatMessage) error {
	switch {
	case strings.TrimSpace(message.ID) == "":
		return tool.Invalid("message.id is missing")
	case len(message.SearchResults) > maxSearchResults:
		return tool.Invalid(
			"message.search_results has %d entries; the most is %d", len(message.SearchResults), maxSearchResults,
		)
	case !offers(message, visit.URL):
		return shared.Errorf(shared.LinkNotAllowed, "the link is neither in the message's text nor among its search results").
			At(visit.URL.String())
	}
	if err := profile.CheckPort(visit.URL); err != nil {
		return shared.Errorf(shared.LinkNotAllowed, "the link cannot be opened: %v", err).At(visit.URL.String())
	}
	return nil
}

// takePlace gives the call one of the message's pages. Every call tries the
// places in the same order, so a redelivered one finds its own before a free one.
func takePlace(ctx context.Context, tickets tool.Tickets, call *tool.Call, messageID string) error {
	for place := range fetch.MaxPagesPerMessage {
		key := fmt.Sprintf("webfetch %d %s", place, shared.EventID(call.Account, strings.TrimSpace(messageID)))
		if taken, err := tickets.Take(ctx, key, call.ID, time.Now().Add(placeTTL)); taken || err != nil {
			return err
		}
	}
	return shared.Errorf(shared.PageLimit, "this message has had its %d pages", fetch.MaxPagesPerMessage)
}
