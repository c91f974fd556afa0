package opendocument

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/askvalet/valet/worker/internal/extract/document"
	"github.com/askvalet/valet/worker/internal/extract/read/prose"
)

// style is what a style says of a paragraph, a span, a cell, a sheet or a slide.
type style struct {
	prose.Format
	// marks holds those that are on, of those that it sets.
	marks, sets document.Marks
	font        prose.Font
	hidden      bool
	list        *listStyle
}

type styleKey struct{ family, name string }

type styles struct {
	definitions map[styleKey]*node
	// resolved holds those in use, each with what it inherits.
	resolved map[styleKey]style
	// lists holds the list styles by name, and outline the one that numbers the headings.
	lists   map[string]*listStyle
	outline *listStyle
}

func newStyles() styles {
	return styles{definitions: map[styleKey]*node{}, resolved: map[styleKey]style{}, lists: map[string]*listStyle{}}
}

func (all *styles) add(parent *node) {
	for _, n := range parent.Children() {
		switch n.Name {
		case "style":
			all.definitions[styleKey{n.Attr("family"), n.Attr("name")}] = n
		case "list-style":
			all.lists[n.Attr("name")] = &listStyle{definition: n}
		case "outline-style":
			all.outline = &listStyle{definition: n}
		}
	}
}

// of returns the style that an element names.
func (all *styles) of(family string, n *node) style {
	return all.resolve(styleKey{family, n.Attr("style-name")}, 0)
}

func (all *styles) resolve(key styleKey, depth int) style {
	const longestChain = 50 // also ends a cycle
	s, known := all.resolved[key]
	switch n := all.definitions[key]; {
	case known || depth > longestChain:
	case n == nil:
		s = s.withName(key.name)
	default:
		s = all.resolve(styleKey{key.family, n.Attr("parent-style-name")}, depth+1).withName(key.name)
		s = s.withText(n.Child("text-properties"))
		s.list = cmp.Or(all.lists[n.Attr("list-style-name")], s.list)
		s.hidden = s.hidden || isHidden(n.Child("table-properties")) ||
			n.Child("drawing-page-properties").Attr("visibility") == "hidden"
		all.resolved[key] = s
	}
	return s
}

// withName reads LibreOffice's built-in names, which a file has in English whatever its language.
func (s style) withName(name string) style {
	switch name {
	case "Title":
		s.Heading = 1
	case "Quotations", "Quote", "Block_20_Text":
		s.Quote = true
	case "Preformatted_20_Text", "Source_20_Code", "Code":
		s.Code = true
	case "Source_20_Text", "Source_Text", "Teletype", "Verbatim_20_Char":
		return s.with(document.Monospace, true)
	}
	if digits, found := strings.CutPrefix(name, "Heading_20_"); found {
		s.Heading, _ = strconv.Atoi(digits)
	}
	return s
}

func (s style) with(mark document.Marks, on bool) style {
	s.marks, s.sets = prose.Switch(s.marks, mark, on), s.sets|mark
	return s
}

func (s style) withText(properties *node) style {
	if weight := properties.Attr("font-weight"); weight != "" {
		s = s.with(document.Bold, weight == "bold" || weight >= "600" && weight <= "900")
	}
	if slant := properties.Attr("font-style"); slant != "" {
		s = s.with(document.Italic, slant != "normal")
	}
	line := cmp.Or(properties.Attr("text-line-through-style"), properties.Attr("text-line-through-type"))
	if line != "" {
		s = s.with(document.Struck, line != "none")
	}
	if position, _, _ := strings.Cut(properties.Attr("text-position"), " "); position != "" {
		percent, _ := strconv.ParseFloat(strings.TrimSuffix(position, "%"), 64)
		s = s.with(document.Raised, position == "super" || percent > 0)
		s = s.with(document.Lowered, position == "sub" || percent < 0)
	}
	// A font's second declaration is named as Symbol1 is.
	if name := cmp.Or(properties.Attr("font-family"), properties.Attr("font-name")); name != "" {
		s.font = cmp.Or(prose.FontNamed(name), prose.FontNamed(strings.TrimRight(name, "123456789")))
	}
	if display := properties.Attr("display"); display != "" {
		s.hidden = display == "none"
	}
	return s
}

// under returns the style of a span within text of another style.
func (s style) under(outer style) style {
	s.marks |= outer.marks &^ s.sets
	s.font, s.hidden = cmp.Or(s.font, outer.font), s.hidden || outer.hidden
	return s
}
