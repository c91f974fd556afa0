package robots

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/jimsmart/grobotstxt"

	"github.com/askvalet/valet/worker/internal/egress"
)

func TestVerdictsAgreeWithGooglesMatcher(t *testing.T) {
	random := rand.New(rand.NewPCG(9309, 1))
	word := func(letters string) string {
		b := []byte{'/'}
		for range random.IntN(8) {
			b = append(b, letters[random.IntN(len(letters))])
		}
		return string(b)
	}
	decided := 0
	for range 30_000 {
		file, path, longest, allowed := anyone, word("aab/?="), -1, true
		for range 1 + random.IntN(5) {
			pattern, allow := word("aab/?=***")+[]string{"", "", "$"}[random.IntN(3)], random.IntN(2) == 0
			file += map[bool]string{true: "Allow: ", false: "Disallow: "}[allow] + pattern + "\n"
			matches := grobotstxt.Matches(path, pattern)
			if p := compilePattern(pattern); p.matches(path) != matches {
				t.Fatalf("%q on %q: Google's matcher says %v", pattern, path, matches)
			}
			if matches && (len(pattern) > longest || len(pattern) == longest && allow) {
				longest, allowed = len(pattern), allow
			}
		}
		if longest >= 0 {
			decided++
		}
		if got := check(t, forScrape(file), path); got.Allowed != allowed || (got.Line > 0) != (longest >= 0) {
			t.Fatalf("%q in %q: got %+v, want allowed=%v", path, file, got, allowed)
		}
	}
	if decided < 5000 {
		t.Errorf("a rule matched in only %d cases", decided)
	}
}

// hostileFiles fill the size limit with patterns that pass the quick filter and
// then fail late on hostilePath.
func hostileFiles() map[string]string {
	fill := func(pattern string) string {
		line := "Disallow:" + pattern + "\n"
		return anyone + strings.Repeat(line, (MaxBytes-len(anyone))/len(line))
	}
	return map[string]string{
		"stars":     fill("/" + strings.Repeat("*", 2000) + "bab"),
		"backtrack": fill("/" + strings.Repeat("*a", 1000) + "*bab"),
		"near_miss": fill("/*" + strings.Repeat("a", 100) + "bab"),
		"many":      fill("*aabab"),
	}
}

func hostilePath(t testing.TB) *url.URL {
	return parseURL(t, "http://example.com/bba"+strings.Repeat("a", 8000)+"b")
}

// A matcher that backtracks would not finish this.
func TestNoPatternMakesMatchingBlowUp(t *testing.T) {
	for name, file := range hostileFiles() {
		if got := forWebFetch(file).Check(hostilePath(t)); !got.Allowed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, file := range hostileFiles() {
		for tool, rules := range map[string]*Rules{"scrape": forScrape(file), "webfetch": forWebFetch(file)} {
			b.Run(name+"/"+tool, func(b *testing.B) {
				for u := hostilePath(b); b.Loop(); {
					rules.Check(u)
				}
			})
		}
	}
}

// BenchmarkVerdict times Checker.Check on a cached file of 2,000 rules, and
// fails if that is not 100 times as fast as grobotstxt on the same file.
func BenchmarkVerdict(b *testing.B) {
	file := anyone
	for i := range 500 {
		file += fmt.Sprintf("Disallow: /shop/aisle-%d/\nAllow: /shop/aisle-%d/offers\nDisallow: /*/print-%d$\nDisallow: /*?*filter%d=\n", i, i, i, i)
	}
	var urls []*url.URL
	for _, path := range []string{"/", "/blog/2026/quince-ripens-late?utm_source=feed", "/shop/aisle-499/pears", "/shop/aisle-7/offers", "/a?b&filter250=c"} {
		urls = append(urls, parseURL(b, "https://example.com"+path))
	}
	store := &fakeStore{}
	store.always = &File{Body: []byte(file), Expires: time.Now().Add(time.Hour)}
	checker, query := newChecker(b, store, newClock()), scrapeQuery(b, "https://example.com")
	const rounds = 200
	start := time.Now()
	var want []bool
	for i := range rounds {
		want = append(want, grobotstxt.AgentAllowed(file, "Valet-Scrape", urls[i%len(urls)].String()))
	}
	theirs := time.Since(start).Seconds() / rounds
	for i := 0; b.Loop(); i++ {
		query.URL = urls[i%len(urls)]
		if got, err := checker.Check(b.Context(), query); err != nil || got.Allowed != want[i%len(urls)] {
			b.Fatalf("%s: got %+v, %v", query.URL, got, err)
		}
	}
	ratio := theirs / (b.Elapsed().Seconds() / float64(b.N))
	b.ReportMetric(theirs*1e9, "grobotstxt-ns/op")
	b.ReportMetric(ratio, "times-faster")
	if b.N >= 10_000 && ratio < 100 {
		b.Errorf("only %.0f times as fast as grobotstxt, want 100", ratio)
	}
}

// FuzzRules holds that a verdict quotes the line that it names, and that the
// quick filter hides no rule.
func FuzzRules(f *testing.F) {
	f.Add(anyone+"Disallow: /a*b$\nAllow: /a/%7e # c\n", "a/b")
	f.Add("\xef\xbbUser-agent: Valet/1\rdisalow /ä\r\nContent-Signal: /ä ai-input=no", "%C3%A4?q")
	f.Add(anyone+"Disallow: /*%5B*?a=%2F*%$", "?%5b?a=/%")
	f.Add("\xff\xfeU\x00", "100%")
	f.Add("user agent:*\n\r\nDisallow:*%$*%a", "$%a")
	f.Fuzz(func(t *testing.T, file, path string) {
		u, err := egress.ParseURL("http://example.com/" + path)
		if err != nil || u.Path == filePath {
			return
		}
		rules := forScrape(file)
		got, line := rules.Check(u), 0
		for _, rule := range rules.rules {
			if line == 0 && rule.pattern.covers(newTarget(u.RequestURI())) {
				line = rule.line
			}
		}
		if got.Line != line || !got.Allowed && line == 0 || !utf8.ValidString(got.Rule) {
			t.Fatalf("got %+v, want line %d", got, line)
		}
		if line > 0 && utf8.ValidString(file) && len(file) < maxQuoteBytes && !strings.Contains(strings.Split(lineEnds.Replace(file), "\n")[line-1], got.Rule) {
			t.Fatalf("line %d is not %q", line, got.Rule)
		}
	})
}
