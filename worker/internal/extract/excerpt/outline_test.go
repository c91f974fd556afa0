package excerpt

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestALongOutlineLosesItsDeepestLevelsFirst(t *testing.T) {
	text := strings.Repeat("# A\n\n## B\n\n### C\n\n", 100) + strings.Repeat("x", 50_000)
	got := cut(t, markdown(text), Budget{MaxChars: 50_000}).Outline
	if len(got) != 200 || got[199].Text != "B" {
		t.Errorf("got %+v", got)
	}
	if n := len(MarkdownHeadings(strings.Repeat("# a\n", maxHeadings+1))); n != maxHeadings {
		t.Errorf("%d headings were kept", n)
	}
}

func TestAnOutlineCoversAllOfABookWithinHalfTheBudget(t *testing.T) {
	var book strings.Builder
	for page := 1; page <= 600; page++ {
		fmt.Fprintf(&book, "## Page %d\n\n", page)
		if page%60 == 1 {
			fmt.Fprintf(&book, "### Chapter %d\n\n", page/60+1)
		}
		fmt.Fprintf(&book, "#### Section %d\n\n%s\n\n", page, strings.Repeat("pear ", 30))
	}
	for _, maxChars := range []int{2000, 10_000, 50_000} {
		data, err := json.Marshal(cut(t, markdown(book.String()), Budget{MaxChars: maxChars}).Outline)
		if err != nil || len(data) > maxChars/2 {
			t.Errorf("a budget of %d has an outline of %d: %v", maxChars, len(data), err)
		}
		for _, want := range []string{`"Page 1"`, `"Chapter 1"`, `"Chapter 5"`, `"Chapter 10"`, `"Page 600"`} {
			if !strings.Contains(string(data), want) {
				t.Errorf("a budget of %d lacks %s: %s", maxChars, want, data)
			}
		}
	}
}

func TestATopLevelThatIsTooLongIsThinnedEvenly(t *testing.T) {
	text := "# Releases\n\n"
	for i := 1; i <= 500; i++ {
		text += fmt.Sprintf("## Version %d\n\nFixes.\n\n", i)
	}
	got := cut(t, markdown(text), Budget{MaxChars: 2000}).Outline
	if len(got) < 10 || got[1].Text != "Version 1" || got[len(got)-1].Text != "Version 500" {
		t.Errorf("got %+v", got)
	}
}
