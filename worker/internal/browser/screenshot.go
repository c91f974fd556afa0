package browser

import (
	"bytes"
	"cmp"
	"context"
	"image"
	_ "image/jpeg" // for the size of a capture
	_ "image/png"
	"math"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/browser/devtools"
)

// afterScroll is how long what scrolling set off may take to load.
const afterScroll = 5 * time.Second

// Viewport is the window that a page is laid out in.
type Viewport struct {
	Width, Height int
	// Scale is image pixels to a CSS pixel.
	Scale float64
}

// DefaultViewport is the viewport of render, and of a screenshot that names none.
func DefaultViewport() Viewport { return Viewport{1280, 800, 1} }

func (v Viewport) metrics() emulation.SetDeviceMetricsOverrideParams {
	width, height := int64(v.Width), int64(v.Height)
	return emulation.SetDeviceMetricsOverrideParams{
		Width:             width,
		Height:            height,
		ScreenWidth:       width,
		ScreenHeight:      height,
		DeviceScaleFactor: v.Scale,
	}
}

// Shot says what to capture: the viewport, unless FullPage or Selector is set.
type Shot struct {
	Viewport
	FullPage bool
	Selector string
	Dark     bool
	// ScrollY is the CSS pixel of the page, or of the element, at which the picture begins.
	ScrollY int
	// MaxSide, if set, is the image's longest side. A wider subject is scaled down to it.
	MaxSide int
	// Format is "png" or "jpeg", and Quality is for the second.
	Format  string
	Quality int
}

// Image is a capture.
type Image struct {
	Loaded
	Title         string
	Data          []byte
	Width, Height int
	Truncated     bool
	// PageHeight and NextScrollY are in CSS pixels. The second is 0 if the picture reaches the subject's end.
	PageHeight, NextScrollY int
}

// Screenshot loads a page and captures it. An error that is a *shared.Error is the call's answer.
func (p *Pool) Screenshot(ctx context.Context, r Request, shot Shot) (*Image, error) {
	img := &Image{}
	err := p.run(ctx, r, func(l *load) error {
		if err := l.checkSelector("selector", shot.Selector); err != nil {
			return err
		}
		l.dress(shot)
		if err := l.navigate(); err != nil {
			return err
		}
		what := shot.subject()
		if shot.FullPage || shot.Selector != "" || shot.ScrollY > 0 {
			// If the page navigates or time runs out, what is there is captured.
			_, _ = inspect[float64](l.waiting, l, "reveal", what)
			l.settleOrMark(afterScroll)
		}
		loaded, err := l.capture(func(doc *document) error {
			if doc.Status >= http.StatusBadRequest {
				what.Selector, what.ScrollY = "", 0 // they were meant for the page, not for its error page
			}
			return l.shoot(shot, what, img)
		})
		if err == nil {
			loaded.Fragment, loaded.VirtualList = img.Fragment, img.VirtualList
			img.Loaded = *loaded
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return img, nil
}

func (l *load) dress(shot Shot) {
	if shot.Viewport != DefaultViewport() {
		devtools.Send(l.session, emulation.SetDeviceMetricsOverride, shot.metrics())
	}
	if shot.Dark {
		devtools.Send(
			l.session,
			emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
			},
		)
	}
}

// shoot fills img, with as much of the subject's top as fits the limits.
func (l *load) shoot(shot Shot, what subject, img *Image) error {
	m, err := inspect[measures](l.ctx, l, "measure", what)
	if err != nil {
		return err
	}
	area, err := m.area(what, shot.Viewport)
	if err != nil {
		return shared.Errorf(shared.NoMatch, "%v", err).At(l.Visit.URL.String())
	}
	whole := wholePixels(area, shot.Scale)
	if shot.MaxSide > 0 {
		whole.Scale = min(1, float64(shot.MaxSide)/(whole.Width*shot.Scale))
	}
	scale, side := shot.Scale*whole.Scale, float64(cmp.Or(shot.MaxSide, MaxImageSide))
	clip := whole
	if shot.MaxSide == 0 {
		clip.Width = min(clip.Width, math.Floor(side/scale))
	}
	clip.Height = min(clip.Height, math.Floor(min(side, maxImagePixels/math.Ceil(clip.Width*scale))/scale))
	// Reaching past the viewport makes Chromium resize it, which a page may react to.
	beyond := clip.X < m.ViewX || clip.X+clip.Width > m.ViewX+float64(shot.Width) ||
		clip.Y < m.ViewY || clip.Y+clip.Height > m.ViewY+float64(shot.Height)
	params := cdppage.CaptureScreenshotParams{
		Format:                cdppage.CaptureScreenshotFormat(shot.Format),
		Clip:                  &clip,
		CaptureBeyondViewport: &beyond,
	}
	if shot.Format == "jpeg" {
		params.Quality = new(int64(shot.Quality))
	}
	// The quick PNG encoder takes half the time and may write twice the bytes.
	for quick := shot.Format == "png"; ; quick = false {
		params.OptimizeForSpeed = &quick
		captured, err := devtools.Call(l.ctx, l.session, cdppage.CaptureScreenshot, params)
		if err != nil {
			return err
		}
		if img.Data = captured.Data; len(img.Data) <= maxImageBytes {
			break
		}
		share := 0.9 * maxImageBytes / float64(len(img.Data))
		if quick {
			share = min(1, 2.5*share)
		}
		clip.Height = math.Floor(clip.Height * share)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(img.Data))
	img.Title, img.Width, img.Height, img.Truncated = m.Title, size.Width, size.Height, clip != whole
	img.PageHeight, img.NextScrollY = m.wholeHeight(), m.next(what, clip.Y+clip.Height)
	img.Fragment, img.VirtualList = m.Hash, m.VirtualList
	return err
}

// wholePixels rounds an area to whole CSS pixels on the page, and to at least one of the image's.
func wholePixels(area cdppage.Viewport, scale float64) cdppage.Viewport {
	x, y, least := max(0, math.Round(area.X)), max(0, math.Round(area.Y)), math.Ceil(1/scale)
	width, height := math.Round(area.X+area.Width)-x, math.Round(area.Y+area.Height)-y
	return cdppage.Viewport{X: x, Y: y, Width: max(width, least), Height: max(height, least), Scale: 1}
}
