package extract

import (
	"context"
	"errors"
	"fmt"
	"html"
	"time"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc"
	"github.com/askvalet/valet/worker/internal/extract/pdftext"
	"github.com/askvalet/valet/worker/internal/extract/visible"
)

// maxPDFInfoChars bounds each entry of a PDF's metadata.
const maxPDFInfoChars = 500

// Warm compiles the PDF engine into its cache folder, from where later
// processes load it in a fraction of the time.
func (e *Extractor) Warm(ctx context.Context) error { return e.pdf.Warm(ctx) }

// readPDF sets a PDF's text as HTML, so that one writer makes every format and escapes it.
func (e *Extractor) readPDF(ctx context.Context, source Source, request Request) (*document, error) {
	pdf, err := e.pdf.Read(ctx, source.Body, source.Cut)
	if err != nil {
		return nil, pdfFailure(err, source)
	}
	asHTML := Source{URL: source.URL, ContentType: "text/html; charset=utf-8", Body: pagesAsHTML(pdf.Pages)}
	doc, err := e.read(ctx, htmlPage, asHTML, Request{html: htmldoc.Options{Format: request.html.Format, Scope: "full"}})
	if err != nil {
		return nil, err
	}
	doc.metadata = shared.Metadata{
		Title: pdf.Title, Author: visible.Line(pdf.Author, maxPDFInfoChars), Description: visible.Line(pdf.Subject, maxPDFInfoChars),
		Language: visible.Line(pdf.Language, maxPDFInfoChars), Date: pdf.Date, Pages: pdf.PageCount,
	}
	doc.warnings, doc.incomplete = nil, pdf.Cut || pdf.Partial
	if pdf.Scanned {
		doc.warnings = Warn(doc.warnings, shared.WarnPDFScanned)
	}
	if doc.incomplete {
		doc.warnings = Warn(doc.warnings, shared.WarnPDFCut)
	}
	return doc, nil
}

func pagesAsHTML(pages []pdftext.Page) (out []byte) {
	for _, page := range pages {
		out = fmt.Appendf(out, "<h2>Page %d</h2>", page.Number)
		for _, lines := range page.Paragraphs {
			tag := "<p>"
			for _, line := range lines {
				out = append(append(out, tag...), html.EscapeString(visible.Text(line))...)
				tag = "<br>"
			}
			out = append(out, "</p>"...)
		}
	}
	return out
}

func pdfFailure(err error, source Source) error {
	_, unreadable := errors.AsType[pdftext.Unreadable](err)
	switch {
	case unreadable && source.Cut:
		return shared.Errorf(shared.UnsupportedContent, "%v (reading stopped at the size limit, %d bytes)", err, len(source.Body))
	case unreadable:
		return shared.Errorf(shared.UnsupportedContent, "%v", err)
	case errors.Is(err, pdftext.ErrBusy):
		return shared.Errorf(shared.RateLimited, "%v", err).After(5 * time.Second)
	case errors.Is(err, pdftext.ErrSlow):
		return shared.Errorf(shared.SiteTimeout, "%v", err)
	}
	return err
}
