//go:build unix

package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/askvalet/valet/worker/internal/eval/corpus"
)

// notInFile matches what the guide's writer adds: a time after each date, and labels of comments and pictures.
var notInFile = regexp.MustCompile(`00:00:00|\[author: [^\]]*\]|<!--.*?-->`)

func (r reader) office(dir string) error {
	guides, err := filesIn(dir, "*.md")
	if err != nil {
		return err
	}
	var all corpus.Tally
	for _, path := range guides {
		guide, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		markdown, err := r.read(strings.TrimSuffix(path, ".md"), "")
		if err != nil {
			return err
		}
		score := compare(
			corpus.Tokens(markdown), corpus.Tokens(html.UnescapeString(notInFile.ReplaceAllString(string(guide), ""))),
		)
		all.Add(score)
		fmt.Printf("%-40s words kept %.3f  tables %d, in the guide %d\n",
			filepath.Base(path), score.Recall, len(pipeTables(markdown)), len(pipeTables(string(guide))))
	}
	fmt.Printf("%d files: %.1f%% of words kept\n", len(guides), 100*all.Mean().Recall)
	return nil
}
