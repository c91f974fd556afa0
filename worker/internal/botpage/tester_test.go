package botpage

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestTesterNamesMistakesWithTheirLines(t *testing.T) {
	for file, want := range map[string]string{
		" \n":                                                      "The file is empty",
		"\n<!doctype html><html>":                                  "Line 2: This is HTML",
		"Disallow: /a\nUser-agent: *":                              "Line 1: This rule comes before any User-agent",
		"User-agent: *\nDisalow: /a":                               `Line 2: "Disalow" is misspelt`,
		"User-agent: *\nDeny: /a":                                  `Line 2: "Deny" is no directive`,
		"User-agent: *\nplease keep out":                           "Line 2: This line is ignored",
		"User-agent: *\nDisallow: members/":                        `Line 2: "members/" does not begin with a slash`,
		"User-agent: TreadLightlyAI\nAllow:/":                      "Line 1: TreadLightlyAI is not the whole name, so this group does not apply. Write TreadLightlyAI-WebFetch",
		"User-agent: *\n" + strings.Repeat("Disallow: /a\n", 2001): "Line 2002: Only the first 2000 rules",
		"User-agent: *\nDisallow: /admin\nUser-agent: Valet\nDisallow: /shed": `Line 3: The group Valet replaces the * group, so "Disallow: /admin" on line 2`,
	} {
		post(defaults(), file, "/").want(t, http.StatusOK, "#verdicts li", want)
	}
	const sound = "\ufeff# ours\nUser-agent: *\nDisallow: /admin\nCrawl-delay: 2\n\nUser-agent: Valet\nDisallow: /\nSitemap: https://a.example/s.xml"
	if got := post(defaults(), sound, "/").says("#verdicts li"); got != "" {
		t.Errorf("a sound file has the mistakes %q", got)
	}
}

func TestTesterTakesAPathHoweverItIsTyped(t *testing.T) {
	for typed, path := range map[string]string{
		"wp-admin/options.php": "/wp-admin/options.php", "options.php?a=1": "/options.php?a=1", ".well-known/x": "/.well-known/x",
		"members": "/members", "a.example/x": "/x", "localhost:8080/x": "/x", "https://a.example": "/", " /x ": "/x",
	} {
		if got := post(defaults(), "User-agent: *", typed).says("#verdicts h3 code"); got != path {
			t.Errorf("%q was tested as %q", typed, got)
		}
	}
}

func TestAFetchersOwnVerdictComesFirstOnItsPage(t *testing.T) {
	answer := ask(defaults(), http.MethodPost, "/fetcher", url.Values{"url": {"/"}}.Encode())
	if got := answer.texts("#verdicts dt")[0]; got != "TreadLightlyAI-WebFetch" {
		t.Errorf("%s comes first", got)
	}
}
