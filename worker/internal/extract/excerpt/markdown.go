package excerpt

import "strings"

// maxHeadings bounds the memory for a text that is all headings.
const maxHeadings = 200_000

// MarkdownHeadings finds the # headings of a text that a site served as Markdown.
func MarkdownHeadings(text string) (headings []Heading) {
	var code fence
	at := 0
	for line := range strings.Lines(text) {
		if len(headings) == maxHeadings {
			break
		}
		title := strings.TrimLeft(line, "#")
		level := len(line) - len(title)
		if !code.step(line) && level >= 1 && level <= 6 && strings.HasPrefix(title, " ") {
			headings = append(headings, Heading{Level: level, Text: strings.TrimSpace(title), Offset: at})
		}
		at += len(line)
	}
	return headings
}

// fence is the marker of the open code block, or empty.
type fence string

// after returns the code block that is open once text has been read.
func (f fence) after(text string) fence {
	for line := range strings.Lines(text) {
		f.step(line)
	}
	return f
}

// step reads one line, and reports whether it belongs to a code block.
func (f *fence) step(line string) bool {
	if line = strings.TrimSpace(line); *f == "" {
		line = strings.TrimLeft(line, "-*+.)0123456789 ") // a list item can begin with code
	}
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return *f != ""
	}
	rest := strings.TrimLeft(line, line[:1])
	switch {
	case *f == "" && !strings.Contains(rest, "`"):
		*f = fence(line[:len(line)-len(rest)])
	case *f != "" && rest == "" && strings.HasPrefix(line, string(*f)):
		*f = ""
	}
	return true
}
