package provider

import (
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/askvalet/valet/worker/internal/extract/sanitize"
	"github.com/askvalet/valet/worker/internal/tool"
)

// Clean returns an argument without invisible characters and stray white space.
func Clean(arg string) string { return sanitize.Line(arg, math.MaxInt) }

// Required returns the clean value of an argument of 1 to maxChars characters.
func Required(name, arg string, maxChars int) (string, error) {
	arg = Clean(arg)
	if arg == "" {
		return "", tool.Invalid("%s is missing", name)
	}
	if n := utf8.RuneCountInString(arg); n > maxChars {
		return "", tool.Invalid("%s has %d characters; the most is %d", name, n, maxChars)
	}
	return arg, nil
}

// Count returns an argument from 1 to most, or usual if it was not given.
func Count(name string, arg, usual, most int) (int, error) {
	if arg == 0 {
		return usual, nil
	}
	if arg < 0 || arg > most {
		return 0, tool.Invalid("%s is %d; it must be from 1 to %d", name, arg, most)
	}
	return arg, nil
}

// Locale returns the language argument as a BCP 47 tag and the country argument
// as two capitals. Either may be empty.
func Locale(languageArg, countryArg string) (tag, country string, err error) {
	if languageArg = Clean(languageArg); languageArg != "" {
		parsed, err := language.Parse(languageArg)
		if err != nil || len(languageArg) > 20 {
			return "", "", tool.Invalid("language is %.60q; it must be a code such as en or pt-BR", languageArg)
		}
		tag = parsed.String()
	}
	if countryArg = Clean(countryArg); countryArg != "" {
		region, err := language.ParseRegion(strings.ToUpper(countryArg))
		if region = region.Canonicalize(); err != nil || !region.IsCountry() {
			return "", "", tool.Invalid("country is %.60q; it must be a code such as US or DE", countryArg)
		}
		country = region.String()
	}
	return tag, country, nil
}
