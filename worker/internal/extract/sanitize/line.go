package sanitize

import "strings"

// Line returns Text(s) on one line, with single spaces. If that has more than maxChars characters, it is cut and ends in "…".
func Line(s string, maxChars int) string {
	s = strings.Join(strings.Fields(Text(s)), " ")
	if len(s) > maxChars {
		if runes := []rune(s); len(runes) > maxChars {
			return string(runes[:maxChars-1]) + "…"
		}
	}
	return s
}
