package layout

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Ruby returns the start of a <ruby>'s text, and all that is written above it.
func Ruby(ruby *html.Node) (word, reading string) {
	const longestWord = 200 // bytes; each ruby around this one reads them again
	var above strings.Builder
	for n := range ruby.ChildNodes() {
		isReading := n.DataAtom == atom.Rt || n.DataAtom == atom.Rtc
		if isReading && styleOf(n)&unseen&^muted == 0 {
			text, _ := ShortText(n, math.MaxInt)
			above.WriteString(text)
		}
	}
	word, whole := ShortText(ruby, longestWord)
	if !whole {
		word += "…"
	}
	return word, above.String()
}
