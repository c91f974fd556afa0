package pagerange

import (
	"slices"
	"strings"
	"testing"
)

func TestPagesAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string][]int{
		"":              {1, 2, 3, 4, 5, 6},
		"2":             {2},
		"3-4,6":         {3, 4, 6},
		" 6, 3 – 4, 3,": {3, 4, 6},
		"5-":            {5, 6},
	} {
		set, err := Parse(text)
		got := slices.DeleteFunc([]int{1, 2, 3, 4, 5, 6}, func(page int) bool { return !set.Has(page) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestAWrongChoiceOfPagesNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"0":                       "the first page is 1",
		"5-3":                     "ends before it begins",
		"iv":                      "as in 3-5,9",
		"99999999999":             "as in 3-5,9",
		strings.Repeat("1,", 501): "longer than 1000 bytes",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}
