package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read"
)

const (
	// MaxTextBytes is where a body of text is cut.
	MaxTextBytes = 10 << 20
	// MaxFileBytes is the size of the largest PDF, archive or image, which are of no use when cut.
	MaxFileBytes = 64 << 20
	// SignatureBytes is how much of a body tells such a file from text.
	SignatureBytes = 16

	gzipSignature = "\x1f\x8b\x08"
)

// ReadsWhole reports whether a body may be a file that MaxFileBytes applies to. If its type leaves that open, it asks
// for the first SignatureBytes, which are nil if they cannot be had.
func (k Kinds) ReadsWhole(contentType string, head func() []byte) bool {
	media := mediaType(contentType)
	if k == HTMLOrPlain || wholeTypes.has(media) {
		return k != HTMLOrPlain
	}
	first := head()
	if first == nil {
		return isGeneric(media)
	}
	return wholeTypes.has(actualType(contentType, "", first))
}

// TooLarge returns the answer for a file of a size over MaxFileBytes. A size of 0 is not known.
func TooLarge(size int64) *shared.Error {
	if size == 0 {
		return shared.Errorf(shared.TooLarge, "the file is over the limit of %d MiB", MaxFileBytes>>20)
	}
	return shared.Errorf(shared.TooLarge, "the file is %s, and the limit is %d MiB", spellSize(size), MaxFileBytes>>20)
}

func spellSize(size int64) string {
	if size < 1<<20 {
		return document.Count(int(size), "byte")
	}
	tenths := (size>>10*10 + 1023) >> 10 // rounded up, so that it never reads as the limit itself
	return fmt.Sprintf("%d.%d MiB", tenths/10, tenths%10)
}

// within returns a source as it is read: unpacked if it is gzipped, and cut to the limit for its kind.
func within(source Source, kinds Kinds, meter *document.Meter) (_ Source, media string, err error) {
	if bytes.HasPrefix(source.Body, []byte(gzipSignature)) && kinds != HTMLOrPlain && !source.Cut {
		if source, err = gunzip(source, kinds, meter); err != nil {
			return source, "", err
		}
	}
	media = actualType(source.ContentType, source.URL, source.Body)
	switch whole := wholeTypes.has(media); {
	case whole && source.Cut && len(source.Body) >= MaxFileBytes:
		return source, "", TooLarge(0)
	case !whole && len(source.Body) > MaxTextBytes:
		source.Body, source.Cut = source.Body[:MaxTextBytes], true
	}
	return source, media, kinds.refuse(media)
}

// gunzip unpacks a file up to the limit for what it holds. The start of a text is kept if the rest is damaged.
func gunzip(source Source, kinds Kinds, meter *document.Meter) (Source, error) {
	packed, err := gzip.NewReader(bytes.NewReader(source.Body))
	var data []byte
	for limit := MaxTextBytes; err == nil && len(data) <= limit; {
		more := min(max(len(data), sniffedBytes), limit+1-len(data))
		if !meter.Spend(more) {
			return source, meter.Err()
		}
		had, n := len(data), 0
		for data = append(make([]byte, 0, had+more), data...); err == nil && len(data) < cap(data); {
			n, err = packed.Read(data[len(data):cap(data)])
			data = data[:len(data)+n]
		}
		if had == 0 && kinds.ReadsWhole("", func() []byte { return data }) {
			limit = MaxFileBytes
		}
	}
	ended := errors.Is(err, io.EOF) || errors.Is(err, gzip.ErrHeader) // bytes after the last member are padding
	if len(data) == 0 && !ended || errors.Is(err, gzip.ErrChecksum) {
		return source, read.Unreadable("is gzipped, and damaged: %v", err)
	}
	if source.Body, source.Cut = data, !ended; gzipTypes.has(mediaType(source.ContentType)) {
		source.ContentType = ""
	}
	return source, nil
}
