package extract

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/excerpt"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

const maxTitleChars = 500

// document is a whole page as text.
type document struct {
	content  string
	headings []excerpt.Heading
	metadata shared.Metadata
	warnings []string
	// incomplete says that part of the page could not be read.
	incomplete bool
	omitted    []shared.Omission
	// links holds the links of the whole page, if the request asked for the list.
	links []shared.Link
	// anchor is the byte offset of what the request's fragment names, or nil.
	anchor *int
	// terms holds the byte offsets of the terms of definitions, which head a passage as a heading does.
	terms []excerpt.Heading
	// tableHeader is the header of a document that is one table. Each piece repeats it.
	tableHeader string
	// whole, if set, returns the document with what the choice of main content left out.
	whole func() *document
	image *shared.Image
	// mediaType is set where only reading the file tells its type.
	mediaType string
}

// markCut says that part of the file could not be read.
func (d *document) markCut(warning string) {
	d.warnings, d.incomplete = Warn(d.warnings, warning), true
}

// page returns the part of the document that the request asks for. It stops when ctx ends.
func (d *document) page(ctx context.Context, request Request) (*shared.Page, error) {
	budget := request.budget
	if strings.TrimSpace(d.content) == "" && d.image == nil {
		d.warnings = Warn(d.warnings, shared.WarnEmpty)
	}
	var anchorOffset *int
	if at, found := d.findAnchor(request.html.Fragment); found {
		anchorOffset = new(utf8.RuneCountInString(d.content[:at]))
	}
	switch {
	case request.fromAnchor && anchorOffset != nil:
		budget.Offset = *anchorOffset
	case request.fromAnchor && namesPlace(request.html.Fragment) && d.image == nil:
		d.warnings = Warn(d.warnings, shared.WarnAnchorUnmatched)
	}
	piece, err := excerpt.Cut(ctx, d.text(), budget)
	if err != nil {
		return nil, err
	}
	if piece.FocusUnmatched {
		d.warnings = Warn(d.warnings, shared.WarnFocusUnmatched)
	}
	if budget.Offset > 0 && budget.Offset >= piece.TotalChars {
		d.warnings = Warn(d.warnings, shared.WarnOffsetPastEnd)
	}
	d.metadata.Title = sanitize.Line(d.metadata.Title, maxTitleChars)
	sum := sha256.Sum256([]byte(d.content))
	return &shared.Page{
		Title: d.metadata.Title, Metadata: d.metadata, Warnings: d.warnings,
		Content: piece.Content, Truncated: piece.Truncated, NextOffset: piece.NextOffset, Outline: piece.Outline,
		TotalChars: piece.TotalChars, ContentSHA256: hex.EncodeToString(sum[:]),
		Omitted: d.omitted, Links: d.links, AnchorOffset: anchorOffset, Image: d.image,
	}, nil
}

func (d *document) text() excerpt.Text {
	text := excerpt.Text{
		Content: d.content, Headings: d.headings, Terms: d.terms,
		TableHeader: d.tableHeader, Language: d.metadata.Language,
	}
	if d.whole != nil {
		text.Whole = func() excerpt.Text { return d.whole().text() }
	}
	return text
}

// Warn adds a warning that is not yet in the list.
func Warn(warnings []string, code string) []string {
	if slices.Contains(warnings, code) {
		return warnings
	}
	return append(warnings, code)
}
