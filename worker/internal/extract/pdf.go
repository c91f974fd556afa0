package extract

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/pdftext"
	"github.com/askvalet/valet/worker/internal/extract/picture"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// Warm compiles the PDF engine into its cache folder, from where later
// processes load it in a fraction of the time.
func (e *Extractor) Warm(ctx context.Context) error { return e.pdf.Warm(ctx) }

func (e *Extractor) readPDF(ctx context.Context, source Source, request Request) (*document, error) {
	wanted := pdftext.Request{File: source.Body, Cut: source.Cut, Pages: request.pages, Reserve: source.reserve}
	if request.picture {
		return e.drawPDF(ctx, source, wanted)
	}
	reading, cancel := leavingTimeToWrite(ctx)
	defer cancel()
	pdf, err := e.pdf.Read(reading, wanted)
	if err != nil {
		return nil, pdfFailure(err, source)
	}
	doc, err := readConverted(ctx, source, pdf.HTML, request)
	if err != nil {
		return nil, err
	}
	doc.metadata = pdfMetadata(pdf.Info, pdf.PageCount)
	if isPlaceholderTitle(pdf.Title) {
		doc.metadata.Title = cmp.Or(pdf.Heading, pdf.Title)
	}
	if pdf.Scanned {
		doc.warnings = Warn(doc.warnings, shared.WarnPDFScanned)
	}
	if pdf.Cut || pdf.Partial {
		doc.markCut(shared.WarnPDFCut)
	}
	return doc, nil
}

// leavingTimeToWrite ends the reading of pages a little before the call does, so that those read can be returned.
func leavingTimeToWrite(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/8))
}

func (e *Extractor) drawPDF(ctx context.Context, source Source, wanted pdftext.Request) (*document, error) {
	page, err := e.pdf.Draw(ctx, wanted, picture.MaxSide)
	if err != nil {
		return nil, pdfFailure(err, source)
	}
	image, err := picture.Encode(page.Image)
	return &document{image: image, metadata: pdfMetadata(page.Info, page.PageCount)}, err
}

func pdfMetadata(info pdftext.Info, pages int) shared.Metadata {
	return shared.Metadata{
		Title: info.Title, Author: fact(info.Author), Description: fact(info.Subject),
		Language: fact(info.Language), Date: info.Date, Pages: pages,
	}
}

// placeholderTitle matches what programs put in a file whose author gave it no title.
var placeholderTitle = regexp.MustCompile(`(?i)^$|^untitled|^microsoft word - |\.(docx?|dvi|tex|indd|qxd|pdf|rtf|odt)$`)

func isPlaceholderTitle(title string) bool {
	return placeholderTitle.MatchString(sanitize.Line(title, maxTitleChars))
}

func pdfFailure(err error, source Source) error {
	_, unreadable := errors.AsType[pdftext.Unreadable](err)
	_, badPages := errors.AsType[pdftext.PagesError](err)
	switch {
	case unreadable:
		return source.unreadable(err)
	case badPages:
		return shared.Errorf(shared.NoMatch, "%v", err)
	case errors.Is(err, pdftext.ErrBusy):
		return shared.Errorf(shared.RateLimited, "%v", err).After(5 * time.Second)
	case errors.Is(err, pdftext.ErrSlow):
		return shared.Errorf(shared.SiteTimeout, "%v", err)
	}
	return err
}
