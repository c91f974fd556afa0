// Package layout lays out what a reader can reach in an HTML tree: a flat list of nodes, and their text cut into
// blocks. It decides what is hidden, and records what a page shows by style alone, such as a struck price, so that
// later stages need not read styles. It never changes the tree.
package layout

import (
	"iter"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/document"
)

// Kind says how a node takes part in the flow of text.
type Kind uint8

// The kinds of node.
const (
	Text   Kind = iota // a run of characters
	Inline             // an element within a block
	Box                // an element that ends the block before it and the block within it
	Code               // a box whose white space counts; all of it is one block
	Grid               // a table of data, as opposed to one that arranges the page
)

// Role says what a node means, where its tag does not.
type Role uint8

// The roles of a node.
const (
	Plain          Role = iota
	Struck              // an element whose text is crossed out
	Formula             // an element whose text is TeX
	DisplayFormula      // the same, set on a line of its own
	Embed               // a frame or a player, which counts as an image
	Label               // the name of a tab, repeated at the top of its panel
	Checkbox            // the state of a control, such as "[x]" or "[selected]"
	Lines               // text whose line ends count
	Menu                // a <select>, whose text is its options
	LongMenu            // one with too many to read, whose text is only the chosen option
	Unnumbered          // an <ol> that shows no numbers
	Decimal             // a list that counts 1, 2, 3, whatever its tag
	LowerAlpha          // a list that counts a, b, c
	UpperAlpha          // a list that counts A, B, C
	LowerRoman          // a list that counts i, ii, iii
	UpperRoman          // a list that counts I, II, III
)

// Node is a visible element or run of text.
type Node struct {
	HTML      *html.Node
	Text      string    // of a Text node, without invisible characters
	Parent    int32     // -1 for the root
	End       int32     // the node's descendants are those after it, up to End
	From, To  int32     // the blocks that it has a part in
	Tag       atom.Atom // the element's own, or the one that its ARIA role stands for
	Kind      Kind
	Role      Role
	Separated bool // a Text node that follows its neighbour without a space, yet starts a new word
	NewLine   bool // a Separated node that a style puts on a new line
}

// Block is a paragraph, heading, cell or the like: the inline content between two edges of boxes.
type Block struct {
	Box      int32 // the innermost box around it
	From, To int32 // its text and images are among these nodes
	Size     int32 // bytes of text, white space aside
	Images   int32
}

// Concealed is an element that was left out because the page hides it.
type Concealed struct {
	HTML       *html.Node
	Size       int   // bytes of text, white space aside
	Titled     bool  // it holds an <h1>
	Paragraphs int   // how many <p> elements it holds
	Within     int32 // the node that it would be a child of
	// Veiled says that it keeps its room on the page, as text does that a script will fade in.
	Veiled bool
}

// Span is the nodes from one index up to another.
type Span struct{ From, To int32 }

// Page holds nodes and blocks in document order. Node 0 is the root.
type Page struct {
	Nodes     []Node
	Blocks    []Block
	Size      int          // bytes of text, white space aside
	Notes     []*html.Node // title, base, meta, link and script elements, and links with a rel, shown or not
	Concealed []Concealed
	Language  string
	Rendered  bool  // a browser ran the page's scripts and marked what it saw
	Target    *Span // the nodes of the view's target, which may be none; nil if it is not on show
	// Collapsed holds the controls that open something which a script has yet to put in the page.
	Collapsed []int32

	sheets []*html.Node
}

// BlockText returns the text of a block with its white space collapsed.
func (p *Page) BlockText(block int) string {
	b := p.Blocks[block]
	return string(p.AppendText(nil, b.From, b.To))
}

// NodeText returns the text within a node with its white space collapsed.
func (p *Page) NodeText(node int32) string {
	return string(p.AppendText(nil, node, p.Nodes[node].End))
}

// AppendText appends the text of the nodes from one index up to another, with its white space collapsed.
func (p *Page) AppendText(out []byte, from, to int32) []byte {
	start, space := len(out), false
	for i := from; i < to; i++ {
		n := &p.Nodes[i]
		if n.Kind != Text {
			space = space || n.Kind != Inline || n.Tag == atom.Br
			continue
		}
		space = space || n.Separated
		for j := 0; j < len(n.Text); j++ {
			if width := document.SpaceAt(n.Text, j); width > 0 {
				space = true
				j += width - 1
				continue
			}
			if space && len(out) > start {
				out = append(out, ' ')
			}
			out, space = append(out, n.Text[j]), false
		}
	}
	return out
}

// Attr returns the value of an element's attribute, or "".
func Attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val
		}
	}
	return ""
}

// Classes yields an element's classes.
func Classes(n *html.Node) iter.Seq[string] {
	return func(yield func(string) bool) {
		list, start := Attr(n, "class"), 0
		for i := 0; i <= len(list); i++ {
			if i < len(list) && list[i] > ' ' {
				continue
			}
			if i > start && !yield(list[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

// HeadingLevel returns 1 to 6 for the tags of headings, and 0 for others.
func HeadingLevel(tag atom.Atom) int {
	switch tag {
	case atom.H1:
		return 1
	case atom.H2:
		return 2
	case atom.H3:
		return 3
	case atom.H4:
		return 4
	case atom.H5:
		return 5
	case atom.H6:
		return 6
	}
	return 0
}
