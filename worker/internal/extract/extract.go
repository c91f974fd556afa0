// Package extract turns a response's bytes into text and metadata that fit a
// caller's budget. It uses no network.
package extract

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/pdftext"
	"github.com/askvalet/valet/worker/internal/extract/visible"
)

const (
	// workBytes is how many bytes of pages are worked on at once. A parsed page
	// takes many times its size, so this is what bounds a worker's memory.
	workBytes     = 16 << 20
	maxMediaChars = 100
)

// Source is a response's body.
type Source struct {
	URL         string
	ContentType string
	Body        []byte
	// Cut says that the body went on past the size limit.
	Cut bool
}

// Extractor reads pages. It is safe for concurrent use.
type Extractor struct {
	work *semaphore.Weighted
	// leastWork is the least that a page counts for: more than two pages a core
	// would take memory and be no faster.
	leastWork int
	pdf       *pdftext.Engine
}

// New returns an extractor. pdfCache is the folder for the PDF engine's
// compiled code; if it is empty, the user's cache folder is used.
func New(pdfCache string) *Extractor {
	return &Extractor{work: semaphore.NewWeighted(workBytes), leastWork: workBytes / (2 * runtime.GOMAXPROCS(0)), pdf: pdftext.New(pdfCache)}
}

// Close stops the PDF engine, if it was started.
func (e *Extractor) Close() error { return e.pdf.Close() }

// Extract returns a page's output, apart from what only the fetch knows. It
// keeps no reference to source.Body.
func (e *Extractor) Extract(ctx context.Context, source Source, request Request) (*shared.Page, error) {
	declared := mediaType(source.ContentType)
	media := actualType(declared, source.Body)
	if err := request.Kinds.refuse(media); err != nil {
		return nil, err
	}
	kind := kindOf(media)
	if kind != htmlPage && request.html.Selector != "" {
		return nil, shared.Errorf(shared.NoMatch, "the page is %.100q, and a selector needs HTML", media)
	}
	doc, err := e.read(ctx, kind, source, request)
	if err != nil {
		return nil, err
	}
	if source.Cut {
		doc.warnings = Warn(doc.warnings, shared.WarnBodyCut)
	}
	page := doc.page(request)
	page.ContentType, page.Truncated = visible.Line(media, maxMediaChars), page.Truncated || source.Cut || doc.incomplete
	return page, nil
}

func (e *Extractor) read(ctx context.Context, kind kind, source Source, request Request) (*document, error) {
	if kind == pdfFile {
		return e.readPDF(ctx, source, request)
	}
	weight := int64(min(max(len(source.Body), e.leastWork), workBytes))
	// A page that came at the last moment is still read, if there is room at once.
	if !e.work.TryAcquire(weight) && e.work.Acquire(ctx, weight) != nil {
		return nil, shared.Errorf(shared.RateLimited, "the worker had no room to read the page within the time limit").After(time.Second)
	}
	defer e.work.Release(weight)
	if kind == htmlPage {
		return readHTML(ctx, source, request.html)
	}
	return readText(source, kind)
}
