// Package sanitize removes the characters that no person can see, which a site could use to speak to an agent unnoticed.
package sanitize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner = '\u200c'
	joiner    = '\u200d'
	emojiForm = '\ufe0f'
)

// Text returns s without control characters (other than \n and \t), Unicode tag characters, direction overrides and
// zero-width characters. A joiner or variation selector stays where it shapes the character before it.
// Line ends become \n and invalid UTF-8 becomes U+FFFD. Text allocates only when it changes something.
func Text(s string) string {
	var out strings.Builder
	copied := 0
	var before rune
	for i := 0; i < len(s); {
		if c := s[i]; c-' ' < 0x7f-' ' || c == '\n' || c == '\t' {
			before = rune(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if with, changed := replacement(before, r, size, s[i+size:]); changed {
			if copied == 0 {
				out.Grow(len(s))
			}
			out.WriteString(s[copied:i])
			out.WriteString(with)
			copied = i + size
		} else {
			before = r
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

func replacement(before, r rune, size int, rest string) (with string, changed bool) {
	switch {
	case r == utf8.RuneError && size == 1:
		return "\ufffd", true
	case r == '\r' && strings.HasPrefix(rest, "\n"):
		return "", true
	case r == '\r', r == '\f', r == '\v', r == '\u0085', r == '\u2028', r == '\u2029':
		return "\n", true
	case r == joiner, r == nonJoiner:
		return "", before != emojiForm && !shapeable(before)
	case isSelector(r):
		keycap := before < utf8.RuneSelf && strings.HasPrefix(rest, "\u20e3")
		return "", !keycap && !shapeable(before)
	}
	return "", unseen(r)
}

// shapeable is false for joiners and selectors themselves, so that a run of them cannot spell a message.
func shapeable(r rune) bool {
	return r >= utf8.RuneSelf && r != joiner && r != nonJoiner && !isSelector(r) && !unicode.IsSpace(r)
}

func isSelector(r rune) bool {
	return r >= 0xfe00 && r <= 0xfe0f || r >= 0xe0100 && r <= 0xe01ef
}

// unseen covers the controls and Unicode's Default_Ignorable_Code_Point, less the Mongolian selectors that its script needs.
func unseen(r rune) bool {
	switch {
	case r < 0xa0:
		return true
	case r < 0x2000:
		return r == 0xad || r == 0x34f || r == 0x61c || r == 0x115f || r == 0x1160 || r == 0x17b4 || r == 0x17b5
	case r < 0x2070:
		return r >= 0x200b && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x2060
	case r < 0x10000:
		return r == 0x3164 || r == 0xfeff || r == 0xffa0 || r >= 0xfff0 && r <= 0xfffb
	}
	return r >= 0xe0000 && r <= 0xe0fff || r >= 0x1d173 && r <= 0x1d17a || r >= 0x1bca0 && r <= 0x1bca3
}
