package extract

import (
	"context"

	"github.com/askvalet/valet/worker/internal/extract/visible"
	"github.com/askvalet/valet/worker/internal/extract/window"
)

// textCost is the memory for a byte of text: it may decode to three, and that is held up to three times.
const textCost = 9

func readText(ctx context.Context, source Source, kind kind) (*document, error) {
	if err := source.reserve(ctx, textCost*len(source.Body)); err != nil {
		return nil, err
	}
	content := decode(source)
	if err := refuseBinary(content); err != nil {
		return nil, err
	}
	doc := &document{content: visible.Text(content)}
	if kind == markdown {
		doc.headings = window.MarkdownHeadings(doc.content)
		if len(doc.headings) > 0 && doc.headings[0].Level == 1 {
			doc.metadata.Title = doc.headings[0].Text
		}
	}
	return doc, nil
}
