package office

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

// numberFormat says how a cell shows its number (ECMA-376 part 1, section 18.8.31). It has up to four sections: for
// positive numbers, negative ones, zero and text.
type numberFormat []nfp.Section

// numberFormat returns the format of a code, or nil for none.
func (r *reader) numberFormat(code string) (format numberFormat) {
	const longest, bytesPerCharacter = 4 * 255, 200 // Excel allows 255 characters
	format, known := r.formats[code]
	if known || code == "" || len(code) > longest || !r.Spend(entryBytes+bytesPerCharacter*len(code)) {
		return format
	}
	defer func() {
		_ = recover() // the parser indexes past the end of some unfinished codes
		r.formats[code] = format
	}()
	parser := nfp.NumberFormatParser()
	return parser.Parse(exponent.ReplaceAllString(code, "${1}E+${2}"))
}

// exponent matches its four spellings, of which the parser knows one.
var exponent = regexp.MustCompile(`([0#?]\.?)[eE][-+]([0#?])`)

// builtInFormat returns the code of a format that files name only by number. Where Excel follows the reader's country,
// as for a short date, this is ISO 8601.
func builtInFormat(id int) string {
	switch {
	case id == 14, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	case id >= 32 && id <= 35:
		return "h:mm:ss"
	case id >= 5 && id <= 8:
		id += 32 // the currency is the reader's, so it is left out
	case id >= 41 && id <= 44:
		id = 37 + (id-41)/2*2
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
		13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
		19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
		22: "yyyy-mm-dd h:mm", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)",
		40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.0E+0",
	}[id]
}

// show returns a stored number as a format shows it.
func (r *reader) show(format numberFormat, stored string, epoch time.Time) string {
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return stored
	}
	tokens, signed, found := format.section(value)
	sign := ""
	if signed && value < 0 {
		sign = "-"
	}
	switch r.Step(len(tokens) * len(tokens)); {
	case !found || has(tokens, nfp.TokenTypeTextPlaceHolder):
		return general(value)
	case has(tokens, nfp.TokenTypeElapsedDateTimes):
		return sign + showDate(tokens, math.Abs(value), epoch)
	case has(tokens, nfp.TokenTypeDateTimes):
		return showDate(tokens, value, epoch)
	case has(tokens, nfp.TokenTypeFraction):
		return sign + showFraction(tokens, math.Abs(value))
	}
	text := strings.TrimSpace(showNumber(tokens, math.Abs(value)))
	if !strings.ContainsAny(text, "123456789") { // it was rounded to nothing, or words stand for it
		return text
	}
	return sign + text
}

// around returns a cell's text with the words that the format puts around it. A format can also hide it, as ";;;" does.
func (f numberFormat) around(text string) (runs []textRun) {
	const forText = 3
	if len(f) == 0 || len(f) <= forText && !has(f[len(f)-1].Items, nfp.TokenTypeTextPlaceHolder) {
		return []textRun{{text: text}}
	}
	for _, t := range f[len(f)-1].Items {
		if t.TType == nfp.TokenTypeTextPlaceHolder || t.TType == nfp.TokenTypeGeneral {
			runs, text = append(runs, textRun{text: text}), ""
		} else if words := literal(t); strings.TrimSpace(words) != "" || words != "" && len(runs) > 0 {
			runs = append(runs, textRun{text: words})
		}
	}
	return runs
}

// section returns the part of a format that applies to a number, and whether a minus must be put before it.
func (f numberFormat) section(value float64) (tokens []nfp.Token, signed, found bool) {
	const forNumbers = 3
	f = f[:min(len(f), forNumbers)]
	if len(f) > 1 && has(f[len(f)-1].Items, nfp.TokenTypeTextPlaceHolder) {
		f = f[:len(f)-1]
	}
	conditional := slices.ContainsFunc(f, func(s nfp.Section) bool { return has(s.Items, nfp.TokenTypeCondition) })
	for i, section := range f {
		tokens = section.Items
		// With no condition of its own, the first is for positive numbers, the second for negative ones, and the last
		// for the rest.
		applies := i == len(f)-1 || i == 0 && (value > 0 || value == 0 && len(f) == 2) || i == 1 && value < 0
		at := slices.IndexFunc(tokens, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeCondition })
		if at >= 0 {
			applies = meets(value, tokens[at].TValue)
		}
		if applies && !conditional && i == 0 {
			return tokens, true, true
		} else if applies {
			// A format may tell a negative number by its colour alone, which text does not have.
			unsigned := !conditional && !has(tokens, nfp.TokenTypeColor) || slices.ContainsFunc(tokens, isNegativeMark)
			return tokens, !unsigned, true
		}
	}
	return nil, true, false
}

// meets reports whether a number meets a condition such as ">=100".
func meets(value float64, condition string) bool {
	operand := strings.TrimLeft(condition, "<=>")
	limit, _ := strconv.ParseFloat(strings.TrimSpace(operand), 64)
	return strings.Contains(condition[:len(condition)-len(operand)], "<=>"[cmp.Compare(value, limit)+1:][:1])
}

