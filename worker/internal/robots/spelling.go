package robots

import (
	"encoding/hex"
	"strings"
)

// target is the path and query of a request, as patterns are compared with it.
type target struct {
	// path is in the one spelling that patterns have too.
	path string
	// escaped is the same, but its query keeps the escaped delimiters that are sent.
	escaped string
}

func newTarget(requestURI string) target {
	escaped := normalise(requestURI)
	return target{path: spellURI(escaped), escaped: escaped}
}

// spellURI applies spellInQuery to what follows the first question mark.
func spellURI(normal string) string {
	path, query, _ := strings.Cut(normal, "?")
	if !strings.Contains(query, "%") {
		return normal
	}
	return path + "?" + spellInQuery(query)
}

// spellInQuery unescapes the delimiters that mean the same either way in a
// query's names and values, as in the example of RFC 9309 section 2.2.2. That
// leaves &, = and +, which give a query its structure.
func spellInQuery(normal string) string {
	if !strings.Contains(normal, "%") {
		return normal
	}
	out := make([]byte, 0, len(normal))
	for i := 0; i < len(normal); i++ {
		if c, ok := escapeAt(normal, i); ok && delimiter(c) && c != '&' && c != '=' && c != '+' {
			out, i = append(out, c), i+2
		} else {
			out = append(out, normal[i])
		}
	}
	return string(out)
}

// escapeAt returns the byte that s escapes at i, if it has an escape there.
func escapeAt(s string, i int) (c byte, ok bool) {
	if s[i] != '%' || i+2 >= len(s) {
		return s[i], false
	}
	var decoded [1]byte
	if _, err := hex.Decode(decoded[:], []byte(s[i+1:i+3])); err != nil {
		return s[i], false
	}
	return decoded[0], true
}

// normalise gives a path and a pattern's literals one spelling (RFC 9309
// section 2.2.2): unreserved characters bare, delimiters as they were written,
// and all else in upper-case escapes. A literal * or $ is escaped (section
// 2.2.3), and so is ', which browsers escape in a query.
func normalise(s string) string {
	i := 0
	for i < len(s) && (unreserved(s[i]) || delimiter(s[i])) {
		i++
	}
	if i == len(s) {
		return s
	}
	out := append(make([]byte, 0, len(s)+16), s[:i]...)
	for ; i < len(s); i++ {
		c, escaped := escapeAt(s, i)
		if escaped {
			i += 2
		}
		if unreserved(c) || delimiter(c) && !escaped {
			out = append(out, c)
		} else {
			const digits = "0123456789ABCDEF"
			out = append(out, '%', digits[c>>4], digits[c&15])
		}
	}
	return string(out)
}

func unreserved(c byte) bool {
	letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return letter || '0' <= c && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~'
}

func delimiter(c byte) bool { return strings.IndexByte("/?=&:@!()+,;[]", c) >= 0 }
