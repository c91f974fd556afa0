package document

import (
	"slices"
	"strings"
)

// Reading notes what ruby writes above a word. It follows at the end of the block or cell, so as not to break the
// word up.
func (b *Builder) Reading(word, reading string) {
	const recent = 64 // bounds the search for a repeat
	// Even a repeat is paid for, since ruby within ruby has its word read again.
	if !b.Spend(growth * (len(word) + len(reading))) {
		return
	}
	word, reading = strings.TrimSpace(word), strings.TrimSpace(reading)
	pair := word + ": " + reading
	known := slices.Contains(b.readings[max(len(b.readings)-recent, 0):], pair)
	if word != "" && reading != "" && !known {
		b.readings = append(b.readings, pair)
	}
}

func (b *Builder) addReadings() {
	readings := b.readings
	if b.readings = nil; len(readings) > 0 {
		b.line.breaks = 0
		b.Text(" ("+strings.Join(readings, "; ")+")", Style{})
	}
}
