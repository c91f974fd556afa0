package excerpt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func markdown(text string) Text { return Text{Content: text, Headings: MarkdownHeadings(text)} }

func cut(t testing.TB, text Text, budget Budget) Piece {
	t.Helper()
	piece, err := Cut(t.Context(), text, budget)
	if n := utf8.RuneCountInString(piece.Content); err != nil || n > budget.MaxChars {
		t.Fatalf("%+v of %.2000q: %d characters in %q, %v", budget, text.Content, n, piece.Content, err)
	}
	return piece
}

// pieces reads a text from its start as a caller would, and checks what holds of every piece.
func pieces(t *testing.T, text string, maxChars int) (list []string) {
	t.Helper()
	chars := []rune(text)
	for budget, more := (Budget{MaxChars: maxChars}), true; more; {
		piece := cut(t, markdown(text), budget)
		n := utf8.RuneCountInString(piece.Content)
		if n > maxChars || !utf8.ValidString(piece.Content) || piece.TotalChars != len(chars) || piece.Truncated && (n == 0 || piece.NextOffset != budget.Offset+n) {
			t.Fatalf("%+v of %q: got %+v", budget, text, piece)
		}
		for _, h := range piece.Outline {
			if chars[h.Offset] != '#' {
				t.Fatalf("%+v is no heading of %q", h, text)
			}
		}
		list, more, budget.Offset = append(list, piece.Content), piece.Truncated, piece.NextOffset
	}
	if strings.Join(list, "") != text {
		t.Fatalf("%q is not %q", list, text)
	}
	return list
}

func TestPiecesJoinToTheWholeAndSplitOnlyABlockThatIsOverTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 3000 {
		maxChars := 20 + random.IntN(100)
		var blocks []string
		for range random.IntN(12) {
			words := strings.Repeat([]string{"pear ", "梨。", "🍐", "a. "}[random.IntN(4)], 1+random.IntN(30))
			blocks = append(blocks, []string{words, words, "## Äpfel", "```go\n" + words + "\n\n# a\n\nb\n```"}[random.IntN(4)]+"\n\n")
		}
		cuts, at := map[int]bool{}, 0
		for _, piece := range pieces(t, strings.Join(blocks, ""), maxChars) {
			at += len(piece)
			cuts[at] = true
		}
		at = 0
		for _, block := range blocks {
			for i := 1; i < len(block) && utf8.RuneCountInString(block) <= maxChars; i++ {
				if cuts[at+i] {
					t.Fatalf("%q was cut at %d with a budget of %d, in %q", block, i, maxChars, blocks)
				}
			}
			at += len(block)
		}
	}
}

func TestAHeadingStaysWithWhatItHeads(t *testing.T) {
	for _, want := range [][]string{
		{"intro\n\n", "# A\n\n## B\n\nsix seven\n\n"},
		{"# A\n\none two three four ", "five six seven"},
		{"intro\n\n", "- ```\n  a\n\n  b\n  ```\n\n", "the end of it"},
	} {
		if got := pieces(t, strings.Join(want, ""), 24); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachPieceOfATableHasItsHeaderAndWholeRows(t *testing.T) {
	const header = "| name | größe |\n|---|---|\n"
	table := Text{Content: header, TableHeader: header}
	for i := range 300 {
		table.Content += fmt.Sprintf("| pear%d | %s |\n", i, strings.Repeat("é ", i%50))
	}
	joined := header
	for budget, more := (Budget{MaxChars: 200}), true; more; {
		piece := cut(t, table, budget)
		rows, ok := strings.CutPrefix(piece.Content, header)
		if !ok || !strings.HasPrefix(rows, "| pear") || !strings.HasSuffix(rows, "|\n") {
			t.Fatalf("%+v: got %q", budget, piece.Content)
		}
		joined, more, budget.Offset = joined+rows, piece.Truncated, piece.NextOffset
	}
	if joined != table.Content {
		t.Error("the rows do not join to the table")
	}
	got := cut(t, table, Budget{MaxChars: 300, Focus: "pear207"}).Content
	if !strings.HasPrefix(got, header+"| pear") || !strings.Contains(got, "| pear207 |") {
		t.Errorf("focus gave %q", got)
	}
}

func FuzzCut(f *testing.F) {
	f.Add("# A\n\npear plum\n\n```\n\n# b\n```\n\n## 梨\n\n梨。🍐", "pear 梨", uint8(7))
	f.Add("\n\n\n~~~\n# \n", "İ", uint8(0))
	f.Add("## Page 1\n\n| a | b |\n|---|---|\n| --x | os.\\_y |\n| [c](d) | é |\n", "--x os._y e", uint8(40))
	f.Fuzz(func(t *testing.T, text, question string, size uint8) {
		text, maxChars := Head(strings.ToValidUTF8(text, "?"), 2000), int(size)+1
		pieces(t, text, maxChars)
		got := cut(t, markdown(text), Budget{MaxChars: maxChars, Focus: question}).Content
		if utf8.RuneCountInString(got) > maxChars || !utf8.ValidString(got) || (got == "") != (text == "") {
			t.Fatalf("focus gave %q", got)
		}
	})
}