// showFraction writes a number such as 1 1/2, with the denominator that the format names or the best that fits in it.
func showFraction(tokens []nfp.Token, value float64) string {
	const mostDigits = 3
	bar := slices.IndexFunc(tokens, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeFraction })
	first := slices.IndexFunc(tokens, isPlaceholder)
	if first < 0 || first >= bar || bar == len(tokens)-1 || value > math.MaxInt32 {
		return general(value)
	}
	end, digits := bar+1, ""
	for ; end < len(tokens) && strings.Trim(tokens[end].TValue, "0123456789?#") == ""; end++ {
		digits += tokens[end].TValue
	}
	denominator, _ := strconv.ParseFloat(digits, 64)
	if denominator == 0 {
		denominator = 1
		miss := func(d float64) float64 { return math.Abs(value - math.Round(value*d)/d) }
		for d := 2.0; d < math.Pow10(min(len(digits), mostDigits)); d++ {
			if miss(d) < miss(denominator)-1e-12 {
				denominator = d
			}
		}
	}
	numerator, text := math.Round(value*denominator), ""
	if whole := math.Floor(numerator / denominator); first < bar-1 && whole > 0 || numerator == 0 {
		text, numerator = general(whole), numerator-whole*denominator
	}
	if numerator > 0 {
		text = strings.TrimSpace(text + " " + general(numerator) + "/" + general(denominator))
	}
	return strings.TrimSpace(showNumber(tokens[:first], 0) + text + showNumber(tokens[end:], 0))
}

func isNegativeMark(t nfp.Token) bool {
	return t.TType == nfp.TokenTypeLiteral && strings.ContainsAny(t.TValue, "-−(▲△")
}

func has(tokens []nfp.Token, kinds ...string) bool {
	return slices.ContainsFunc(tokens, func(t nfp.Token) bool { return slices.Contains(kinds, t.TType) })
}

// general keeps the 15 digits that Excel does, so that 0.1+0.2 reads as 0.3.
func general(value float64) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.FormatInt(int64(value), 10)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	if size := math.Abs(value); size >= 1e21 || size != 0 && size < 1e-9 {
		return strconv.FormatFloat(value, 'E', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// literal returns the text that a token shows as it stands.
func literal(t nfp.Token) string {
	switch t.TType {
	case nfp.TokenTypeLiteral, nfp.TokenTypePercent:
		return t.TValue
	case nfp.TokenTypeCurrencyLanguage:
		for _, part := range t.Parts {
			if part.Token.TType == nfp.TokenSubTypeCurrencyString {
				return part.Token.TValue
			}
		}
	}
	return ""
}

func isPlaceholder(t nfp.Token) bool {
	return t.TType == nfp.TokenTypeZeroPlaceHolder || t.TType == nfp.TokenTypeHashPlaceHolder ||
		t.TType == nfp.TokenTypeDigitalPlaceHolder
}

// digitLayout is what a format's placeholders ask for.
type digitLayout struct {
	leastWhole, leastDecimals, decimals int
	grouped, scientific                 bool
	scale                               float64
}

func layoutOf(tokens []nfp.Token) digitLayout {
	l, afterPoint := digitLayout{scale: 1}, false
	for i, t := range tokens {
		zeros := strings.Count(t.TValue, "0")
		switch {
		case t.TType == nfp.TokenTypePercent:
			l.scale *= 100
		case t.TType == nfp.TokenTypeExponential:
			l.scientific = true
		case t.TType == nfp.TokenTypeDecimalPoint:
			afterPoint = true
		case t.TType == nfp.TokenTypeThousandsSeparator && i+1 < len(tokens) && isPlaceholder(tokens[i+1]):
			l.grouped = true
		case isScaling(tokens, i):
			l.scale /= math.Pow(1000, float64(len(t.TValue)))
		case !isPlaceholder(t) || l.scientific:
		case afterPoint:
			l.decimals, l.leastDecimals = l.decimals+len(t.TValue), l.leastDecimals+zeros
		default:
			l.leastWhole += zeros
		}
	}
	return l
}

// isScaling is true of commas after the last digit, each of which divides by a thousand. The parser takes all but the
// first for text.
func isScaling(tokens []nfp.Token, at int) bool {
	t := tokens[at]
	return t.TType == nfp.TokenTypeThousandsSeparator ||
		at > 0 && strings.Trim(t.TValue, ",") == "" && isScaling(tokens, at-1)
}

// digits returns the two parts of a number that is not negative.
func (l digitLayout) digits(value float64) (whole, fraction string) {
	if value *= l.scale; l.scientific {
		return strconv.FormatFloat(value, 'E', l.decimals, 64), ""
	}
	// Excel rounds a half up, in decimal.
	exact, valid := new(big.Rat).SetString(general(value))
	if !valid {
		return general(value), ""
	}
	whole, fraction, _ = strings.Cut(exact.FloatString(l.decimals), ".")
	whole = strings.TrimLeft(whole, "0")
	whole = strings.Repeat("0", max(l.leastWhole-len(whole), 0)) + whole
	for at := len(whole) - 3; at > 0 && l.grouped; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), l.leastDecimals)]; fraction != "" {
		fraction = "." + fraction
	}
	return whole, fraction
}

// showNumber fills the placeholders from the right, so that a pattern such as 000-0000 keeps its dash in place.
func showNumber(tokens []nfp.Token, value float64) string {
	layout := layoutOf(tokens)
	whole, fraction := layout.digits(value)
	first := slices.IndexFunc(
		tokens, func(t nfp.Token) bool { return isPlaceholder(t) || t.TType == nfp.TokenTypeDecimalPoint },
	)
	point := slices.IndexFunc(tokens, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeDecimalPoint })
	text := ""
	for i, t := range slices.Backward(tokens) {
		if i == point {
			text = fraction + text
		}
		switch {
		case i == first:
			text = whole + text
		case t.TType == nfp.TokenTypeGeneral:
			text = general(value) + text
		case isPlaceholder(t) && (point < 0 || i < point):
			at := max(len(whole)-len(t.TValue), 0)
			whole, text = whole[:at], whole[at:]+text
		case !isScaling(tokens, i):
			text = literal(t) + text
		}
	}
	return text
}
