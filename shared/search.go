package shared

import "strings"

// SearchArgs are the arguments of search.
type SearchArgs struct {
	Query      string `json:"query" jsonschema:"What to search for: up to 400 characters and 50 words."`
	Count      int    `json:"count,omitzero" jsonschema:"The most results to return: 10 by default, up to 20."`
	Page       int    `json:"page,omitzero" jsonschema:"Which page of results: 1 by default, up to 10."`
	Freshness  string `json:"freshness,omitzero" jsonschema:"Only pages from the past day, week, month or year. The default is any." enum:"any,day,week,month,year"`
	Language   string `json:"language,omitzero" jsonschema:"The language of the results, such as en or pt-BR."`
	Country    string `json:"country,omitzero" jsonschema:"The country to search from, as two letters, such as DE."`
	SafeSearch string `json:"safe_search,omitzero" jsonschema:"How adult content is filtered: moderate (default), strict or off." enum:"moderate,strict,off"`
}

// Tool returns "search".
func (SearchArgs) Tool() string           { return "search" }
func (SearchArgs) output() *SearchResults { return nil }

// SearchResults is the output of search.
type SearchResults struct {
	Query          string      `json:"query" jsonschema:"The query, without stray white space."`
	CorrectedQuery string      `json:"corrected_query,omitzero" jsonschema:"What the provider searched for instead, if it corrected the spelling."`
	Results        []SearchHit `json:"results" jsonschema:"The pages found, best first. Empty if nothing matches."`
	FailedEngines  []string    `json:"failed_engines,omitzero" jsonschema:"Search engines behind the provider that did not answer, so results may be missing."`
	Provenance
}

// SearchHit is one page that a search found.
type SearchHit struct {
	Title   string `json:"title" jsonschema:"The page's title."`
	URL     string `json:"url" jsonschema:"The page's http or https URL."`
	Snippet string `json:"snippet" jsonschema:"A short extract, as plain text."`
	Date    string `json:"date,omitzero" jsonschema:"The day the page was published or changed, as YYYY-MM-DD, if known."`
}

// String returns a numbered list.
func (s SearchResults) String() string {
	var out lines
	if s.CorrectedQuery != "" {
		out.add("Searched for: %s\n", s.CorrectedQuery)
	}
	if len(s.FailedEngines) > 0 {
		out.add("Engines that did not answer: %s\n", strings.Join(s.FailedEngines, "; "))
	}
	if len(s.Results) == 0 {
		out.add("No results.\n")
	}
	for i, hit := range s.Results {
		out.add("%2d. %s\n    %s", i+1, hit.Title, hit.URL)
		if hit.Snippet != "" {
			out.add("    %s", hit.Snippet)
		}
		out.add("")
	}
	return append(out, s.Attribution).String()
}
