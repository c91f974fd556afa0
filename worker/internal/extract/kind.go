package extract

import (
	"bytes"
	"strings"

	"github.com/gabriel-vasile/mimetype"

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
	// HTMLOrPlain reads HTML and plain text only.
	HTMLOrPlain
)

// Accept returns the Accept header.
func (k Kinds) Accept() string {
	switch k {
	case MarkdownFirst:
		return "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
	case HTMLOrPlain:
		return "text/html, text/plain;q=0.9"
	default:
		return "text/html, application/xhtml+xml, */*;q=0.5"
	}
}

// Refuse returns unsupported_content if a body with this Content-Type is not worth reading.
func (k Kinds) Refuse(contentType string) error {
	media := mediaType(contentType)
	if kindOf(media) == generic {
		return nil
	}
	return k.refuse(media)
}

func (k Kinds) refuse(media string) error {
	switch kind := kindOf(media); {
	case k == HTMLOrPlain && kind != htmlPage && media != "text/plain":
		return shared.Errorf(
			shared.UnsupportedContent, "the page is %.100q, and this tool reads only HTML and plain text", media,
		)
	case kind == binary || kind == generic:
		return shared.Errorf(
			shared.UnsupportedContent,
			"the page is %.100q, not text, HTML, JSON, XML or PDF, nor a Word, Excel or PowerPoint file, nor a PNG, JPEG, GIF or WebP image",
			media,
		)
	}
	return nil
}

type kind int

const (
	binary kind = iota
	generic
	htmlPage
	markdown
	text
	pdfFile
	officeFile
	imageFile
)

func mediaType(contentType string) string {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return strings.ToLower(strings.TrimSpace(contentType))
}

func kindOf(media string) kind {
	switch media {
	case "text/html", "application/xhtml+xml":
		return htmlPage
	case "text/markdown", "text/x-markdown":
		return markdown
	case "application/pdf", "application/x-pdf":
		return pdfFile
	case "image/png",
		"image/apng",
		"image/vnd.mozilla.apng",
		"image/jpeg",
		"image/jpg",
		"image/pjpeg",
		"image/gif",
		"image/webp":
		return imageFile
	case "application/zip", "application/x-zip-compressed", "application/x-ole-storage", "application/msword":
		return officeFile // or else its reader says what the file is
	case "application/octet-stream", "binary/octet-stream", "application/binary", "application/download",
		"application/x-download", "application/force-download", "application/unknown", "unknown/unknown", "*/*":
		return generic
	case "application/csv",
		"application/json",
		"application/xml",
		"application/x-ndjson",
		"application/jsonl",
		"application/yaml",
		"application/x-yaml",
		"application/toml",
		"application/javascript",
		"application/x-javascript",
		"application/x-sh":
		return text
	}
	switch {
	case !strings.Contains(media, "/"):
		return generic
	case strings.HasPrefix(media, "application/vnd.openxmlformats-officedocument."),
		strings.HasPrefix(media, "application/vnd.ms-word"),
		strings.HasPrefix(media, "application/vnd.ms-excel"),
		strings.HasPrefix(media, "application/vnd.ms-powerpoint"):
		return officeFile
	case strings.HasPrefix(media, "text/"), strings.HasSuffix(media, "+json"), strings.HasSuffix(media, "+xml"):
		return text
	}
	return binary
}

// actualType returns the media type to read a body as. The bytes decide when
// the site named no real type, for a PDF or an archive under any name, and under Office's
// types, which servers also give to a CSV or a sign-in page.
func actualType(declared string, body []byte) string {
	signed := bytes.HasPrefix(body, []byte("%PDF-")) || bytes.HasPrefix(body, []byte("PK\x03\x04"))
	if kind := kindOf(declared); kind == generic || kind == officeFile || signed {
		return mediaType(mimetype.Detect(body).String())
	}
	return declared
}
