package extract

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/egress"
	"github.com/askvalet/valet/worker/internal/extract/pagerange"
	"github.com/askvalet/valet/worker/internal/extract/read"
	"github.com/askvalet/valet/worker/internal/extract/read/jsonpart"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/extract/write"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Limits on a request.
const (
	DefaultMaxChars = 50_000
	MaxChars        = 1_000_000
	MaxFocusChars   = 1000
	MaxFindChars    = 1000
)

// Request is what a caller wants of a page, checked and with defaults filled in.
type Request struct {
	// Kinds is the kinds of body that may be read.
	Kinds Kinds
	part  read.Part
	write write.Options
	// convert is false to have a notebook, a feed or the like as it came.
	convert   bool
	listLinks bool

	maxChars, offset int
	focus, find      string
	// fromAnchor starts the piece at what the URL's fragment names.
	fromAnchor bool
}

// NewRequest checks a page tool's arguments. Its error is invalid_call.
func NewRequest(args shared.ScrapeArgs) (Request, error) {
	format, badFormat := tool.Choice("format", args.Format, "markdown", "text", "html", "image")
	scope, badScope := tool.Choice("scope", args.Scope, "main", "full")
	links, badLinks := tool.Choice("links", args.Links, "inline", "none", "list")
	if err := cmp.Or(badFormat, badScope, badLinks); err != nil {
		return Request{}, err
	}
	pages, badPages := pagerange.Parse(args.Pages)
	r := Request{
		part: read.Part{
			Whole:    scope == "full",
			Selector: strings.TrimSpace(args.Selector),
			Exclude:  strings.TrimSpace(args.Exclude),
			Pages:    pages,
			Fragment: fragment(args.URL),
			Picture:  format == "image",
		},
		write: write.Options{
			Format: write.Format(format), NoLinks: links != "inline", NoImages: args.Images != nil && !*args.Images,
		},
		convert: args.Convert == nil || *args.Convert, listLinks: links == "list",
		maxChars: cmp.Or(args.MaxChars, DefaultMaxChars), offset: args.Offset, focus: strings.TrimSpace(args.Focus),
	}
	if r.part.Picture {
		r.write.Format = write.Markdown
	}
	var badFind error
	r.find, badFind = textToFind(args)
	switch err := cmp.Or(badPages, badFind, checkSelectors(r.part)); {
	case err != nil:
		return r, tool.Invalid("%v", err)
	case r.maxChars < 0 || r.maxChars > MaxChars:
		return r, tool.Invalid("max_chars is %d; it must be from 1 to %d", r.maxChars, MaxChars)
	case r.offset < 0:
		return r, tool.Invalid("offset is %d; it must not be negative", r.offset)
	case r.offset > 0 && r.focus != "":
		return r, tool.Invalid("focus chooses from the whole page, so it cannot be combined with offset")
	case utf8.RuneCountInString(r.focus) > MaxFocusChars:
		return r, tool.Invalid("focus is longer than %d characters", MaxFocusChars)
	}
	// The fragment has no say in what is fetched, so that offsets hold for the URL with and without it.
	if format == "markdown" && scope == "main" && links == "inline" && r.convert &&
		r.part.Selector+r.part.Exclude == "" {
		r.Kinds = MarkdownFirst
	} else if jsonpart.IsPath(r.part.Selector) {
		r.Kinds = JSONFirst
	}
	r.fromAnchor = args.FromAnchor && r.offset == 0 && r.focus+r.find == ""
	return r, nil
}

// checkSelectors says why the selector, which is CSS or a JSONPath, or exclude cannot be used.
func checkSelectors(part read.Part) error {
	badExclude := webpage.Check(read.Part{Exclude: part.Exclude})
	if jsonpart.IsPath(part.Selector) {
		return cmp.Or(jsonpart.Check(part.Selector), badExclude)
	}
	if err := webpage.Check(read.Part{Selector: part.Selector}); err != nil {
		return fmt.Errorf("%w; a JSONPath begins with $", err)
	}
	return badExclude
}

// textToFind returns find less what no page has either, such as a soft hyphen that was copied with a word.
func textToFind(args shared.ScrapeArgs) (string, error) {
	if args.Find == nil {
		return "", nil
	}
	switch text := sanitize.Text(*args.Find); {
	case strings.TrimSpace(text) == "":
		return "", errors.New("find is empty; give the text to look for, or leave find out")
	case strings.TrimSpace(args.Focus) != "":
		return "", errors.New(
			"find cannot be combined with focus; give find for an exact text, or focus for a question",
		)
	case utf8.RuneCountInString(text) > MaxFindChars:
		return "", fmt.Errorf("find is longer than %d characters", MaxFindChars)
	default:
		return text, nil
	}
}

// NewRenderRequest is NewRequest for a page in a browser, which refuses the arguments that apply to files.
func NewRenderRequest(args shared.RenderArgs) (Request, error) {
	r, err := NewRequest(args.ScrapeArgs)
	switch {
	case strings.TrimSpace(args.Pages) != "":
		return r, tool.Invalid("render reads web pages and takes no pages; for a PDF or slides, use scrape")
	case args.Convert != nil && !*args.Convert:
		return r, tool.Invalid("render reads web pages and takes no convert; for a notebook, feed or CSV, use scrape")
	case r.part.Picture:
		return r, tool.Invalid("render has no format image; use screenshot for a web page, or scrape for a PDF's page")
	}
	return r, err
}

// fragment returns the decoded fragment of a URL as it was typed, without the "#".
func fragment(typed string) string {
	raw := strings.TrimPrefix(egress.Fragment(typed), "#")
	raw, _, _ = strings.Cut(raw, ":~:") // what follows tells a browser which words to highlight
	if decoded, err := url.PathUnescape(raw); err == nil {
		return decoded
	}
	return raw // a browser, too, takes a stray % as it stands
}

// Plain returns r without its choice of a part of the page.
func (r Request) Plain() Request {
	r.part = read.Part{Whole: r.part.Whole, Exclude: r.part.Exclude}
	r.offset, r.focus, r.find, r.fromAnchor = 0, "", "", false
	return r
}
