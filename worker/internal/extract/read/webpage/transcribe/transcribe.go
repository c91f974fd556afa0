// Package transcribe adds the chosen blocks of a web page to a document.
package transcribe

import (
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// headingBlocks is the most blocks of a heading or term. One with more was left unclosed by its author.
const headingBlocks = 4

// Choice is what to take of a page.
type Choice struct {
	Page *layout.Page
	Keep []bool // for each block
	// Breaks are the blocks, in order, before which a rule is drawn.
	Breaks []int32
	// Gaps are in the order of their blocks.
	Gaps []Gap
	// TopLevel is the highest level that a heading may have, for a page that is a part of another document.
	TopLevel int
}

// Gap stands for a stretch that is not kept.
type Gap struct {
	Block int32  // the first of the stretch
	Words string // as document.Builder.Gap takes them
}

type transcriber struct {
	Choice
	to         *document.Builder
	keptBefore []int32 // for each block, how many before it are kept
	target     int32   // the first node of the page's target, until it is reached
	list       list
	inHeading  bool     // a heading has one line, whatever it holds
	gapsDue    []string // for what is left out within the block in hand
	inCell     bool
	headings   []styledHeading  // those that are yet to come
	styled     layout.Span      // the blocks of the last of them
	signed     map[int32]string // for the text nodes of figures, their text with the signs from other cells
}

// Blocks adds the chosen blocks to a document.
func Blocks(choice Choice, to *document.Builder) {
	t := transcriber{Choice: choice, to: to, keptBefore: make([]int32, len(choice.Keep)+1), target: math.MaxInt32}
	size := 0
	for i, keep := range t.Keep {
		if t.keptBefore[i+1] = t.keptBefore[i]; keep {
			t.keptBefore[i+1]++
			size += int(t.Page.Blocks[i].Size)
		}
	}
	if to.Empty() {
		to.Grow(size+size/4, int(t.keptBefore[len(t.Keep)])) // sizes leave out the spaces
	}
	if t.keepsTarget() {
		t.target = t.Page.Target.From
	}
	t.headings, t.signed = t.styledHeadings(size), map[int32]string{}
	t.children(0, document.Style{})
	t.addGapsDue()
	t.gapsUpTo(math.MaxInt32)
	to.End()
}

func (t *transcriber) children(parent int32, style document.Style) {
	nodes := t.Page.Nodes
	for i := parent + 1; i < nodes[parent].End && t.to.Step(1); i = nodes[i].End {
		if t.reaches(i) {
			t.to.Anchor()
		}
		switch n := &nodes[i]; {
		case !t.kept(n):
			t.skip(n)
		case n.Kind == layout.Text:
			t.gapsUpTo(n.From)
			t.text(i, style)
		case n.Kind == layout.Inline:
			t.gapsUpTo(n.From)
			t.phrase(i, struck(n, style))
		default:
			t.end()
			t.gapsUpTo(n.From)
			if t.breaksAt(n) && !t.inHeading {
				t.to.Rule()
			}
			t.box(i, struck(n, style))
			t.end()
		}
	}
}

func struck(n *layout.Node, style document.Style) document.Style {
	if n.Role == layout.Struck {
		return style.With(document.Struck)
	}
	return style
}

// end ends the block in hand.
func (t *transcriber) end() {
	if t.inHeading {
		t.to.Space()
	} else {
		t.to.End()
		t.addGapsDue()
	}
}

// addGapsDue marks what was left out within the block that has just ended.
func (t *transcriber) addGapsDue() {
	for _, words := range t.gapsDue {
		t.to.Gap(words)
	}
	t.gapsDue = nil
}

// skip leaves the edge of a box that is not kept.
func (t *transcriber) skip(n *layout.Node) {
	if n.Tag == atom.Li {
		t.list.count(n)
	}
	if n.Kind <= layout.Inline && n.To-n.From <= 1 {
		return
	}
	t.end()
	between := n.From > 0 && int(n.From) < len(t.Keep) && t.Keep[n.From-1] && t.Keep[n.From]
	if n.Tag == atom.Hr && between && !t.inHeading {
		t.to.Rule()
	}
}

func (t *transcriber) box(at int32, style document.Style) {
	n := &t.Page.Nodes[at]
	closed := n.To-n.From <= headingBlocks
	level := layout.HeadingLevel(n.Tag)
	if n.Kind == layout.Grid {
		level = t.styledLevel(n.From)
	}
	switch {
	case n.Kind == layout.Code:
		t.code(at, style)
	case t.inHeading, n.Role == layout.Formula, n.Role == layout.DisplayFormula:
		t.phrase(at, style)
	case n.Kind == layout.Grid && level == 0, n.Tag == atom.Table && t.inCell:
		t.table(at, style)
	case n.Tag == atom.Ul, n.Tag == atom.Ol, n.Tag == atom.Menu:
		t.items(at, style)
	case n.Tag == atom.Li:
		t.to.OpenItem(t.labelOf(n))
		t.children(at, style)
		t.to.Close()
	case level > 0 && closed:
		t.to.Heading(max(level, t.TopLevel))
		t.inHeading = true
		t.children(at, style)
		t.inHeading = false
	case n.Tag == atom.Dt && closed:
		t.to.Term()
		t.children(at, style)
	case n.Tag == atom.Blockquote:
		t.within(document.Quote, at, style)
	case n.Tag == atom.Dl:
		t.within(document.Definitions, at, style)
	case n.Tag == atom.Dd:
		t.within(document.Definition, at, style)
	case n.Role == layout.Label:
		t.children(at, style.With(document.Bold))
	default:
		t.phrase(at, style)
	}
}

func (t *transcriber) within(container document.ContainerKind, at int32, style document.Style) {
	t.to.Open(container)
	t.children(at, style)
	t.to.Close()
}

// kept reports whether a node has a part in any chosen block.
func (t *transcriber) kept(n *layout.Node) bool { return t.keptBefore[n.To] > t.keptBefore[n.From] }

// gapsUpTo adds the gaps that begin before a block.
func (t *transcriber) gapsUpTo(block int32) {
	for ; len(t.Gaps) > 0 && t.Gaps[0].Block < block && !t.inHeading; t.Gaps = t.Gaps[1:] {
		t.to.Gap(t.Gaps[0].Words)
	}
}

// keepsTarget is true if some of the target is chosen. An empty target stands for the text that follows it.
func (t *transcriber) keepsTarget() bool {
	target := t.Page.Target
	if target == nil || int(target.From) >= len(t.Page.Nodes) {
		return false
	}
	first := &t.Page.Nodes[target.From]
	if target.To > target.From && first.To > first.From {
		return t.kept(first)
	}
	next := slices.IndexFunc(t.Page.Blocks, func(b layout.Block) bool { return b.To > target.From })
	return next >= 0 && t.Keep[next]
}

// reaches is true once, of the first node that is asked about at or after the target.
func (t *transcriber) reaches(node int32) bool {
	if node < t.target {
		return false
	}
	t.target = math.MaxInt32
	return true
}

// breaksAt is true once for each break, of the outermost kept box that is asked about at or after it.
func (t *transcriber) breaksAt(n *layout.Node) (due bool) {
	for len(t.Breaks) > 0 && t.keptBefore[n.From] >= t.keptBefore[t.Breaks[0]] {
		t.Breaks, due = t.Breaks[1:], true
	}
	return due
}
