package layout

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Reading returns what is written above the text of a <ruby>, or "".
func Reading(ruby *html.Node) (reading string) {
	const longest = 2000 // bytes of all its parts
	for n := range ruby.ChildNodes() {
		isReading := n.DataAtom == atom.Rt || n.DataAtom == atom.Rtc
		if isReading && styleOf(n)&unseen&^muted == 0 && len(reading) < longest {
			text, _ := ShortText(n, longest)
			reading += text
		}
	}
	return reading
}
