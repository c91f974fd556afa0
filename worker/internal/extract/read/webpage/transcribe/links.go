package transcribe

import (
	"cmp"
	"iter"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// Links yields each link and frame of a page in order, followed by the links of its closed menus. One that
// is too long has no URL.
func Links(page *layout.Page, base document.Base) iter.Seq[shared.Link] {
	return func(yield func(shared.Link) bool) {
		more := true
		add := func(href, text string) {
			if url := base.Resolve(href); url != "" || document.IsTooLong(href) {
				more = yield(shared.Link{Text: text, URL: url})
			}
		}
		for i := 0; i < len(page.Nodes) && more; i++ {
			switch n := &page.Nodes[i]; {
			case n.Tag == atom.A:
				add(layout.Attr(n.HTML, "href"), linkText(n.HTML))
			case n.Role == layout.Embed:
				add(layout.EmbedSource(n.HTML), embedName(n))
			}
		}
		for _, hidden := range page.Concealed {
			if !page.IsClosedMenu(hidden) {
				continue
			}
			for n := range hidden.HTML.Descendants() {
				if more && n.DataAtom == atom.A {
					add(layout.Attr(n, "href"), linkText(n))
				}
			}
		}
	}
}

func linkText(a *html.Node) string {
	const longest = 800 // bytes
	text, _ := layout.ShortText(a, longest)
	text = cmp.Or(text, layout.Attr(a, "aria-label"), layout.Attr(a, "title"))
	if img := layout.ImageIn(a); text == "" && img != nil {
		text = layout.Attr(img, "alt")
	}
	return text
}
