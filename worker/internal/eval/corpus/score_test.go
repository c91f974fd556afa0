package corpus

import "testing"

func TestScoresFollowEachBenchmark(t *testing.T) {
	for _, c := range []struct {
		set, marked, text string
		want              Score
	}{
		{WCXB, "Pear, pear; fig é", "PEAR é", Score{1, 0.5}},
		{WCXB, "", "pear", Score{0, 0}},
		{WCXB, "", "", Score{1, 1}},
		{Articles, "a b c d e", "A b c d e", Score{0.5, 0.5}},
	} {
		if got := (Page{Set: c.set, MainContent: c.marked}).Score(c.text); got != c.want {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}

func TestCodeCountsOnlyWithItsLines(t *testing.T) {
	page := Page{HTML: "<pre>a\nb</pre><pre>c\nd</pre><pre hidden>e</pre><pre>unmarked</pre>", MainContent: "a b c d e"}
	if kept, all, hidden := page.CodeKept("```\na\nb\n```\n\nc d"); kept != 1 || all != 2 || hidden != 1 {
		t.Errorf("kept %d of %d, with %d hidden", kept, all, hidden)
	}
}
