package robots

import (
	"slices"
	"strings"
	"unsafe"
)

// pattern is the value of a rule, split at its wildcards.
type pattern struct {
	literals []string
	// anchored says that the pattern ends in $.
	anchored bool
	// floating says that a wildcard may carry a literal from the path into the
	// query, and that the literal has another spelling there.
	floating bool
	// open says that a literal ends in the middle of an escape.
	open bool
	// length ranks patterns: the longest that matches wins.
	length int
}

func compilePattern(written string) pattern {
	var p pattern
	written, p.anchored = strings.CutSuffix(written, "$")
	parts := strings.Split(written, "*")
	last := len(parts) - 1
	p.length = last
	if p.anchored {
		p.length++
	}
	kept, inQuery := parts[:0], false
	for i, part := range parts {
		if part == "" && i != 0 && i != last {
			continue
		}
		literal, open := normaliseLiteral(part, p.anchored && i == last)
		if inQuery {
			literal = spellInQuery(literal)
		} else {
			literal = spellURI(literal)
			p.floating = p.floating || i > 0 && literal != spellInQuery(literal)
		}
		inQuery = inQuery || strings.Contains(part, "?")
		p.open = p.open || open
		p.length += len(literal)
		kept = append(kept, strings.Clone(literal))
	}
	p.literals = slices.Clone(kept) // the rest of the array points into the whole file
	return p
}

// normaliseLiteral leaves an unfinished escape open, unless the path must end
// there: owners write "/*%" for any path with an escape.
func normaliseLiteral(literal string, ends bool) (normal string, open bool) {
	i := strings.LastIndexByte(literal, '%')
	if ends || i < 0 || len(literal)-i > 2 || strings.Trim(literal[i+1:], "0123456789abcdefABCDEF") != "" {
		return normalise(literal), false
	}
	return normalise(literal[:i]) + strings.ToUpper(literal[i:]), true
}

// size estimates the bytes that p points to, with the allocator's rounding.
func (p *pattern) size() int { return p.length + cap(p.literals)*(int(unsafe.Sizeof(""))+16) }

// covers reports whether the pattern matches a request.
func (p *pattern) covers(t target) bool {
	// An open escape asks about the escapes themselves, some of which the usual spelling undoes.
	return p.matches(t.path) || p.open && t.escaped != t.path && p.matches(t.escaped)
}

// matches takes each literal at its first place. That is enough when * is the
// only wildcard, so nothing backtracks.
func (p *pattern) matches(path string) bool {
	var query string
	if p.floating {
		_, query, _ = strings.Cut(path, "?")
	}
	rest, ok := strings.CutPrefix(path, p.literals[0])
	for i := 1; ok && i < len(p.literals); i++ {
		literal, atEnd := p.literals[i], p.anchored && i == len(p.literals)-1
		restOfQuery := query[max(0, len(query)-len(rest)):]
		if rest, ok = skipPast(rest, literal, atEnd); !ok && p.floating {
			rest, ok = skipPast(restOfQuery, spellInQuery(literal), atEnd)
		}
	}
	return ok && (!p.anchored || rest == "")
}

// skipPast returns what follows the first literal in text, or with atEnd the one that ends it.
func skipPast(text, literal string, atEnd bool) (rest string, found bool) {
	if atEnd {
		return "", strings.HasSuffix(text, literal)
	}
	_, rest, found = strings.Cut(text, literal)
	return rest, found
}
