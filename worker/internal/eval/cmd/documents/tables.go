//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/askvalet/valet/worker/internal/eval/corpus"
)

// cell is a table's cell, with the first and last row and column that it covers.
type cell struct {
	top, bottom, left, right int
	text                     string
}

func (c *cell) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&c.top, &c.bottom, &c.left, &c.right, &c.text})
}

// adjacency is two cells with text that follow each other.
type adjacency struct {
	first, second string
	down          bool
}

func (r reader) tables(dir string) error {
	files, err := filesIn(dir, "*.pdf")
	if err != nil {
		return err
	}
	var all corpus.Tally
	for _, file := range files {
		var marked [][]cell
		labels, err := os.ReadFile(strings.TrimSuffix(file, "pdf") + "json")
		if err := cmp.Or(err, json.Unmarshal(labels, &marked)); err != nil {
			return err
		}
		markdown, err := r.read(file, "")
		if err != nil {
			return err
		}
		score := compare(adjacencies(pipeTables(markdown)), adjacencies(marked))
		all.Add(score)
		fmt.Printf("%-12s precision %.2f  recall %.2f\n", filepath.Base(file), score.Precision, score.Recall)
	}
	mean := all.Mean()
	fmt.Printf("%d files: precision %.3f, recall %.3f, F1 %.3f\n", len(files), mean.Precision, mean.Recall, mean.F1())
	return nil
}

var (
	notText   = regexp.MustCompile(`<br>|\]\([^)]*\)|\\\|`)
	headerEnd = regexp.MustCompile(`^\|( --- \|)+$`)
)

func pipeTables(markdown string) (tables [][]cell) {
	for block := range strings.SplitSeq(markdown, "\n\n") {
		var cells []cell
		for row, line := range strings.Split(block, "\n") {
			if !strings.HasPrefix(line, "|") || headerEnd.MatchString(line) {
				continue
			}
			for column, text := range strings.Split(notText.ReplaceAllString(line, " "), "|") {
				cells = append(cells, cell{row, row, column, column, text})
			}
		}
		if len(cells) > 0 {
			tables = append(tables, cells)
		}
	}
	return tables
}

func adjacencies(tables [][]cell) (all []adjacency) {
	for _, cells := range tables {
		texts, at, size := make([]string, len(cells)), map[[2]int]int{}, 0
		for i, c := range cells {
			texts[i], size = strings.Join(corpus.Tokens(c.text), ""), max(size, c.bottom, c.right)
			for row := c.top; row <= c.bottom && texts[i] != ""; row++ {
				for column := c.left; column <= c.right; column++ {
					at[[2]int{row, column}] = i
				}
			}
		}
		seen := map[[2]int]bool{}
		for _, down := range []bool{false, true} {
			for line := 0; line <= size; line++ {
				for last, step := -1, 0; step <= size; step++ {
					place := [2]int{line, step}
					if down {
						place = [2]int{step, line}
					}
					i, filled := at[place]
					if !filled {
						continue
					}
					if pair := [2]int{last, i}; last >= 0 && last != i && !seen[pair] {
						seen[pair], all = true, append(all, adjacency{texts[last], texts[i], down})
					}
					last = i
				}
			}
		}
	}
	return all
}
