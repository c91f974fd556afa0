package excerpt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// padded puts sections between others that bear on no question.
func padded(sections ...string) (text string) {
	for _, section := range append(sections, "") {
		for i := range 15 {
			text += fmt.Sprintf("## Notes %d\n\nHow the weather was is not of interest.\n\n", i)
		}
		text += section
	}
	return text
}

// withTerms marks each line that is in bold as the term of a definition.
func withTerms(content string) Text {
	text, at := markdown(content), 0
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "**") {
			name := strings.NewReplacer("*", "", `\`, "", "\n", "").Replace(line)
			text.Terms = append(text.Terms, Heading{Level: 1, Text: name, Offset: at})
		}
		at += len(line)
	}
	return text
}

func TestFocusReturnsTheRelevantSectionsInPageOrder(t *testing.T) {
	const tools, quinces = "## Tools\n\nA saw is for pruning.\n\n", "## Pruning quinces\n\nPrune a quince in winter.\n\n"
	text := padded(tools, quinces)
	for budget, want := range map[Budget]string{
		{MaxChars: 200, Focus: "How do I prune a QUINCE?"}: tools + gap + quinces,
		{MaxChars: 75, Focus: "How do I prune a QUINCE?"}:  quinces,
		{MaxChars: len(text), Focus: "quince"}:             text,
	} {
		got := cut(t, markdown(text), budget)
		if got.Content != want || got.Truncated != (want != text) || got.FocusUnmatched {
			t.Errorf("%+v: got %q", budget, got.Content)
		}
	}
	if got := cut(t, markdown(text), Budget{MaxChars: 200, Focus: "What is a medlar?"}); !got.FocusUnmatched {
		t.Errorf("the question's small words matched: %q", got.Content)
	}
}

func TestAnExactNameOutranksAWordInsideALongerOne(t *testing.T) {
	text := withTerms("# Settings\n\n" + padded("## Memory\n\n"+
		"**maintenance\\_work\\_mem (integer)**\n\nThe default value is above work\\_mem, the default value of work.\n\n"+
		"**work\\_mem (integer)**\n\nFour megabytes.\n\n"+
		"**os.path.join(a, b)**\n\nGlues paths.\n\n**os.path.joinall(a)**\n\nCalls join, and join again.\n\n"+
		"**-N**\n\nAdds a name.\n\n**-n**\n\n**--dry-run**\n\nChanges nothing.\n\n"+
		"**readFileSync(path)**\n\nBlocks.\n\n",
		"## Hooks that run on the server\n\nServer hooks are hooks.\n\n", "## Hooks\n\nSmall programs.\n\n",
		"## Queries\n\nSee [this](https://a.test/medlar/medlar).\n\n", "## Fruit\n\nA medlar is brown.\n\n",
		"## WITH clause\n\nNames a query.\n\n", "## LIMIT clause\n\nA clause with a count.\n\n"))
	const above = "# Settings\n\n" + gap
	for question, want := range map[string]string{
		"default value of work_mem": above + "## Memory\n\n" + gap + "**work\\_mem (integer)**\n\nFour megabytes.",
		"what does `path.join` do":  "**os.path.join(a, b)**\n\nGlues paths.",
		"join()":                    "Glues paths.",
		"what does -n do?":          "**-n**\n\n**--dry-run**\n\nChanges nothing.",
		"dry run":                   "Changes nothing.",
		"read a file":               "Blocks.",
		"hooks":                     above + "## Hooks\n\nSmall programs.",
		"medlar":                    "A medlar is brown.",
		"the WITH clause":           "Names a query.",
	} {
		if got := cut(t, text, Budget{MaxChars: 100, Focus: question}).Content; !strings.Contains(got, want) {
			t.Errorf("%s: got %q", question, got)
		}
	}
}

func TestFocusWorksInOtherLanguagesAndScripts(t *testing.T) {
	for _, c := range []struct{ language, section, question string }{
		{"ja", "## 収穫\n\nりんごの収穫は秋です。\n\n", "収穫はいつ"},
		{"ja", "## 設定\n\nサーバーを起動します。\n\n", "ｻｰﾊﾞｰ"},
		{"zh", "## 水果\n\n梨在秋天成熟。\n\n", "梨"},
		{"zh", "## 内存\n\n请设置work\\_mem参数。\n\n", "work_mem是什么"},
		{"th", "## ผลไม้\n\nลูกแพร์สุกในฤดูใบไม้ร่วง\n\n", "ลูกแพร์สุกเมื่อไร"},
		{"km", "## ផ្លែឈើ\n\nផ្លែស្វាយទុំនៅខែមេសា\n\n", "ស្វាយ"},
		{"ko", "## 과일\n\n사과는 가을에 익습니다.\n\n", "사과가 언제"},
		{"de-AT", "## Obst\n\nDie Äpfel der Bäume sind reif.\n\n", "Wo ist der Baum?"},
		{"ru", "## Сад\n\nГруши созревают осенью.\n\n", "Что такое груша?"},
		{"", "## Dessert\n\nLa crème brûlée.\n\n", "creme"},
		{"", "## Dessert\n\nLa crème brûlée.\n\n", "cre\u0300me"},
	} {
		text := markdown(padded(c.section))
		text.Language = c.language
		if got := cut(t, text, Budget{MaxChars: 200, Focus: c.question}).Content; got != c.section {
			t.Errorf("%s: got %q", c.question, got)
		}
	}
}

func TestAPassageKeepsItsPageItsTableHeaderAndItsFences(t *testing.T) {
	rows, code := strings.Repeat("| pear | 1 |\n", 100), strings.Repeat("plant(pear)\n", 100)
	text := markdown("## Page 1\n\n### Harvest\n\nIntro.\n\n## Page 2\n\n| fruit | kg |\n|---|---|\n" +
		rows + "| quince | 7 |\n" + rows + "\n```\n" + code + "plant(medlar)\n" + code + "```\n")
	got := cut(t, text, Budget{MaxChars: 300, Focus: "quince"}).Content
	if !strings.HasPrefix(got, "### Harvest\n\n"+gap+"## Page 2\n\n| fruit | kg |\n|---|---|\n| ") ||
		!strings.Contains(got, "| quince | 7 |") {
		t.Errorf("got %q", got)
	}
	got = cut(t, text, Budget{MaxChars: 300, Focus: "medlar"}).Content
	if !strings.Contains(got, gap+"```\nplant(") || !strings.Contains(got, "medlar") || fence("").after(got) != "" {
		t.Errorf("got %q", got)
	}
}

func TestFocusSearchesWhatTheMainContentLeftOut(t *testing.T) {
	const comments = "## Comments\n\nMy pump leaks in winter.\n\n"
	const pump = "## Pump\n\nOil the pump.\n\n"
	text := markdown(padded(pump))
	text.Whole = func() Text { return markdown("Home, Oil, Help\n\n" + text.Content + comments) }
	for budget, want := range map[Budget]string{
		{MaxChars: 300, Focus: "leak"}:               strings.TrimLeft(outsideMark, "\n") + comments,
		{MaxChars: 300, Focus: "does the pump leak"}: pump + outsideMark + comments,
		{MaxChars: 9000, Focus: "leak"}:              text.Content + outsideMark + comments,
		{MaxChars: 300, Focus: "oil"}:                pump,
		{MaxChars: 9000, Focus: "medlar"}:            text.Content,
	} {
		got := cut(t, text, budget)
		if got.Content != want || got.FocusUnmatched || got.TotalChars != len(text.Content) {
			t.Errorf("%+v: got %q", budget, got.Content)
		}
	}
	if !cut(t, text, Budget{MaxChars: 300, Focus: "medlar"}).FocusUnmatched {
		t.Error("a word that is nowhere was matched")
	}
}

func TestFocusNeverPassesTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	blocks := []string{
		"# Pear\n\n", "## 梨\n", "## Page 3\n\n", "**pear**\n\n", "plum plum plum. ", "pear\n\n", "```\n", "\n",
		"| pear | b |\n|---|---|\n", "| plum | 梨 |\n", strings.Repeat("| fig | fig |\n", 9),
	}
	for range 5000 {
		var content string
		for range random.IntN(40) {
			content += blocks[random.IntN(len(blocks))]
		}
		text := withTerms(content)
		text.TableHeader = []string{"", blocks[8]}[random.IntN(2)]
		text.Whole = func() Text { return withTerms("## Quince\n\nA quince.\n\n" + content) }
		question := []string{"pear", "plum 梨", "quince fig"}[random.IntN(3)]
		got := cut(t, text, Budget{MaxChars: 1 + random.IntN(300), Focus: question}).Content
		if !utf8.ValidString(got) || got == "" && content != "" {
			t.Fatalf("%q of %q: got %q", question, content, got)
		}
	}
}

func TestTheSearchOfALongTextStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	budget := Budget{MaxChars: 100, Focus: "pear"}
	if _, err := Cut(ctx, markdown(strings.Repeat("a pear\n\n", 300_000)), budget); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := Cut(ctx, markdown(padded("a pear")), budget); err != nil {
		t.Errorf("a short page that came at the last moment was lost: %v", err)
	}
}

// BenchmarkFocus shows that time is linear: each shape has about the same MB/s at both sizes.
func BenchmarkFocus(b *testing.B) {
	for _, shape := range [][2]string{
		{"prose", "The pears of the valley ripen in autumn, and work\\_mem is unset.\n\n"},
		{"headings", "# pear\n"}, {"one word", "p"}, {"one line", "pear "}, {"blank lines", "\n"},
		{"links", "]("}, {"identifiers", "p.e-a_r"}, {"fences", "```\n"}, {"Chinese", "梨在秋天成熟"},
	} {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", shape[0], megabytes), func(b *testing.B) {
				text := markdown(strings.Repeat(shape[1], megabytes<<20/len(shape[1])))
				b.SetBytes(int64(len(text.Content)))
				for b.Loop() {
					cut(b, text, Budget{MaxChars: 3000, Focus: "when do pears ripen? work_mem 秋天"})
				}
			})
		}
	}
}
