package layout

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// ImageSource returns the address of an image as written, or "" if it has only a placeholder. Pages that load images
// late keep the real address in an attribute of their script's choosing.
func ImageSource(img *html.Node) string {
	var plain, set, lazy, lazySet, other string
	for i := range img.Attr {
		key, value := img.Attr[i].Key, strings.TrimSpace(img.Attr[i].Val)
		switch {
		case value == "" || strings.HasPrefix(value, "data:"):
		case key == "src":
			plain = value
		case key == "srcset":
			set = firstCandidate(value)
		case key == "data-src", key == "data-lazy-src", key == "data-original", key == "data-actualsrc":
			lazy = cmp.Or(lazy, value)
		case strings.HasSuffix(key, "srcset"):
			lazySet = cmp.Or(lazySet, firstCandidate(value))
		case containsAny(key, "src", "lazy", "orig", "url", "image", "img", "file", "echo") && looksLikeAddress(value):
			other = cmp.Or(other, value)
		}
	}
	if plain != "" && (lazy != "" || !namedAsPlaceholder(plain)) {
		return cmp.Or(lazy, plain)
	}
	return cmp.Or(lazy, lazySet, other, set, pictureSource(img), plain)
}

func firstCandidate(srcset string) string {
	address, _, _ := strings.Cut(strings.TrimSpace(srcset), " ")
	return strings.TrimSuffix(address, ",")
}

func looksLikeAddress(value string) bool {
	return !strings.ContainsAny(value, " {[") &&
		(strings.Contains(value, "/") || containsAny(value, ".jp", ".png", ".webp", ".gif", ".avif", ".svg"))
}

func namedAsPlaceholder(address string) bool {
	name := strings.ToLower(address[strings.LastIndexByte(address, '/')+1:])
	return containsAny(name, "blank", "spacer", "placeholder", "lazy", "1x1", "load", "pixel", "transparent", "grey.",
		"gray.", "empty", "none.", "spinner")
}

func pictureSource(img *html.Node) string {
	if img.Parent == nil || img.Parent.DataAtom != atom.Picture {
		return ""
	}
	source := firstChild(img.Parent)
	if set := cmp.Or(Attr(source, "data-srcset"), Attr(source, "srcset")); !strings.HasPrefix(set, "data:") {
		return firstCandidate(set)
	}
	return ""
}

// IsPixel is true of an image that only counts visits or takes up room.
func IsPixel(img *html.Node) bool {
	width, height := Attr(img, "width"), Attr(img, "height")
	tiny := width == "0" || width == "1" || height == "0" || height == "1"
	return tiny && (Attr(img, "alt") == "" || ImageSource(img) == Attr(img, "src"))
}

// ImageIn returns the image that an element is or starts with, or nil.
func ImageIn(n *html.Node) *html.Node {
	if n == nil {
		return nil
	}
	return find(n, iconNodes, func(c *html.Node) bool { return c.DataAtom == atom.Img })
}

func hasRealSource(img *html.Node) bool {
	source := ImageSource(img)
	return source != "" && !namedAsPlaceholder(source)
}

// holdsOnlyImage is true of a <noscript> with a picture that the page does not show beside it anyway.
func holdsOnlyImage(noscript *html.Node) bool {
	img := ImageIn(noscript)
	if img == nil || noscript.Parent.DataAtom == atom.Body || IsPixel(img) || Hides(img) || !hasRealSource(img) {
		return false
	}
	if text, _ := ShortText(noscript, longestLabel); text != "" {
		return false
	}
	for _, neighbour := range [...]*html.Node{before(noscript), after(noscript)} {
		twin := ImageIn(neighbour)
		if twin == nil || neighbour.DataAtom == atom.Noscript || !hasRealSource(twin) || Hides(twin) {
			continue
		}
		if ImageSource(twin) == ImageSource(img) || Attr(twin, "alt") == Attr(img, "alt") {
			return false
		}
	}
	return true
}

// isPlaceholder is true of an image with no address, whose place the <noscript> beside it takes.
func isPlaceholder(img *html.Node) bool {
	for _, neighbour := range [...]*html.Node{after(img), before(img)} {
		if neighbour != nil && neighbour.DataAtom == atom.Noscript {
			return !hasRealSource(img) && holdsOnlyImage(neighbour)
		}
	}
	return false
}

// isTiny is true of a frame or a player that is too small to be more than a counter or a button.
func isTiny(n *html.Node) bool {
	const leastPixels = 40
	for _, side := range [...]string{"width", "height"} {
		pixels, err := strconv.Atoi(strings.TrimSuffix(Attr(n, side), "px"))
		if err == nil && pixels < leastPixels && n.DataAtom != atom.Audio {
			return true
		}
	}
	return false
}

// holdsPage is true of a frame whose page is written in its own tag.
func holdsPage(n *html.Node) bool { return strings.TrimSpace(Attr(n, "srcdoc")) != "" && !isTiny(n) }

// EmbedSource returns the address of a frame or a player as written, or "" if it has none or is tiny.
func EmbedSource(n *html.Node) string {
	if isTiny(n) {
		return ""
	}
	var address string
	find(n, iconNodes, func(c *html.Node) bool {
		if c != n && c.DataAtom != atom.Source && c.DataAtom != atom.Embed {
			return false
		}
		for _, key := range [...]string{"data-src", "data-lazy-src", "src", "data"} {
			value := strings.TrimSpace(Attr(c, key))
			scheme, _, _ := strings.Cut(value, ":")
			if value != "" && scheme != "about" && scheme != "data" && scheme != "blob" && scheme != "javascript" {
				address = value
				return true
			}
		}
		return false
	})
	return address
}
