package extract_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/askvalet/valet/shared"
	"github.com/askvalet/valet/worker/internal/extract"
)

func read(t *testing.T, contentType, body string, args shared.ScrapeArgs) (*shared.Page, error) {
	request, err := extract.NewRequest(args)
	if err != nil {
		t.Fatal(err)
	}
	return extract.New("").Extract(t.Context(), extract.Source{URL: "https://example.com/", ContentType: contentType, Body: []byte(body)}, request)
}

func wantText(t *testing.T, contentType, body, want string) {
	t.Helper()
	if out, err := read(t, contentType, body, shared.ScrapeArgs{}); err != nil || strings.TrimSpace(out.Content) != want {
		t.Errorf("%s, %.40q: got %q, %v; want %q", contentType, body, out, err, want)
	}
}

func TestACharsetComesFromTheMarkThenTheHeaderThenThePage(t *testing.T) {
	for _, c := range [][3]string{
		{"text/html; charset=latin1", "\xef\xbb\xbf<p>Äpfel", "Äpfel"},
		{"text/html", "\xff\xfe<\x00p\x00>\x00\xc4\x00", "Ä"},
		{`TEXT/HTML; Charset="KOI8-R";`, "<meta charset=utf-8><p>\xf1", "Я"},
		{"text/html; charset=iso-8859-1", "<p>\x93\xc4\x94", "“Ä”"},
		{"text/html; charset=nonsense", "<meta charset=shift_jis><p>\x82\xe8", "り"},
		{"text/html", `<meta http-equiv=content-type content="text/html; charset=gb2312"><p>` + "\xc0\xe6", "梨"},
		{"text/html", "<p>Äpfel", "Äpfel"},
		{"text/html", "<p>\xc4pfel", "Äpfel"},
		{"text/html; charset=utf-8", "<p>a\xffb", "a\uFFFDb"},
		{"text/plain; charset=windows-1251", "\xdf", "Я"},
		{"text/csv", "a,b\n\xc4pfel,\x804\n", "| a | b |\n| --- | --- |\n| Äpfel | €4 |"},
		{"text/plain", "\xfe\xff\x00\xc4", "Ä"},
		{"text/html; charset=koi8-r; charset=koi8-r", "<p>\xf1", "Я"},
		{"application/rss+xml", `<?xml version="1.0" encoding="KOI8-R"?><rss><item><title>` + "\xf1</title></item></rss>", "## Я"},
		{"application/json", strings.Repeat(" ", 2000) + `"Äpfel"`, `"Äpfel"`},
	} {
		wantText(t, c[0], c[1], c[2])
	}
}

func TestBytesThatDoNotFitTheirCharsetAreWarnedOf(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		garbled           bool
	}{
		{"text/plain; charset=utf-8", "\xc4pfel", true},
		{"text/plain; charset=iso-8859-1", "Äpfel", true},
		{"text/plain; charset=shift_jis", "\x82 ", true},
		{"text/csv", "a,b\n\x8dK\x90\x85\x82\xcc\x8f\xe3\x8f\x7b\x82\xa9\x82\xe7,4\n", true},
		{"text/html", "<p>\xc3\xf0\xf3\xf8\xe8 \xe8 \xf1\xeb\xe8\xe2\xfb", true},
		{"text/html", "<p>Gr\xf6\xdfe der \xc4pfel", false},
		{"text/plain; charset=utf-8", "It shows \uFFFD for a bad byte.", false},
	} {
		if page := scrape(t, "a", c.contentType, c.body, shared.ScrapeArgs{}); slices.Contains(page.Warnings, shared.WarnGarbledText) != c.garbled {
			t.Errorf("%s, %q: got %q with %v", c.contentType, c.body, page.Content, page.Warnings)
		}
	}
}

func TestACharsetIsFoundFarIntoAPage(t *testing.T) {
	padding := "<!--" + strings.Repeat("-", 60_000) + "-->"
	wantText(t, "text/html", "<html>"+padding+"<meta charset=koi8-r><p>\xf1", "Я")
	wantText(t, "text/html", padding+"<p>Äpfel", "Äpfel")
	wantText(t, "text/html", padding+padding+"<p>Äpfel", "Äpfel")
}

func TestTextPassesThroughLessWhatNobodyCanSee(t *testing.T) {
	const text = "<a b=\"c\">\n\t*d*  {e}</a>"
	for contentType := range strings.FieldsSeq("text/plain application/json application/ld+json application/xml application/atom+xml") {
		wantText(t, contentType, strings.Replace(text, "\n", "\U000E0041\u200b\r\n", 1), text)
	}
}

func TestTheBytesDecideWhenTheSiteNamesNoType(t *testing.T) {
	for _, contentType := range []string{"", "application/octet-stream", "html"} {
		wantText(t, contentType, "<!DOCTYPE html><p>Pears", "Pears")
		wantText(t, contentType, "a <p> b", "a <p> b")
	}
}

