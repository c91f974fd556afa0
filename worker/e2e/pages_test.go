package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/eval/corpus"
	"github.com/askvalet/valet/worker/internal/testkit"
)

func TestEveryRealPageComesBackThroughCall(t *testing.T) {
	pages, err := corpus.ReadLarge(testkit.Data(t, "pages"))
	must(t, err)
	site := testkit.NewSite(t, testkit.Routes{"/page": func(w http.ResponseWriter, r *http.Request) {
		i, _ := strconv.Atoi(r.URL.RawQuery)
		testkit.HTML(pages[i].HTML)(w, r)
	}})
	var calls strings.Builder
	for i := range pages {
		fmt.Fprintln(&calls, call(t, fmt.Sprint(i), "scrape", shared.ScrapeArgs{URL: fmt.Sprint(site.URL, "/page?", i)}))
	}
	summary := summarise(t, env{}.exec(t, strings.NewReader(calls.String()), valet(t), "call"))
	equal(t, "pages", len(pages), 1588)
	if summary != strings.TrimSpace(strings.Repeat("billing ", len(pages))+strings.Repeat("ok ", len(pages))) {
		t.Errorf("not every page is ok: %s", strings.NewReplacer("billing ", "", "ok ", "").Replace(summary))
	}
}
