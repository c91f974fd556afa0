package shared

// RenderArgs are the arguments of render: those of scrape, and what to wait for.
type RenderArgs struct {
	ScrapeArgs
	WaitFor string `json:"wait_for,omitzero" jsonschema:"Wait until this CSS selector matches. By default the call returns as soon as the page has settled."`
	WaitMS  int    `json:"wait_ms,omitzero" jsonschema:"Wait at least this many milliseconds after the page has loaded, up to 60000."`
	Scroll  bool   `json:"scroll,omitzero" jsonschema:"Scroll to the end first, within the time limit, so that lists load."`
}

// Tool returns "render".
func (RenderArgs) Tool() string { return "render" }
