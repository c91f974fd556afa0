package account

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// maxPrice is a thousand units a call, so that billions of calls sum within 64 bits.
const maxPrice = 1_000_000_000

// otherTools stands for every tool that a list does not name.
const otherTools = "*"

// Prices is a list such as "render=5000,*=1000", in micro-units.
type Prices map[string]int64

// UnmarshalText reads a list that is written with commas, semicolons, spaces or lines.
func (p *Prices) UnmarshalText(text []byte) error {
	*p = Prices{}
	parts := strings.Split(strings.ToLower(string(text)), "=")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }
	for entry := range strings.FieldsFuncSeq(strings.Join(parts, "="), isSeparator) {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.ReplaceAll(name, "-", "_")
		price, err := strconv.ParseInt(value, 10, 64)
		if _, twice := (*p)[name]; twice {
			return fmt.Errorf("%q has two prices", name)
		}
		if err != nil || price < 0 || price > maxPrice {
			return fmt.Errorf(
				"%q must be a tool, =, and a whole number of micro-units from 0 to %d, as in scrape=1000",
				entry, maxPrice,
			)
		}
		(*p)[name] = price
	}
	return nil
}

// String writes the list as UnmarshalText reads it.
func (p Prices) String() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		entries = append(entries, fmt.Sprintf("%s=%d", name, p[name]))
	}
	return strings.Join(entries, ",")
}

// Check returns an error if the list names something that is none of the tools. It completes a sentence about the list.
func (p Prices) Check(tools []string) error {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if name != otherTools && !slices.Contains(tools, name) {
			return fmt.Errorf("names %q; the tools are %s", name, strings.Join(tools, ", "))
		}
	}
	return nil
}

// Of returns a tool's price, or usual if the list does not cover the tool.
func (p Prices) Of(tool string, usual int64) int64 {
	for _, name := range []string{tool, otherTools} {
		if price, listed := p[name]; listed {
			return price
		}
	}
	return usual
}
