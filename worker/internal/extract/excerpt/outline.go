package excerpt

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/askvalet/valet/shared"
)

// Limits on an outline. As JSON it takes at most half the budget, or minOutlineChars if that is more.
const (
	maxOutline      = 200
	minOutlineChars = 1000
	maxHeadingChars = 120
	// entryChars is what JSON puts around a heading's text.
	entryChars = len(`{"level":1,"text":"","offset":1234567},`)
)

// Page returns the number of a heading that only marks a page or a slide, such as "Page 7", or else 0.
func (h Heading) Page() int {
	word, number, _ := strings.Cut(h.Text, " ")
	if word != "Page" && word != "Slide" {
		return 0
	}
	n, _ := strconv.Atoi(number) // anything else is no marker
	return max(n, 0)
}

// allowance is the room that is left in an outline.
type allowance struct{ entries, chars int }

func (a allowance) minus(headings []Heading) allowance {
	for _, h := range headings {
		a.chars -= entryChars + utf8.RuneCountInString(Head(h.Text, maxHeadingChars))
	}
	a.entries -= len(headings)
	return a
}

func (a allowance) holds(headings []Heading) bool {
	return len(headings) <= a.entries && a.minus(headings).chars >= 0
}

// spread returns as many of the headings as fit, at even steps from the first to the last.
func (a allowance) spread(headings []Heading) []Heading {
	for n := min(len(headings), a.entries); n > 0; n-- {
		sample := make([]Heading, n)
		for i := range sample {
			sample[i] = headings[i*(len(headings)-1)/max(n-1, 1)]
		}
		if a.holds(sample) {
			return sample
		}
	}
	return nil
}

// outline lists headings from the whole text, with offsets in characters. The document's own headings
// come first, and page markers fill the room that those leave.
func outline(text Text, maxChars int) []shared.Heading {
	var levels [6][]Heading
	var markers []Heading
	for _, h := range text.Headings {
		if h.Page() > 0 {
			markers = append(markers, h)
		} else {
			level := min(max(h.Level, 1), len(levels)) - 1
			levels[level] = append(levels[level], h)
		}
	}
	room := allowance{maxOutline, max(maxChars/2, minOutlineChars)}
	// A few markers always stay, since the own headings may all stand in one part of the document.
	reserved := allowance{room.entries / 5, room.chars / 5}.spread(markers)
	chosen := shallowest(levels[:], room.minus(reserved))
	if more := room.minus(chosen).spread(markers); len(more) > len(reserved) {
		reserved = more
	}
	chosen = append(chosen, reserved...)
	slices.SortStableFunc(chosen, func(a, b Heading) int { return a.Offset - b.Offset })

	var list []shared.Heading
	at, chars := 0, 0
	for _, h := range chosen {
		chars += utf8.RuneCountInString(text.Content[at:h.Offset])
		at = h.Offset
		list = append(list, shared.Heading{Level: h.Level, Text: Head(h.Text, maxHeadingChars), Offset: chars})
	}
	return list
}

// shallowest takes whole levels while they fit. The first that does not is thinned instead of dropped
// if the levels above it are too few to find one's way by, as a title alone is.
func shallowest(levels [][]Heading, room allowance) (chosen []Heading) {
	for _, level := range levels {
		left := room.minus(chosen)
		if !left.holds(level) {
			if left.chars > room.chars*2/3 && left.entries > room.entries*2/3 {
				chosen = append(chosen, left.spread(level)...)
			}
			break
		}
		chosen = append(chosen, level...)
	}
	return chosen
}
