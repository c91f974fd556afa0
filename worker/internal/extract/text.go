package extract

import (
	"github.com/askvalet/valet/worker/internal/extract/visible"
	"github.com/askvalet/valet/worker/internal/extract/window"
)

func readText(source Source, kind kind) (*document, error) {
	content := decodeText(source)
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
