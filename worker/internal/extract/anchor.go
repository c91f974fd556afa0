package extract

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/askvalet/valet/worker/internal/extract/excerpt"
)

// findAnchor returns the byte offset of what a URL's fragment names. Where the reader of the document's
// format found nothing, the fragment may still name a page, or a heading as Markdown sites spell it.
func (d *document) findAnchor(fragment string) (offset int, found bool) {
	if d.anchor != nil {
		return min(*d.anchor, len(d.content)), true
	}
	if !namesPlace(fragment) {
		return 0, false
	}
	parameters, _ := url.ParseQuery(fragment) // as in page=3&zoom=100; any other fragment has no page
	page, _ := strconv.Atoi(parameters.Get("page"))
	// GitHub puts this before the ids of a README's headings.
	name := slug(strings.TrimPrefix(fragment, "user-content-"))
	for _, h := range d.headings {
		marker, _, _ := strings.Cut(h.Text, ":") // a slide's title follows its number
		if page > 0 && (excerpt.Heading{Text: marker}).Page() == page || name != "" && slug(h.Text) == name {
			return h.Offset, true
		}
	}
	return 0, false
}

// namesPlace reports whether a fragment could name a place below the top of a page.
// One that begins with "/" or "!" is a script's route.
func namesPlace(fragment string) bool {
	return fragment != "" && !strings.EqualFold(fragment, "top") && fragment[0] != '/' && fragment[0] != '!'
}

// slug keeps only letters and digits, since site generators differ in what they make of the rest.
func slug(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
