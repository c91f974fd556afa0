package htmldoc

import (
	"slices"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/htmldoc/pick"
)

// choice says which blocks of a page are its content.
type choice struct {
	keep     []bool
	omitted  []shared.Omission
	warnings []string
}

func (p *Page) choose(score pick.Scorer) choice {
	all := slices.Repeat([]bool{true}, len(p.Layout.Blocks))
	if p.opts.Scope == "full" || p.opts.Selector != "" {
		return choice{keep: all}
	}
	if main := p.Evidence().Choose(score); p.enough(main) {
		return choice{keep: main}
	}
	return choice{keep: all, warnings: []string{shared.WarnFullPageFallback}}
}

// Evidence returns what the choice of content rests on.
func (p *Page) Evidence() *pick.Evidence {
	f := p.facts
	return pick.Observe(p.Layout, pick.Hints{URL: p.opts.URL, Title: f.Tab, Description: f.Description, Types: f.Types, Schemas: f.Schemas})
}

// enough is false when the chosen blocks are nothing, or a few words of a page that has many.
func (p *Page) enough(keep []bool) bool {
	const fewWords = 100
	size := 0
	for i, b := range p.Layout.Blocks {
		if keep[i] {
			size += int(b.Size)
		}
	}
	return size >= fewWords || 50*size >= p.Layout.Size
}
