package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits text into runs of letters, digits and underscores, as both benchmarks do.
func Words(text string) []string {
	return strings.FieldsFunc(
		text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' },
	)
}

// Tokens is Words in lower case, with each Han or kana character a word.
func Tokens(text string) []string {
	var tokens []string
	for _, word := range Words(strings.ToLower(text)) {
		start := 0
		for at, r := range word {
			if r < 0x3000 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				continue
			}
			if at > start {
				tokens = append(tokens, word[start:at])
			}
			start = at + utf8.RuneLen(r)
			tokens = append(tokens, word[at:start])
		}
		if start < len(word) {
			tokens = append(tokens, word[start:])
		}
	}
	return tokens
}

// Score is how well a text matches a page's main content.
type Score struct{ Precision, Recall float64 }

// F1 is the harmonic mean of precision and recall.
func (s Score) F1() float64 {
	if s.Precision+s.Recall == 0 {
		return 0
	}
	return 2 * s.Precision * s.Recall / (s.Precision + s.Recall)
}

// Score compares bags of lower-cased words for WCXB, of four-word shingles for the articles, and of Tokens otherwise.
// Where nothing is marked, only an empty text is right.
func (p Page) Score(text string) Score {
	terms := Tokens
	switch p.Set {
	case WCXB:
		terms = func(s string) []string { return Words(strings.ToLower(s)) }
	case Articles:
		terms = shingles
	}
	want, got := terms(p.MainContent), terms(text)
	if len(want) == 0 && len(got) == 0 {
		return Score{1, 1}
	}
	bag := make(map[string]int, len(want))
	for _, term := range want {
		bag[term]++
	}
	shared := 0.0
	for _, term := range got {
		if bag[term] > 0 {
			bag[term]--
			shared++
		}
	}
	return Score{shared / float64(max(len(got), 1)), shared / float64(max(len(want), 1))}
}

func shingles(text string) []string {
	words := Words(text)
	if len(words) == 0 {
		return nil
	}
	out := make([]string, max(len(words)-3, 1))
	for i := range out {
		out[i] = strings.Join(words[i:min(i+4, len(words))], " ")
	}
	return out
}

// Tally sums the scores of a group of pages.
type Tally struct {
	pages, halved         float64
	precision, recall, f1 float64
}

// Add counts a page.
func (t *Tally) Add(s Score) {
	t.pages++
	t.precision += s.Precision
	t.recall += s.Recall
	t.f1 += s.F1()
	if s.Recall < 0.5 {
		t.halved++
	}
}

// MeanF1 is the figure of most sets.
func (t Tally) MeanF1() float64 { return t.f1 / t.pages }

// Mean is the mean precision and recall, whose F1 is the articles' figure.
func (t Tally) Mean() Score { return Score{t.precision / t.pages, t.recall / t.pages} }

// Halved is the share of pages that lost over half their content.
func (t Tally) Halved() float64 { return t.halved / t.pages }

// Pages is how many pages were counted.
func (t Tally) Pages() int { return int(t.pages) }

// PhrasesKept counts the phrases that stand in a text, with white space collapsed.
func PhrasesKept(phrases []string, text string) (kept Count) {
	collapse := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text = collapse(text)
	for _, phrase := range phrases {
		kept.Add(strings.Contains(text, collapse(phrase)))
	}
	return kept
}
