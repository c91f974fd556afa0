// Package pagerange reads a choice of pages, such as "3-5,9".
package pagerange

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxBytes bounds the text of a choice.
const maxBytes = 1000

// Set is a choice of pages, which count from 1. The zero value holds every page.
type Set struct{ spans []span }

type span struct{ first, last int }

// spanPattern takes any dash, since word processors turn a hyphen between numbers into one.
var spanPattern = regexp.MustCompile(`^(\d{1,9})\s*(?:(\p{Pd})\s*(\d{1,9})?)?$`)

// Parse reads pages and ranges that commas divide. A range with no end runs to the last page.
func Parse(text string) (Set, error) {
	var set Set
	if len(text) > maxBytes {
		return set, fmt.Errorf("pages is longer than %d bytes", maxBytes)
	}
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		match := spanPattern.FindStringSubmatch(part)
		if match == nil {
			return set, fmt.Errorf("pages has %.40q; write pages and ranges as in 3-5,9", part)
		}
		first, _ := strconv.Atoi(match[1]) // the pattern admits only numbers that fit
		last := first
		if match[3] != "" {
			last, _ = strconv.Atoi(match[3])
		} else if match[2] != "" {
			last = math.MaxInt
		}
		if first == 0 {
			return set, errors.New("pages has 0, but the first page is 1")
		}
		if last < first {
			return set, fmt.Errorf("pages has %.40q, which ends before it begins", part)
		}
		set.spans = append(set.spans, span{first, last})
	}
	return set, nil
}

// All reports whether no choice was made.
func (s Set) All() bool { return len(s.spans) == 0 }

// Has reports whether the page is chosen.
func (s Set) Has(page int) bool {
	return s.All() || slices.ContainsFunc(s.spans, func(r span) bool { return r.first <= page && page <= r.last })
}
