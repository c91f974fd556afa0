package search

import (
	"cmp"
	"context"
	"html"
	"net/url"
	"strconv"
	"strings"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/provider"
	"github.com/askvalet/valet/worker/internal/tool"
)

func braveSpec(config provider.Config) provider.Spec {
	return provider.Spec{
		Name: "Brave", URL: config.BraveURL, URLSetting: "VALET_BRAVE_URL", DefaultURL: "https://api.search.brave.com",
		Key: config.BraveKey, KeyHeader: "X-Subscription-Token", Rate: config.BraveRate,
	}
}

type braveAnswer struct {
	Type  string `json:"type"`
	Query struct {
		Altered string `json:"altered"`
	} `json:"query"`
	Web struct {
		Results []struct {
			Title       string `json:"title"`
			URL         string `json:"url"`
			Description string `json:"description"`
			PageAge     string `json:"page_age"`
		} `json:"results"`
	} `json:"web"`
}

func askBrave(
	ctx context.Context, client *provider.Client, call *tool.Call, args shared.SearchArgs,
) (*shared.SearchResults, error) {
	response, err := client.Get(
		ctx, call, provider.Request{Path: []string{"res", "v1", "web", "search"}, Query: braveQuery(args)},
	)
	if err != nil {
		return nil, err
	}
	// Brave answers 422 both to a wrong key and to a wrong parameter.
	switch complaint := response.Complaint(); complaint.Code {
	case "SUBSCRIPTION_TOKEN_INVALID":
		failure := response.Broken("refused the key in VALET_BRAVE_KEY")
		failure.Retryable = false
		return nil, failure
	case "VALIDATION":
		return nil, tool.Invalid("Brave refused the arguments; it knows only some languages and countries: %s",
			cmp.Or(client.Text(braveObjections(response.Body)), complaint.Message))
	case "RATE_LIMITED", "QUOTA_LIMITED":
		return nil, response.Limited()
	}
	var answer braveAnswer
	if err := response.Decode(&answer); err != nil {
		return nil, err
	}
	if answer.Type != "search" && answer.Web.Results == nil {
		return nil, response.Unexpected()
	}
	found := &shared.SearchResults{
		CorrectedQuery: answer.Query.Altered,
		Provenance:     provider.Now("brave", "Results from Brave Search"),
	}
	for _, r := range answer.Web.Results {
		found.Results = append(found.Results, shared.SearchHit{
			Title:   html.UnescapeString(r.Title),
			URL:     r.URL,
			Snippet: html.UnescapeString(r.Description),
			Date:    r.PageAge,
		})
	}
	return found, nil
}

// braveObjections says which of our arguments Brave refused, and why.
func braveObjections(body []byte) string {
	var refusal struct {
		Error struct {
			Meta struct {
				Errors []struct {
					Place []string `json:"loc"`
					Why   string   `json:"msg"`
				} `json:"errors"`
			} `json:"meta"`
		} `json:"error"`
	}
	_ = provider.Unmarshal(body, &refusal) // with no details, the caller has Brave's summary
	ours := map[string]string{"q": "query", "search_lang": "language", "offset": "page", "safesearch": "safe_search"}
	var objections []string
	for _, e := range refusal.Error.Meta.Errors {
		if len(e.Place) > 0 {
			name := e.Place[len(e.Place)-1]
			if ours[name] != "" {
				name = ours[name] + " (" + name + ")"
			}
			objections = append(objections, name+": "+e.Why)
		}
	}
	return strings.Join(objections, "; ")
}

func braveQuery(args shared.SearchArgs) url.Values {
	query := url.Values{
		"q": {args.Query}, "count": {strconv.Itoa(args.Count)}, "offset": {strconv.Itoa(args.Page - 1)},
		"safesearch": {args.SafeSearch}, "result_filter": {"web,query"}, "text_decorations": {"false"},
	}
	if args.Freshness != "any" {
		query.Set("freshness", "p"+args.Freshness[:1])
	}
	if args.Language != "" {
		query.Set("search_lang", braveLanguage(args.Language))
	}
	if args.Country != "" {
		query.Set("country", args.Country)
	}
	return query
}

// braveLanguage returns Brave's name for a BCP 47 tag.
func braveLanguage(tag string) string {
	tag = strings.ToLower(tag)
	switch base, rest, _ := strings.Cut(tag, "-"); {
	case tag == "en-gb", tag == "pt-pt":
		return tag
	case base == "pt":
		return "pt-br"
	case base == "zh" && (strings.HasPrefix(rest, "hant") || rest == "tw" || rest == "hk"):
		return "zh-hant"
	case base == "zh":
		return "zh-hans"
	case base == "ja":
		return "jp"
	case base == "no":
		return "nb"
	default:
		return base
	}
}
