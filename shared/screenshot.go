package shared

import "time"

// ScreenshotArgs are the arguments of screenshot.
type ScreenshotArgs struct {
	URL            string   `json:"url" jsonschema:"The page to capture."`
	Width          int      `json:"width,omitzero" jsonschema:"The viewport's width in CSS pixels: 1280 by default, up to 3840."`
	Height         int      `json:"height,omitzero" jsonschema:"The viewport's height in CSS pixels: 800 by default, up to 3840."`
	Scale          float64  `json:"scale,omitzero" jsonschema:"Image pixels to a CSS pixel: 1 by default, from 0.25 to 3."`
	FullPage       bool     `json:"full_page,omitzero" jsonschema:"Capture the whole height of the page, up to 16384 image pixels."`
	Selector       string   `json:"selector,omitzero" jsonschema:"Capture only the first visible element that this CSS selector matches."`
	Dark           bool     `json:"dark,omitzero" jsonschema:"Ask the page for its dark colour scheme."`
	Format         string   `json:"format,omitzero" jsonschema:"png (default) or jpeg." enum:"png,jpeg"`
	Quality        int      `json:"quality,omitzero" jsonschema:"For jpeg: 80 by default, from 1 to 100. png ignores it."`
	WaitFor        string   `json:"wait_for,omitzero" jsonschema:"Wait until this CSS selector matches. By default the call returns as soon as the page has settled."`
	WaitMS         int      `json:"wait_ms,omitzero" jsonschema:"Wait at least this many milliseconds after the page has loaded, up to 60000."`
	TimeoutS       float64  `json:"timeout_s,omitzero" jsonschema:"The time limit in seconds: 30 by default, from 1 to 60."`
	AllowedDomains []string `json:"allowed_domains,omitzero" jsonschema:"Visit only these domains and their subdomains, on every hop."`
	BlockedDomains []string `json:"blocked_domains,omitzero" jsonschema:"Never visit these domains or their subdomains, on any hop."`
	ScrollY        int      `json:"scroll_y,omitzero" jsonschema:"The CSS pixel at which the picture begins, from an earlier result's next_scroll_y. With selector it counts from the element's top."`
	MaxSide        int      `json:"max_side,omitzero" jsonschema:"The longest side of the image in pixels: 16384 by default, from 200. A wider picture is scaled down, and a taller one goes on at next_scroll_y."`
}

// Tool returns "screenshot".
func (ScreenshotArgs) Tool() string        { return "screenshot" }
func (ScreenshotArgs) output() *Screenshot { return nil }

// Screenshot is the output of screenshot.
type Screenshot struct {
	URL         string    `json:"url" jsonschema:"The URL asked for, in the form that was sent."`
	FinalURL    string    `json:"final_url" jsonschema:"The URL after redirects."`
	Status      int       `json:"status" jsonschema:"The HTTP status of the final URL."`
	Redirects   []string  `json:"redirects" jsonschema:"The target of each redirect, in order."`
	Title       string    `json:"title" jsonschema:"The page's title."`
	Image       []byte    `json:"image" jsonschema:"The image file, in base64."`
	MIMEType    string    `json:"mime_type" enum:"image/png,image/jpeg"`
	Width       int       `json:"width" jsonschema:"The image's width in pixels."`
	Height      int       `json:"height" jsonschema:"The image's height in pixels."`
	Truncated   bool      `json:"truncated" jsonschema:"Whether the image was cut to stay within the limits on pixels and bytes."`
	FetchedAt   time.Time `json:"fetched_at" jsonschema:"When the site answered."`
	Warnings    []string  `json:"warnings" jsonschema:"partial: the page had not finished. bot_challenge: the site showed a challenge instead of the page."`
	PageHeight  int       `json:"page_height,omitzero" jsonschema:"The height of the whole page in CSS pixels."`
	NextScrollY int       `json:"next_scroll_y,omitzero" jsonschema:"The scroll_y of the next picture, if the page goes on."`
}