func TestBinaryDataIsRefusedUnderAnyType(t *testing.T) {
	for _, contentType := range []string{"image/png", "application/octet-stream", "", "text/plain", "text/html"} {
		if out, err := read(t, contentType, "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", shared.ScrapeArgs{}); err == nil || !strings.HasPrefix(err.Error(), "unsupported_content") {
			t.Errorf("%q: got %q, %v", contentType, out, err)
		}
	}
	wantText(t, "text/html", "<p>Pe\x00ars", "Pears")
	wantText(t, "text/plain", "Pears\x00", "Pears")
}

func TestASelectorThatCannotMatchIsNoMatch(t *testing.T) {
	for _, contentType := range []string{"text/html", "text/plain"} {
		if _, err := read(t, contentType, "<p>a", shared.ScrapeArgs{Selector: "table"}); err == nil || !strings.HasPrefix(err.Error(), "no_match") {
			t.Errorf("%s: got %v", contentType, err)
		}
	}
}

func TestEveryFormatComesInPiecesWithAnOutlineAndOneHash(t *testing.T) {
	var body string
	for i := range 100 {
		body += fmt.Sprintf("<h2>Bäume %d</h2><p>%s", i, strings.Repeat("Äpfel reifen spät. ", 40))
	}
	for _, format := range []string{"markdown", "text", "html"} {
		args := shared.ScrapeArgs{Format: format, Scope: "full"}
		first, _ := read(t, "text/html; charset=utf-8", body, args)
		args.Offset = first.NextOffset
		second, _ := read(t, "text/html; charset=utf-8", body, args)
		whole := first.Content + second.Content
		if !first.Truncated || first.NextOffset > 50_000 || second.Truncated || len(first.Outline) != 100 || first.TotalChars != len([]rune(whole)) ||
			first.ContentSHA256 != second.ContentSHA256 || first.ContentSHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(whole))) {
			t.Fatalf("%s: got pieces of %d and %d bytes, with %d headings", format, len(first.Content), len(second.Content), len(first.Outline))
		}
		for _, h := range first.Outline {
			if line, _, _ := strings.Cut(string([]rune(whole)[h.Offset:][:30]), "\n"); !strings.Contains(line, h.Text) {
				t.Errorf("%s: %+v leads to %q", format, h, line)
			}
		}
	}
}

func TestAResultThatLacksWhatWasAskedForSaysSo(t *testing.T) {
	for warning, args := range map[string]shared.ScrapeArgs{
		shared.WarnOffsetPastEnd: {Offset: 15}, shared.WarnFocusUnmatched: {Focus: "quince", MaxChars: 5},
	} {
		if out, err := read(t, "text/plain", "pears and plums", args); err != nil || !slices.Equal(out.Warnings, []string{warning}) {
			t.Errorf("got %#v, %v; want %s", out, err, warning)
		}
	}
}

func TestLinksCanBeLeftOutOrListed(t *testing.T) {
	const page = `<nav><a href="/">Home</a><ul hidden><li><a href="/shop">Shop</a></ul></nav>` +
		`<main><p>See <a href="/a"><b>this</b></a>, <a href="/a">again</a> and <img alt="a pear" src="p.png">.</main>`
	const content = "See **this**, again and a pear ."
	if doc := scrape(t, "a", "text/html", page, shared.ScrapeArgs{Links: "none"}); doc.Content != content || doc.Links != nil {
		t.Errorf("none gave %q, %v", doc.Content, doc.Links)
	}
	want := []shared.Link{
		{Text: "Home", URL: "https://example.com/"}, {Text: "this", URL: "https://example.com/a"},
		{Text: "Shop", URL: "https://example.com/shop"},
	}
	if doc := scrape(t, "a", "text/html", page, shared.ScrapeArgs{Links: "list"}); doc.Content != content || !slices.Equal(doc.Links, want) {
		t.Errorf("list gave %q, %v", doc.Content, doc.Links)
	}
	doc := scrape(t, "a", "text/html", numbered(2001, `<a href="/%d">link</a> `), shared.ScrapeArgs{Links: "list"})
	if len(doc.Links) != 2000 || !slices.Contains(doc.Warnings, shared.WarnLinksCut) {
		t.Errorf("got %d links with %v", len(doc.Links), doc.Warnings)
	}
}

func TestALinkThatIsTooLongIsWarnedOf(t *testing.T) {
	long := strings.Repeat("a", 9000)
	for _, links := range []string{"inline", "list"} {
		for href, want := range map[string]bool{"/" + long: true, "data:," + long: false} {
			doc := scrape(t, "a", "text/html", `<a href="`+href+`">one</a> <a href="/two">two</a>`, shared.ScrapeArgs{Links: links})
			if slices.Contains(doc.Warnings, shared.WarnLinksCut) != want || !strings.Contains(fmt.Sprint(doc.Content, doc.Links), "/two") {
				t.Errorf("%s with %.6s gave %q, %v, %v", links, href, doc.Content, doc.Links, doc.Warnings)
			}
		}
	}
}

func scrape(t testing.TB, name, contentType, body string, args shared.ScrapeArgs) *shared.Page {
	t.Helper()
	page, err := readFile(t, name, contentType, body, args)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}
