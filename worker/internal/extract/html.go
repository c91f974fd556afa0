package extract

import (
	"context"
	"errors"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc"
	"github.com/askvalet/valet/worker/internal/extract/window"
)

func readHTML(_ context.Context, source Source, options htmldoc.Options) (*document, error) {
	options.URL = source.URL
	markup := decodeHTML(source)
	if err := refuseBinary(markup); err != nil {
		return nil, err
	}
	page, err := htmldoc.Extract(markup, options)
	if errors.Is(err, htmldoc.ErrNoMatch) {
		return nil, shared.Errorf(shared.NoMatch, "the selector %q matches nothing on the page", options.Selector)
	}
	if err != nil {
		return nil, shared.Errorf(shared.UnsupportedContent, "the page cannot be read: %v", err)
	}
	doc := &document{content: page.Content, warnings: page.Warnings, omitted: page.Omitted, metadata: shared.Metadata{
		Title: page.Title, Author: page.Author, Date: page.Date, Language: page.Language,
		Description: page.Description, SiteName: page.SiteName, CanonicalURL: page.CanonicalURL,
	}}
	for _, h := range page.Headings {
		doc.headings = append(doc.headings, window.Heading(h))
	}
	return doc, nil
}
