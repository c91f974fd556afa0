package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/askvalet/valet/worker/internal/testkit"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func TestTheREADMEShowsWhatTheCommandPrints(t *testing.T) {
	root := testkit.Root(t)
	site := testkit.NewSite(t, testkit.Routes{"/saw": testkit.HTML(readFile(t, filepath.Join(root, "docs/examples/shop.html")))})
	o := env{}.run(t, 0, "scrape", site.URL+"/saw")
	notes := strings.Join(regexp.MustCompile(`(?m)^valet: .*\n`).FindAllString(o.err, -1), "")
	contains(t, readFile(t, filepath.Join(root, "README.md")), "/saw\n"+o.out+notes+"```")
}

func TestEveryLinkInTheManualLeadsToAPageAndAHeading(t *testing.T) {
	front, _ := filepath.Glob(filepath.Join(testkit.Root(t), "*.md"))
	pages, _ := filepath.Glob(filepath.Join(testkit.Root(t), "docs", "*.md"))
	link, heading := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`), regexp.MustCompile(`(?m)^#+ (.+)$`)
	anchorOf := strings.NewReplacer(" ", "-", ",", "", "'", "", "`", "", ".", "")
	for _, page := range append(front, pages...) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			found := err == nil && match[2] == ""
			if err == nil && !found {
				for _, h := range heading.FindAllStringSubmatch(readFile(t, target), -1) {
					found = found || "#"+strings.ToLower(anchorOf.Replace(h[1])) == match[2]
				}
			}
			equal(t, filepath.Base(page)+" links to "+match[1]+match[2], found, true)
		}
	}
}
