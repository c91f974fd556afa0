package extract

import (
	"slices"

	"github.com/askvalet/valet/shared"
)

// Kinds says which kinds of body a tool asks for and reads.
type Kinds int

// The choices of Kinds.
const (
	// HTMLFirst reads every kind, and prefers HTML.
	HTMLFirst Kinds = iota
	// MarkdownFirst reads every kind, and prefers a site's own Markdown.
	MarkdownFirst
	// JSONFirst reads every kind, and prefers JSON.
	JSONFirst
	// HTMLOrPlain reads HTML and plain text only.
	HTMLOrPlain
)

// Accept returns the Accept header.
func (k Kinds) Accept() string {
	switch k {
	case MarkdownFirst:
		return "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
	case JSONFirst:
		return "application/json, */*;q=0.5"
	case HTMLOrPlain:
		return "text/html, text/plain;q=0.9"
	default:
		return "text/html, application/xhtml+xml, */*;q=0.5"
	}
}

// Refuse returns unsupported_content if a body with this Content-Type is not worth reading.
func (k Kinds) Refuse(contentType string) error {
	if media := mediaType(contentType); !isGeneric(media) && (k == HTMLOrPlain || !gzipTypes.has(media)) {
		return k.refuse(media)
	}
	return nil
}

func (k Kinds) refuse(media string) error {
	if k == HTMLOrPlain && !htmlTypes.has(media) && media != "text/plain" {
		return shared.Errorf(
			shared.UnsupportedContent, "the page is %.100q, and this tool reads only HTML and plain text", media,
		)
	}
	if !slices.ContainsFunc(knownFormats, func(f format) bool { return f.takes(media, "") }) {
		return shared.Errorf(shared.UnsupportedContent, "the page is %.100q, not text, HTML, JSON, XML or PDF, "+
			"nor an Office, OpenDocument or EPUB file, nor a PNG, JPEG, GIF or WebP image", media)
	}
	return nil
}
