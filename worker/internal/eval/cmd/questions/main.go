// Command questions measures focus, with questions that are made by rule from Debian's manuals. docs/context.md says
// what the figures are.
//
//	pages fetch MANUALS && questions MANUALS
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/eval/corpus"
	"github.com/askvalet/valet/worker/internal/extract"
)

const (
	// A page is asked about if it does not fit in a lean reply, and then so many times at most.
	leanChars, questionsOfPage = 20_000, 4
	strictBudget, leanBudget   = 3000, 6000
	// pagingChars is how much the reference MCP fetch server returns at a time.
	pagingChars = 5000
)

// tally counts answers, and the characters that were read to get them.
type tally struct {
	answered    corpus.Count
	lean, paged int
}

func main() {
	if log.SetFlags(0); len(os.Args) != 2 {
		log.Fatal("usage: questions MANUALS")
	}
	pages, err := corpus.ReadSet(os.Args[1], corpus.Manuals)
	if err != nil {
		log.Fatal(err)
	}
	extractor, tallies := extract.New(""), map[string]tally{}
	for _, page := range pages {
		if err := measure(extractor, page, tallies); err != nil {
			log.Fatal(err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		fmt.Printf("%-16s answered in %d characters: %-22v paging reads %.1f times as much\n",
			name, strictBudget, t.answered, float64(t.paged)/float64(t.lean))
	}
}

func measure(extractor *extract.Extractor, page corpus.Page, tallies map[string]tally) (err error) {
	read := func(focus string, maxChars int) string {
		request, requestErr := extract.NewRequest(shared.ScrapeArgs{Focus: focus, MaxChars: maxChars})
		source := extract.Source{URL: page.URL, ContentType: "text/html; charset=utf-8", Body: []byte(page.HTML)}
		out, readErr := extractor.Extract(context.Background(), source, request)
		if err = cmp.Or(err, requestErr, readErr); err != nil {
			return ""
		}
		return out.Content
	}
	whole := []rune(read("", extract.MaxChars))
	all := questionsOf(page)
	count := min(len(all), questionsOfPage)
	for i := 0; i < count && len(whole) > leanChars; i++ {
		q := all[(2*i+1)*len(all)/(2*count)]
		has := func(text string) bool { return strings.Contains(letters(text), q.answer) }
		pieces := 1 + sort.Search(
			len(whole)/pagingChars, func(n int) bool { return has(string(whole[:(n+1)*pagingChars])) },
		)
		paged := min(pieces*pagingChars, len(whole))
		// An agent whose question finds no answer goes on to page through.
		reply := read(q.text, leanBudget)
		lean := utf8.RuneCountInString(reply)
		if !has(reply) {
			lean += paged
		}
		answered := has(read(q.text, strictBudget))
		if !answered {
			fmt.Printf("missed: %s: %s\n", page.ID, q.text)
		}
		groups := []string{"all", q.kind}
		if page.Language != "English" {
			groups = append(groups, "not in English")
		}
		for _, name := range groups {
			t := tallies[name]
			t.answered.Add(answered)
			t.lean, t.paged = t.lean+lean, t.paged+paged
			tallies[name] = t
		}
	}
	return err
}
