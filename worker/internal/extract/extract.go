// Package extract turns a response's bytes into text and metadata that fit a
// caller's budget. It uses no network.
package extract

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gabriel-vasile/mimetype"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read"
	"github.com/askvalet/valet/worker/internal/extract/read/pdf"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/meta"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

const maxMediaChars = 100

// Source is a response's body.
type Source struct {
	URL         string
	ContentType string
	// Refresh is the response's Refresh header.
	Refresh string
	Body    []byte
	// Cut says that the body went on past the size limit.
	Cut bool
}

// Extractor reads pages. It is safe for concurrent use.
type Extractor struct {
	pdf     *pdf.Engine
	formats []format
}

// New returns an extractor. pdfCache is the folder for the PDF engine's
// compiled code; if it is empty, the user's cache folder is used.
func New(pdfCache string) *Extractor {
	mimetype.SetLimit(sniffedBytes) // the library has one limit for the whole process
	engine := pdf.New(pdfCache)
	return &Extractor{pdf: engine, formats: formats(engine)}
}

// Warm compiles the PDF engine into its cache folder, from where later processes load it in a fraction of the time.
func (e *Extractor) Warm(ctx context.Context) error { return e.pdf.Warm(ctx) }

// Prepare begins to compile the PDF engine in the background, unless its cache folder has it.
func (e *Extractor) Prepare() { e.pdf.Prepare() }

// Close stops the PDF engine, if it was started.
func (e *Extractor) Close() error { return e.pdf.Close() }

// Extract returns a page's output, apart from what only the fetch knows. It
// keeps no reference to source.Body. It works within the memory budget of ctx,
// where it leaves room taken for the reply, and it stops when ctx ends.
func (e *Extractor) Extract(ctx context.Context, source Source, request Request) (*shared.Page, error) {
	meter := document.NewMeter(ctx)
	defer meter.ShrinkTo(0)
	page, err := e.extract(source, request, meter)
	if err == nil {
		err = keepReply(page, meter)
	}
	if err != nil {
		return nil, answerTo(err, source)
	}
	return page, nil
}

func (e *Extractor) extract(source Source, request Request, meter *document.Meter) (*shared.Page, error) {
	source, media, err := within(source, request.Kinds, meter)
	if err != nil {
		return nil, err
	}
	file := read.File{URL: source.URL, MediaType: media, Body: source.Body, Cut: source.Cut, Part: request.part}
	to := document.NewBuilder(meter, source.URL)
	refresh := to.Base.Elsewhere(meta.RefreshTarget(source.Refresh)) // before the file names another base
	err = e.read(file, source, request.convert, to)
	// A reader that was stopped may take that for a fault of the file's.
	meter.Stop(meter.Context().Err())
	failure, answered := errors.AsType[*shared.Error](err)
	if err != nil && meter.Err() == nil || answered && failure.Code != shared.UnsupportedContent {
		return nil, err
	}
	doc, err := to.Document()
	if err != nil {
		return nil, err
	}
	if source.Cut {
		doc.Warn(shared.WarnBodyCut)
		doc.Incomplete = true
	}
	if refresh != "" {
		doc.Metadata.RefreshURL = refresh
		doc.Warn(shared.WarnMetaRefresh)
	}
	page, err := pageOf(doc, request, meter)
	if err != nil {
		return nil, err
	}
	page.ContentType = sanitize.Line(cmp.Or(doc.MediaType, file.MediaType), maxMediaChars)
	return page, meter.Context().Err()
}

// read gives a file to its reader.
func (e *Extractor) read(file read.File, source Source, convert bool, to *document.Builder) (err error) {
	for _, f := range e.formats {
		switch {
		case !f.takes(file.MediaType, file.URL), f.traits&converts != 0 && !convert:
			continue
		case file.Selector != "" && f.traits&selects == 0:
			err = shared.Errorf(shared.NoMatch, "the page is %.100q, and a selector needs HTML or JSON", file.MediaType)
			continue
		case file.Picture && f.traits&draws == 0:
			return shared.Errorf(shared.UnsupportedContent, "the page is %.100q, and the format image needs a PDF or "+
				"an image; for a web page, use screenshot", file.MediaType)
		case f.traits&isText != 0 && file.Text == "":
			if file.Text, err = decode(source, to); err != nil {
				return err
			}
		}
		held := to.Held()
		if err = f.read(file, to); !errors.Is(err, read.ErrOtherFormat) {
			return err
		}
		to.Free(to.Held() - held)
	}
	return err
}

// Warn adds a warning that is not yet in the list.
func Warn(warnings []string, code string) []string {
	if slices.Contains(warnings, code) {
		return warnings
	}
	return append(warnings, code)
}
