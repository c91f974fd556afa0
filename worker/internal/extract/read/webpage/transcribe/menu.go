package transcribe

import (
	"fmt"
	"regexp"

	"golang.org/x/net/html"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// plainName needs no escape in CSS, in a shell or in a gap. One with many digits may be made anew for each visit.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]{0,40}\d{0,2}$`)

// menuGap says how to get the options of a long menu.
func menuGap(menu *html.Node) string {
	options := layout.Options(menu)
	// The first option is often only a prompt.
	label := document.Quoted(options[1].Text + "; " + options[2].Text)
	count := document.Count(len(options)-1, "option")
	return fmt.Sprintf("%s left out: %s, selector %s", count, label, selectorOf(menu))
}

// selectorOf may match other menus too, which costs less than a search of the page for a selector that does not.
func selectorOf(menu *html.Node) string {
	if id := layout.Attr(menu, "id"); plainName.MatchString(id) {
		return "select#" + id
	}
	for class := range layout.Classes(menu) {
		if plainName.MatchString(class) {
			return "select." + class
		}
	}
	return "select"
}
