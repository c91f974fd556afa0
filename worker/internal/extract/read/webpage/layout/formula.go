package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// formulaNodes is how many nodes of a typeset formula are searched for its source.
const formulaNodes = 2000

func isTeXScript(n *html.Node) bool { return strings.HasPrefix(Attr(n, "type"), "math/tex") }

// formulaOf returns the TeX of MathML or of a typesetter's wrapper, and whether it stands on a line of its own.
// It reports false for an element that turns out to hold no formula.
func formulaOf(n *html.Node) (tex string, display, ok bool) {
	if n.DataAtom == atom.Script {
		return rawText(n), strings.Contains(Attr(n, "type"), "display"), true
	}
	if typesetsScript(n) {
		return "", false, true
	}
	if tex := sourceAttribute(n); tex != "" {
		return delimitedOrBare(tex, isDisplayed(n))
	}
	generic := HasClass(n, "math") || HasClass(n, "arithmatex")
	if only := firstChild(n); generic && only != nil && only.Type == html.TextNode && after(only) == nil {
		return undelimited(strings.TrimSpace(only.Data))
	} else if generic && n.DataAtom != atom.Math {
		return pictured(n)
	}
	if n.DataAtom != atom.Math && n.Data != "mjx-container" && !Named(n, "katex", "math", "mjx") {
		return "", false, false // only an attribute suggested it
	}
	display = HasClass(n, "katex-display") || Attr(n, "display") == "true"
	if math := find(n, formulaNodes, func(c *html.Node) bool { return c.DataAtom == atom.Math }); math != nil {
		return mathSource(math), display || Attr(math, "display") == "block", true
	}
	// MathJax 4 gives each part of its drawing the TeX that it came from.
	root := find(n, iconNodes, func(c *html.Node) bool { return Attr(c, "data-latex") != "" })
	if root != nil && root != n {
		return Attr(root, "data-latex"), display, true
	}
	if drawn := find(n, iconNodes, func(c *html.Node) bool { return HasClass(c, "katex-html") }); drawn != nil {
		return string(appendKaTeX(nil, drawn)), display, true
	}
	return "", false, false
}

// typesetsScript is true of what MathJax 2 draws before the script that holds the formula's source.
func typesetsScript(n *html.Node) bool {
	if !Named(n, "mathjax", "mjx") {
		return false
	}
	for range 2 {
		if n = after(n); n == nil || n.DataAtom == atom.Script {
			return n != nil && isTeXScript(n)
		}
	}
	return false
}

// undelimited reads TeX that a page leaves for a script to typeset.
func undelimited(text string) (tex string, display, ok bool) {
	for _, d := range [...][2]string{{`\[`, `\]`}, {"$$", "$$"}, {`\(`, `\)`}, {"$", "$"}} {
		if inner, found := strings.CutPrefix(text, d[0]); found && strings.HasSuffix(inner, d[1]) {
			return strings.TrimSuffix(inner, d[1]), d[0] == `\[` || d[0] == "$$", true
		}
	}
	return text, true, strings.HasPrefix(text, `\begin{`)
}

// mathSource prefers the TeX that MathML came from, if it says.
func mathSource(math *html.Node) string {
	source := Attr(math, "alttext")
	for d := range math.Descendants() {
		if d.DataAtom == atom.Annotation && strings.Contains(strings.ToLower(Attr(d, "encoding")), "tex") {
			source = rawText(d)
		}
	}
	if source = strings.TrimSpace(source); source == "" {
		return string(appendMathML(nil, math))
	}
	return withoutDisplayStyle(source)
}

func rawText(n *html.Node) string {
	if n.FirstChild == nil || n.FirstChild.Type != html.TextNode {
		return ""
	}
	return n.FirstChild.Data
}

// appendKaTeX recovers the structure of a formula from KaTeX's drawing of it, where the page has nothing else.
// KaTeX stacks the parts of a fraction or of scripts in a list, from the bottom up.
func appendKaTeX(out []byte, n *html.Node) []byte {
	if n.Type == html.TextNode {
		return append(out, n.Data...)
	}
	var parts []*html.Node
	if HasClass(n, "mfrac") || HasClass(n, "msupsub") || HasClass(n, "op-limits") {
		parts = stackOf(n)
	}
	group := func(prefix string, part *html.Node) {
		out = append(appendKaTeX(append(out, prefix+"{"...), part), '}')
	}
	switch {
	case len(parts) == 2 && HasClass(n, "mfrac"):
		group(`\frac`, parts[1])
		group("", parts[0])
	case len(parts) == 2 && HasClass(n, "msupsub"):
		group("_", parts[0])
		group("^", parts[1])
	case len(parts) == 1 && HasClass(n, "msupsub") && HasClass(firstChild(n), "vlist-t2"):
		group("_", parts[0])
	case len(parts) == 1 && HasClass(n, "msupsub"):
		group("^", parts[0])
	case len(parts) == 3 && HasClass(n, "op-limits"):
		out = appendKaTeX(out, parts[1])
		group("_", parts[0])
		group("^", parts[2])
	case HasClass(n, "sqrt") && n.LastChild != nil:
		group(`\sqrt`, n.LastChild)
	case !neverText(n) && !isNote(n):
		for c := range n.ChildNodes() {
			out = appendKaTeX(out, c)
		}
	}
	return out
}

// stackOf returns the parts of KaTeX's vertical list that hold text.
func stackOf(n *html.Node) []*html.Node {
	list := find(n, iconNodes, func(c *html.Node) bool { return HasClass(c, "vlist") })
	if list == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(list.ChildNodes()), func(part *html.Node) bool {
		text, whole := ShortText(part, codeNodes)
		return text == "" && whole
	})
}
