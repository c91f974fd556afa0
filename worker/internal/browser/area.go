package browser

import (
	"cmp"
	"fmt"
	"math"

	cdppage "github.com/chromedp/cdproto/page"
)

// subject is what a picture is to show, as picture.js takes it. Lengths here are in CSS pixels.
type subject struct {
	Selector string  `json:"selector"`
	FullPage bool    `json:"fullPage"`
	ScrollY  float64 `json:"scrollY"`
	// End is how far down the picture can reach.
	End float64 `json:"end"`
}

func (s Shot) subject() subject {
	height := float64(s.Height)
	if s.FullPage || s.Selector != "" {
		height = float64(cmp.Or(s.MaxSide, MaxImageSide)) / s.Scale
		if s.MaxSide > 0 { // a subject that is scaled down shows more
			height = max(height, float64(s.Width))
		}
	}
	return subject{s.Selector, s.FullPage, float64(s.ScrollY), float64(s.ScrollY) + height}
}

// measures is what picture.js finds of a page.
type measures struct {
	Title string `json:"title"`
	Hash  string `json:"hash"`
	// ViewX and ViewY are where on the page the viewport is.
	ViewX  float64 `json:"viewX"`
	ViewY  float64 `json:"viewY"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Element is the box of what the selector matches.
	Element *cdppage.Viewport `json:"element"`
	// Fold is the container that scrolls in place of the page, if it has not been unfolded.
	Fold *struct {
		Range    float64 `json:"range"`
		Scrolled float64 `json:"scrolled"`
		Bottom   float64 `json:"bottom"`
	} `json:"fold"`
	VirtualList bool `json:"virtualList"`
}

// extent returns the top and the bottom of the subject, on the page.
func (m measures) extent(what subject) (top, bottom float64) {
	if what.Selector != "" {
		return m.Element.Y, m.Element.Y + m.Element.Height
	}
	return 0, m.Height
}

// area returns the part of the page to capture. Its error says why there is none.
func (m measures) area(what subject, view Viewport) (area cdppage.Viewport, err error) {
	if what.Selector != "" && m.Element == nil {
		return area, fmt.Errorf("the selector %.200q matches nothing visible on the page", what.Selector)
	}
	top, bottom := m.extent(what)
	if what.ScrollY > 0 && top+what.ScrollY >= bottom {
		return area, fmt.Errorf(
			"scroll_y is %.0f, and what is to be captured is only %.0f pixels high", what.ScrollY, bottom-top,
		)
	}
	area = cdppage.Viewport{X: m.ViewX, Y: top + what.ScrollY, Width: m.Width}
	switch {
	case what.Selector != "":
		area.X, area.Width = m.Element.X, m.Element.Width
	case what.FullPage:
	case what.ScrollY == 0:
		area.Y = m.ViewY // where a fragment or a script has scrolled to
		bottom = area.Y + float64(view.Height)
	default:
		bottom = min(bottom, area.Y+float64(view.Height))
	}
	area.Height = bottom - area.Y
	return area, nil
}

func (m measures) wholeHeight() int {
	if m.Fold != nil {
		return int(m.Height + m.Fold.Range)
	}
	return int(m.Height)
}

// next returns the scroll_y of the picture after one that ends at a height of the page, or 0.
func (m measures) next(what subject, end float64) int {
	top, bottom := m.extent(what)
	switch {
	case m.Fold != nil && what.Selector == "" && m.Fold.Scrolled < m.Fold.Range-1:
		return int(min(end, m.Fold.Bottom) + m.Fold.Scrolled)
	case end < math.Round(bottom):
		return int(end - math.Round(top))
	}
	return 0
}
