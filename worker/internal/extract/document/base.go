package document

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// longestURL is the most bytes of an address as it is written.
const longestURL = 8 << 10

// Base makes the addresses in a file absolute.
type Base struct {
	url                         *whatwg.Url
	origin, directory, document string
	page                        string // the file's own URL, whatever its base
	// Enclosed says that a relative address names a part of the file itself, as in a book, where no caller can go.
	Enclosed bool
}

// NewBase returns the base of a file at a URL, which may be empty.
func NewBase(url string) Base {
	base := Base{}.At(url)
	base.page = base.document
	return base
}

// At returns the base that an address names, as that of <base> does. One that is not of the web changes nothing.
func (b Base) At(href string) Base {
	if href == "" {
		return b
	}
	url, err := b.parse(href)
	if err != nil || url.Scheme() != "http" && url.Scheme() != "https" {
		return b
	}
	b.url, b.origin, b.document = url, url.Protocol()+"//"+url.Host(), url.Href(true)
	b.directory = b.origin + url.Pathname()[:strings.LastIndexByte(url.Pathname(), '/')+1]
	return b
}

// Resolve returns the absolute form of a link, or "" for one that runs a script, carries data or is too long.
func (b Base) Resolve(href string) string {
	href = strings.TrimSpace(href)
	if href == "" || href == "#" || len(href) > longestURL {
		return ""
	}
	if b.Enclosed {
		b = Base{}
	} else if target := b.resolvePlain(href); target != "" {
		return target
	}
	target, err := b.parse(sanitize.Text(href))
	if err != nil {
		return ""
	}
	switch target.Scheme() {
	case "http", "https", "ftp", "mailto", "tel":
		return target.Href(false)
	}
	return ""
}

// IsTooLong is true of a link that Resolve refuses for its length alone.
func IsTooLong(href string) bool {
	href = strings.TrimSpace(href)
	return len(href) > longestURL && !strings.HasPrefix(href, "data:") && !strings.HasPrefix(href, "javascript:")
}

func (b Base) parse(href string) (*whatwg.Url, error) {
	if b.url == nil {
		return whatwg.Parse(href)
	}
	return b.url.Parse(href)
}

// resolvePlain joins the links that need no normalising, as nearly all do, at a fraction of the parser's cost.
func (b Base) resolvePlain(href string) string {
	for i := 0; i < len(href); i++ {
		if c := href[i]; c <= ' ' || c >= 0x7f || c == '\\' || c == '"' || c == '<' || c == '>' {
			return ""
		}
	}
	switch {
	case strings.HasPrefix(href, "https://"), strings.HasPrefix(href, "http://"):
		return href
	case href[0] == '#':
		return b.document + href
	case strings.HasPrefix(href, "//") && b.url != nil:
		return b.url.Protocol() + href
	case strings.Contains(href, "/."), href[0] == '.', href[0] == '?':
		return ""
	case href[0] == '/':
		return b.origin + href
	case strings.Contains(href, ":"):
		return ""
	}
	return b.directory + href
}

// Elsewhere is Resolve for a link that must lead to another web page.
func (b Base) Elsewhere(href string) string {
	target := b.Resolve(href)
	document, _, _ := strings.Cut(target, "#")
	if !strings.HasPrefix(target, "http") || document == b.page {
		return ""
	}
	return target
}
