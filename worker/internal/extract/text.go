package extract

import (
	"context"

	"github.com/askvalet/valet/worker/internal/extract/excerpt"
	"github.com/askvalet/valet/worker/internal/extract/sanitize"
)

// textCost is the memory for a byte of text: it may decode to three, and that is held up to three times.
const textCost = 9

func readText(ctx context.Context, source Source, media string, request Request) (*document, error) {
	if err := source.reserve(ctx, textCost*len(source.Body)); err != nil {
		return nil, err
	}
	content := decode(source)
	if err := refuseBinary(content); err != nil {
		return nil, err
	}
	if kindOf(media) == markdown {
		return markdownDocument(content), nil
	}
	if request.convert {
		if doc, err := convertText(ctx, source, media, content, request); doc != nil || err != nil {
			return doc, err
		}
	}
	return &document{content: sanitize.Text(content)}, nil
}

func markdownDocument(content string) *document {
	doc := &document{content: sanitize.Text(content)}
	doc.headings = excerpt.MarkdownHeadings(doc.content)
	if len(doc.headings) > 0 && doc.headings[0].Level == 1 {
		doc.metadata.Title = doc.headings[0].Text
	}
	return doc
}
