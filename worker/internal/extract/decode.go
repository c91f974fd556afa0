package extract

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
)

const (
	// decodingCost is the memory for decoding a byte: it may become three, which are held twice.
	decodingCost = 6
	// sniffedBytes is how much of a body is read to tell its type and charset.
	sniffedBytes = 64 << 10
)

// decode turns a body into text: by the charset that it or its header names, or else by the one that mimetype finds.
func decode(source Source, to *document.Builder) (string, error) {
	if !to.Spend(decodingCost * len(source.Body)) {
		return "", to.Err()
	}
	encoding, name, named := charset.DetermineEncoding(source.Body, source.ContentType)
	if named = named || name != western; !named { // which is the library's word for "unknown"
		encoding, name, named = charset.DetermineEncoding(source.Body, mimetype.Detect(source.Body).String())
	}
	// mimetype names no charset for some types, such as CSV. The library's default then stands, unless this is UTF-8.
	named = named || !source.Cut && !utf8.Valid(source.Body)
	decoded := source.Body
	if named && name != "utf-8" {
		decoded, _ = encoding.NewDecoder().Bytes(source.Body) // it replaces what it cannot read, and so never fails
	}
	// Nothing writes to a body, so the text need not be a copy. keepReply copies what outlives it.
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(decoded), len(decoded)), "\ufeff")
	if !utf8.ValidString(text) { // far quicker than mending
		text = strings.ToValidUTF8(text, replacement)
	}
	if source.Cut {
		text = wholeLines(text)
	}
	to.Free(decodingCost*len(source.Body) - len(text))
	if isBinary(text) {
		return "", shared.Errorf(shared.UnsupportedContent, "the page is served as text but holds binary data")
	}
	if isGarbled(source.Body, text, named && name == western) {
		to.Warn(shared.WarnGarbledText)
	}
	return text, nil
}

const replacement, western = "\uFFFD", "windows-1252"

// isGarbled reports whether a body does not fit the charset that it was read in. Any bytes are valid Western text, but
// in real Western text most letters beyond ASCII stand alone, and in UTF-8, Cyrillic or Japanese they do not.
func isGarbled(body []byte, text string, isWestern bool) bool {
	if strings.Contains(text, replacement) &&
		strings.Count(text, replacement) > bytes.Count(body, []byte(replacement)) {
		return true
	}
	alone, together := 0, 0
	for i := 0; isWestern && i+1 < len(body); i++ {
		switch {
		case body[i] < utf8.RuneSelf:
		case i > 0 && body[i-1] >= utf8.RuneSelf, body[i+1] >= utf8.RuneSelf:
			together++
		default:
			alone++
		}
	}
	return together > 4*alone && (together > 8 || utf8.Valid(body))
}

// wholeLines takes the last line off a text that was cut, where a number may have lost digits. Of a very long line it
// takes only a part of a character.
func wholeLines(text string) string {
	const longestLine = 4 << 10
	if end := strings.LastIndexByte(text, '\n'); end > 0 && len(text)-end < longestLine {
		return text[:end+1]
	}
	return strings.TrimRight(text, replacement)
}

// isBinary is true of a text that begins with many control characters. Exports have a stray one now and then.
func isBinary(text string) bool {
	const headBytes, bytesPerControl = 512, 32
	head, controls := text[:min(len(text), headBytes)], 0
	for _, c := range []byte(head) {
		if c < '\t' || c > '\r' && c < '\x1b' {
			controls++
		}
	}
	return controls > 1+len(head)/bytesPerControl && !strings.HasPrefix(strings.TrimSpace(head), "<")
}
