package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/fetch"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Limits on a screenshot's arguments.
const (
	maxViewportSide    = 3840
	minScale, maxScale = 0.25, 3.0
	leastMaxSide       = 200
	maxScrollY         = 10_000_000
	defaultQuality     = 80
	maxShotTitleChars  = 500
)

// Screenshot returns the screenshot tool.
func Screenshot(profile fetch.Profile, gate *fetch.Gate, pool *browser.Pool) tool.Tool {
	info := tool.Info{
		Description: "Take a picture of one web page in a real browser: its viewport, its full height or one element. " +
			"Use it to see layout, charts or images; to read text, scrape or render is cheaper and exact. It obeys robots.txt.",
		Positional: []string{"url"},
		Missing:    pool.Missing(),
		Browser:    true,
	}
	return tool.New(
		info,
		func(ctx context.Context, call *tool.Call, args shared.ScreenshotArgs) (*shared.Screenshot, error) {
			target := fetch.Target{
				URL:            args.URL,
				AllowedDomains: args.AllowedDomains,
				BlockedDomains: args.BlockedDomains,
			}
			load, err := beginLoad(call, profile, gate, target, args.WaitFor, args.WaitMS)
			if err != nil {
				return nil, err
			}
			defer load.Visit.End()
			shot, err := newShot(args)
			if err != nil {
				return nil, err
			}
			img, err := pool.Screenshot(ctx, load, shot)
			if err != nil {
				return nil, err
			}
			out := &shared.Screenshot{
				URL:         img.URL.String(),
				FinalURL:    img.FinalURL.String(),
				Status:      img.Status,
				Redirects:   img.Redirects,
				Title:       sanitize.Line(img.Title, maxShotTitleChars),
				FetchedAt:   img.FetchedAt.UTC().Truncate(time.Millisecond),
				Image:       img.Data,
				MIMEType:    "image/" + shot.Format,
				Width:       img.Width,
				Height:      img.Height,
				Truncated:   img.Truncated,
				PageHeight:  img.PageHeight,
				NextScrollY: img.NextScrollY,
				Warnings:    browserWarnings(nil, &img.Loaded),
			}
			out.URL, out.FinalURL = out.URL+route(load.Fragment), out.FinalURL+route(img.Fragment)
			if img.Challenged() {
				out.Warnings = append(out.Warnings, shared.WarnBotChallenge)
			}
			return out, img.StatusError()
		},
	)
}

func newShot(args shared.ScreenshotArgs) (shot browser.Shot, err error) {
	usual := browser.DefaultViewport()
	shot = browser.Shot{
		Viewport: browser.Viewport{
			Width:  cmp.Or(args.Width, usual.Width),
			Height: cmp.Or(args.Height, usual.Height),
			Scale:  cmp.Or(args.Scale, usual.Scale),
		},
		FullPage: args.FullPage,
		Selector: strings.TrimSpace(args.Selector),
		Dark:     args.Dark,
		Quality:  cmp.Or(args.Quality, defaultQuality),
		ScrollY:  args.ScrollY,
		MaxSide:  args.MaxSide,
	}
	if strings.EqualFold(strings.TrimSpace(args.Format), "jpg") {
		args.Format = "jpeg"
	}
	shot.Format, err = tool.Choice("format", args.Format, "png", "jpeg")
	switch {
	case err != nil:
	case shot.FullPage && shot.Selector != "":
		err = tool.Invalid("selector captures one element, so it cannot be combined with full_page")
	case shot.MaxSide != 0:
		err = within("max_side", shot.MaxSide, leastMaxSide, browser.MaxImageSide)
	}
	return shot, cmp.Or(
		err,
		within("width", shot.Width, 1, maxViewportSide),
		within("height", shot.Height, 1, maxViewportSide),
		within("scale", shot.Scale, minScale, maxScale),
		within("quality", shot.Quality, 1, 100),
		within("scroll_y", shot.ScrollY, 0, maxScrollY),
	)
}

func within[N int | float64](name string, value, least, most N) error {
	if value < least || value > most {
		return tool.Invalid("%s is %v; it must be from %v to %v", name, value, least, most)
	}
	return nil
}
