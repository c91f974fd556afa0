package extract

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/askvalet/valet/shared"
)

const (
	// decodingCost is the memory for decoding a byte: it may become three, which are held twice.
	decodingCost = 6
	// sniffedBytes is how much of a body is read to tell its type and charset.
	sniffedBytes = 64 << 10
)

// decode turns a body into text, by the charset that its header names, or else the one that mimetype finds.
func decode(source Source) string {
	enc := encodingOf(source.ContentType)
	if enc == nil && strings.HasSuffix(mediaType(source.ContentType), "xml") {
		enc = encodingOfXML(source.sample())
	}
	if enc == nil {
		enc = encodingOf(mimetype.Detect(source.sample()).String())
	}
	if enc == nil {
		enc = encoding.Nop
	}
	var decoded strings.Builder
	decoded.Grow(len(source.Body))
	// These decoders replace what they cannot read, and so never fail.
	_, _ = io.Copy(&decoded, transform.NewReader(bytes.NewReader(source.Body), unicode.BOMOverride(enc.NewDecoder())))
	text := decoded.String()
	if !utf8.ValidString(text) { // far quicker than mending
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if source.Cut { // perhaps inside a character
		text = strings.TrimRight(text, "\uFFFD")
	}
	return text
}

// sample returns the start of a body. mimetype reads <meta> only after a tag that it knows as HTML's, and <html> is
// optional, so a page gets one.
func (s Source) sample() []byte {
	start := s.Body[:min(len(s.Body), sniffedBytes)]
	if mediaType(s.ContentType) == "text/html" {
		return append([]byte("<html>"), start...)
	}
	return start
}

// encodingOfXML returns the encoding that an XML declaration names, or nil. No release of mimetype gives it for a feed.
func encodingOfXML(start []byte) (enc encoding.Encoding) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(start)))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		enc = encodingNamed(label)
		return input, nil
	}
	_, _ = decoder.RawToken() // it calls CharsetReader if the first token is such a declaration
	return enc
}

// encodingOf returns the first known charset of a Content-Type, or nil. Unlike mime.ParseMediaType, it does not give
// up at a stray or repeated parameter.
func encodingOf(contentType string) encoding.Encoding {
	for parameter := range strings.FieldsFuncSeq(contentType, func(r rune) bool { return r == ';' || r == ',' }) {
		name, value, _ := strings.Cut(parameter, "=")
		if !strings.EqualFold(strings.TrimSpace(name), "charset") {
			continue
		}
		if enc := encodingNamed(strings.Trim(value, `"' `)); enc != nil {
			return enc
		}
	}
	return nil
}

// encodingNamed returns the encoding that a label stands for, or nil. UTF-8 needs no decoding, since decode mends
// whatever is invalid.
func encodingNamed(label string) encoding.Encoding {
	enc, name := charset.Lookup(label)
	if name == "utf-8" {
		return encoding.Nop
	}
	return enc
}

// refuseBinary answers for an image or an archive that is served as text or HTML.
func refuseBinary(decoded string) error {
	head := decoded[:min(len(decoded), 512)]
	if strings.Contains(head, "\x00") && !strings.HasPrefix(strings.TrimSpace(head), "<") {
		return shared.Errorf(shared.UnsupportedContent, "the page is served as text but holds binary data")
	}
	return nil
}
