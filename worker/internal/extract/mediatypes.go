package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// mediaTypes is a set of media types.
type mediaTypes []pattern

// pattern is a media type, or the start and end of those that a * stands between.
type pattern struct {
	start, end string
	wild       bool
}

// types reads patterns that are parted by spaces, and adds other sets to them. A pattern may have one *.
func types(patterns string, others ...mediaTypes) mediaTypes {
	set := slices.Concat(others...)
	for text := range strings.FieldsSeq(patterns) {
		start, end, wild := strings.Cut(text, "*")
		set = append(set, pattern{start, end, wild})
	}
	return set
}

func (set mediaTypes) has(media string) bool {
	return slices.ContainsFunc(set, func(p pattern) bool {
		rest, starts := strings.CutPrefix(media, p.start)
		return starts && (rest == "" || p.wild) && strings.HasSuffix(rest, p.end)
	})
}

var (
	htmlTypes = types("text/html application/xhtml+xml")
	jsonTypes = types("application/json application/*+json text/json")
	xmlTypes  = types("application/xml *+xml text/xml")
	// genericTypes are what a site says when it does not know.
	genericTypes = types("*/octet-stream application/binary application/download application/*-download */unknown")
	// archiveTypes are those of ZIP and of the formats in it, which servers also give to a CSV or a sign-in page.
	archiveTypes = types(`application/zip application/x-zip-compressed application/x-ole-storage application/msword
		application/vnd.openxmlformats-officedocument.* application/vnd.ms-word* application/vnd.ms-excel*
		application/vnd.ms-powerpoint* application/vnd.oasis.opendocument.* application/epub+zip`)
	gzipTypes    = types("application/gzip application/x-gzip application/x-gunzip application/gzip-compressed")
	pdfTypes     = types("application/pdf application/x-pdf")
	pictureTypes = types(`image/png image/apng image/vnd.mozilla.apng image/jpeg image/jpg image/pjpeg image/gif
		image/webp`)
	// wholeTypes are those of files whose start alone cannot be read.
	wholeTypes = slices.Concat(pdfTypes, pictureTypes, archiveTypes, gzipTypes)
)

func mediaType(contentType string) string {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return strings.ToLower(strings.TrimSpace(contentType))
}

func isGeneric(media string) bool {
	return !strings.Contains(media, "/") || media == "*/*" || genericTypes.has(media)
}

// actualType returns the media type to read a body as. The bytes decide when the site named no real type, under an
// archive's type, and for a PDF or an archive under any name.
func actualType(contentType, address string, body []byte) string {
	declared := mediaType(contentType)
	signed := slices.ContainsFunc([]string{"%PDF-", "PK\x03\x04", gzipSignature}, func(signature string) bool {
		return bytes.HasPrefix(body, []byte(signature))
	})
	if !signed && !isGeneric(declared) && !archiveTypes.has(declared) && !gzipTypes.has(declared) {
		return declared
	}
	sniffed := mediaType(mimetype.Detect(body).String())
	// The bytes tell text from other files, but the address knows better what kind of text.
	for _, f := range knownFormats {
		if strings.HasPrefix(sniffed, "text/") && f.isNamedBy(address) && !f.types.has(sniffed) &&
			isGeneric(declared) {
			return "text/plain"
		}
	}
	return sniffed
}
