package structure

import (
	"cmp"
	"slices"
	"strings"
)

// Each line was judged alone. Here the headings of a document are judged together.

// dropRepeats keeps the first of a line that stands at one height on page after page. If labels is true, it also drops
// those that come all through a document, such as "Example".
func dropRepeats(headings []candidate, labels bool) []candidate {
	const mostRepeats, mostShare = 3, 20 // one in so many of the headings
	type place struct {
		text   string
		height int
	}
	counts, lastPage := map[string]int{}, map[place]int{}
	headings = slices.DeleteFunc(headings, func(c candidate) bool {
		at := place{c.text, heightOf(c.block)}
		if c.marginal && !c.numbered && !chapterLabel.MatchString(c.text) {
			at.text = c.key // less the page's number
		}
		before, met := lastPage[at]
		if lastPage[at] = c.page; met && c.page-before <= 2 {
			c.heading = 0
			return true
		}
		counts[c.text]++
		return false
	})
	most := max(mostRepeats, len(headings)/mostShare)
	return slices.DeleteFunc(headings, func(c candidate) bool { return labels && counts[c.text] > most })
}

// dropFrontMatter drops the names, places and dates that stand before the text. A heading there leads some content, and
// is bold or set like those that follow.
func dropFrontMatter(headings []candidate) []candidate {
	leading := map[style]int{}
	for _, c := range headings {
		if !c.inFront || c.leadsContent {
			leading[styleOf(c.block)]++
		}
	}
	return slices.DeleteFunc(headings, func(c candidate) bool {
		if c.leadsContent {
			return c.inFront && leading[styleOf(c.block)] < 2 && (!c.bold || !c.leadsText)
		}
		return c.inFront && (c.centred || leading[styleOf(c.block)] < 2)
	})
}

// dropLesserStyles drops the lines that are merely bold or in another font, unless the document shows that it sets
// headings so.
func (t bodyType) dropLesserStyles(headings []candidate) []candidate {
	const fewestNumbered = 3
	numbered, leading, total := map[style]int{}, map[style]int{}, 0
	leads := func(c candidate) bool { return c.leadsText || c.leadsContent && t.isSomewhatLarger(c.block) }
	for _, c := range headings {
		s := styleOf(c.block)
		if c.numbered {
			numbered[s]++
			total++
		} else if leads(c) {
			leading[s]++
		}
	}
	return slices.DeleteFunc(headings, func(c candidate) bool {
		s := styleOf(c.block)
		switch {
		case c.numbered || isUsualSection(c.key):
			return false
		case t.isLarger(c.block):
			// Among numbered sections, a size that comes once and leads no text is a figure's.
			return total >= fewestNumbered && numbered[s]+leading[s] == 0 && c.size < displayType*t.size
		case total < fewestNumbered && c.bold:
			return false
		}
		return !leads(c) && (numbered[s] == 0 || !s.capitals) || numbered[s] == 0 && leading[s] < 2
	})
}

// setLevels goes by a heading's number, or else by the rank of its style.
func setLevels(headings []candidate) {
	const mostStyles = 100
	var styles []style
	byStyle := map[style]int{}
	// Where sections are numbered I, II and III, the letters A, B and C stand within them.
	roman := slices.ContainsFunc(headings, func(c candidate) bool { return strings.HasPrefix(c.text, "II. ") })
	for _, c := range headings {
		s := styleOf(c.block)
		if len(styles) < mostStyles && !slices.Contains(styles, s) {
			styles = append(styles, s)
		}
		c.heading = depthOf(c.text)
		if c.heading == 1 && roman && c.text[0] >= 'A' && !isOneOf(c.text[:1], "IVX") {
			c.heading = 2
		}
		byStyle[s] = cmp.Or(byStyle[s], c.heading)
	}
	slices.SortStableFunc(styles, func(a, b style) int { return b.rank() - a.rank() })
	level := 0
	for i, s := range styles {
		if i == 0 || s.rank() != styles[i-1].rank() {
			level++
		}
		level = cmp.Or(byStyle[s], level)
		if slices.ContainsFunc(styles[i:], func(s style) bool { return byStyle[s] == 1 }) {
			level = 1
		}
		byStyle[s] = level
	}
	for _, c := range headings {
		c.heading = cmp.Or(c.heading, byStyle[styleOf(c.block)], level)
	}
}

// rank orders styles by size, and then puts bold first.
func (s style) rank() int {
	if s.bold {
		return 2*s.halfPoints + 1
	}
	return 2 * s.halfPoints
}
