package webpage

import (
	"slices"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/classify"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/transcribe"
)

// fewWords is the size of a text, in bytes without white space, below which it is nearly empty.
const fewWords = 100

// choice says which blocks of a page are its content.
type choice struct {
	keep     []bool
	breaks   []int32 // the blocks at which a thread's posts begin
	gaps     []transcribe.Gap
	omitted  []shared.Omission
	warnings []string
}

func (p *Page) everything() choice {
	return choice{keep: slices.Repeat([]bool{true}, len(p.Layout.Blocks))}
}

func (p *Page) choose(score classify.Scorer) choice {
	if p.file.Whole || p.file.Selector != "" {
		return p.everything()
	}
	main, fellBack := p.MainContent(score)
	chosen := choice{keep: main.Keep, breaks: main.Breaks}
	if chosen.gaps, chosen.omitted = describe(p.Layout, main); fellBack {
		chosen.warnings = []string{shared.WarnFullPageFallback}
	}
	return chosen
}

// MainContent chooses the blocks of scope main. It falls back to nearly all of them if the model finds nothing, or a
// few words of a page that has many.
func (p *Page) MainContent(score classify.Scorer) (main classify.Choice, fellBack bool) {
	const scrapOfPage = 50 // times
	evidence := p.Evidence()
	main = evidence.Choose(score)
	size := p.sizeOf(main.Keep)
	if size >= fewWords || size > 0 && scrapOfPage*size >= p.Layout.Size || p.Layout.Size == 0 {
		return main, false
	}
	return evidence.Fallback(), true
}

// Evidence returns what the choice of content rests on.
func (p *Page) Evidence() *classify.Evidence {
	f := p.facts
	hints := classify.Hints{
		URL:         p.file.URL,
		Title:       f.Tab,
		Description: f.Description,
		Types:       f.Types,
		Schemas:     f.Schemas,
	}
	return classify.Observe(p.Layout, hints)
}

// sizeOf returns the bytes of text in some blocks, white space aside.
func (p *Page) sizeOf(keep []bool) (size int) {
	for i, b := range p.Layout.Blocks {
		if keep[i] {
			size += int(b.Size)
		}
	}
	return size
}
