package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// mostOptions is the length of a menu that is worth reading whole. Sizes and colours fit; days, states and
	// countries do not.
	mostOptions = 25
	// mostPricedOptions is that of a menu with prices.
	mostPricedOptions = 250

	selected = "[selected]"
)

var (
	namedAsOrder = regexp.MustCompile(`(?:^|[^a-z])(?:[sS]ort(?:by|ing|er)?|order-?[bB]y)(?:$|[^a-z])`)
	address      = regexp.MustCompile(`^(?:https?:|\.{0,2}/|\?)|\.(?:s?html?|php|aspx?)\b`)
)

// Option is a line of a menu.
type Option struct {
	Text  string
	Group string // the name of the group that it begins, if any
	State string // "[selected]", "[disabled]" or ""
}

// Options returns the options that a <select> shows when it is open.
func Options(menu *html.Node) (options []Option) {
	const longest = 500
	group := ""
	for n := range menu.Descendants() {
		if n.DataAtom == atom.Optgroup && !Hides(n) {
			group = Attr(n, "label")
		}
		if n.DataAtom != atom.Option || Hides(n) || n.Parent != menu && Hides(n.Parent) {
			continue
		}
		text, _ := ShortText(n, longest)
		option := Option{Text: cmp.Or(strings.TrimSpace(Attr(n, "label")), text), Group: group}
		switch {
		case !strings.ContainsFunc(option.Text, isWordRune):
			continue // a blank, or a line of dashes
		case HasAttr(n, "value") && Attr(n, "value") == "": // a prompt, such as "Choose a size"
		case HasAttr(n, "selected"):
			option.State = selected
		case HasAttr(n, "disabled") || n.Parent != menu && HasAttr(n.Parent, "disabled"):
			option.State = "[disabled]"
		}
		options, group = append(options, option), ""
	}
	return options
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// menu lays out a <select> on a line of its own.
func (b *builder) menu(n *html.Node, parent int32) {
	options, role := Options(n), Menu
	if len(options) == 0 || b.code {
		return
	}
	switch priced := arePriced(options); {
	case b.view.AllOptions || priced && len(options) <= mostPricedOptions:
	case !priced && onlyNavigates(n):
		return
	case len(options) > mostOptions:
		chosen := max(slices.IndexFunc(options, func(o Option) bool { return o.State == selected }), 0)
		options, role = options[chosen:chosen+1], LongMenu
	}
	at := int32(len(b.Nodes))
	b.Nodes = append(
		b.Nodes,
		Node{HTML: n, Parent: parent, From: b.nextBlock(), Tag: atom.Select, Kind: Inline, Role: role},
	)
	for i, option := range options {
		if i == 0 || option.Group != "" {
			b.gap = lineGap
		} else {
			b.words("; ", at)
		}
		if option.Group != "" {
			b.words(option.Group+": ", at)
		}
		b.words(option.Text, at)
		if option.State != "" && (len(options) > 1 || role == LongMenu) {
			b.state(option.State, at)
			b.gap = noGap
		}
	}
	b.Nodes[at].End, b.Nodes[at].To, b.gap = int32(len(b.Nodes)), int32(len(b.Blocks)), lineGap
}

func arePriced(options []Option) bool {
	const samples = 8 // from the end, since the first is often a prompt
	priced := 0
	options = options[max(len(options)-samples, 0):]
	for _, option := range options {
		if price.MatchString(option.Text) {
			priced++
		}
	}
	return 2*priced >= len(options)
}

// onlyNavigates is true of a menu that leads to other pages or orders a list. Like a site's closed menus, it says
// nothing of this page.
func onlyNavigates(menu *html.Node) bool {
	var target string
	for n := range menu.Descendants() {
		target = cmp.Or(Attr(n, "value"), target)
	}
	return address.MatchString(target) || containsAny(Attr(menu, "onchange"), "location", "open(", "jump") ||
		namedAsOrder.MatchString(Attr(menu, "name")+" "+Attr(menu, "id")+" "+Attr(menu, "class"))
}

// fieldValue lays out the text of a field that is there to be read.
func (b *builder) fieldValue(n *html.Node, parent int32) {
	value := rawText(n)
	switch strings.ToLower(Attr(n, "type")) {
	case "", "text", "number", "url", "email", "tel", "date", "time", "submit", "button":
		value = cmp.Or(value, Attr(n, "value"))
	}
	if value = strings.TrimSpace(value); value == "" || b.code || b.isControl(n, value, parent) {
		return
	}
	lines := b.lines
	b.gap, b.lines = max(b.gap, wordGap), true
	b.words(value, parent)
	b.gap, b.lines = wordGap, lines
}

// isControl is true of a field whose text only prompts or acts. As with a button, one that holds a number is text.
func (b *builder) isControl(field *html.Node, value string, parent int32) bool {
	switch {
	case Named(field, "share", "link", "embed") || Named(field.Parent, "share", "embed"):
		return true
	case HasAttr(field, "readonly"):
		return false
	case field.DataAtom == atom.Textarea:
		// Sites keep templates in fields that their style sheets hide.
		return strings.HasPrefix(value, "<") && !b.Rendered
	case value == "1": // how many to buy, or the page to go to
		return !b.inCell(parent)
	}
	return !strings.ContainsFunc(value, unicode.IsDigit)
}

// gauge lays out how full the bar of a <progress> or a <meter> is.
func (b *builder) gauge(n *html.Node, at int32) {
	value, err := strconv.ParseFloat(Attr(n, "value"), 64)
	if err != nil || value == 0 { // as a player's bar is
		return
	}
	b.gap = max(b.gap, wordGap)
	b.words(Attr(n, "value")+"/"+cmp.Or(Attr(n, "max"), "1"), at)
}

// checkbox lays out the state of a checkbox or a radio button. One that starts a block waits for its text.
func (b *builder) checkbox(n *html.Node, parent int32) {
	kind := strings.ToLower(Attr(n, "type"))
	switch {
	case kind != "checkbox" && kind != "radio" || b.code:
		return
	case Named(n, "toggle", "tab", "menu", "nav", "dropdown", "accordion", "trigger", "collaps"),
		containsAny(Attr(n, "name"), "tab", "group-"):
		return // style sheets use these to open and close things
	}
	b.tick = "[ ]"
	if HasAttr(n, "checked") {
		b.tick = "[x]"
	}
	if b.open || b.inCell(parent) {
		b.flushTick(parent)
	}
}

func (b *builder) flushTick(parent int32) {
	tick := b.tick
	b.tick = ""
	b.state(tick, parent)
}

func (b *builder) state(sign string, parent int32) {
	b.gap = max(b.gap, wordGap)
	b.words(sign, parent)
	b.Nodes[len(b.Nodes)-1].Role = Checkbox
	b.gap = wordGap
}
