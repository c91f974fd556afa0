package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/askvalet/valet/worker/internal/extract/read/webpage/layout"
)

// littleText is the size up to which a page may be a shell or a challenge rather than a page about them.
const littleText = 1200

func containsAny(s string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s, phrase) })
}

func asksForScripts(text string) bool {
	text = strings.ToLower(text)
	return containsAny(text, "javascript", "enable js") &&
		containsAny(text, "enable", "require", "need", "turn on", "disabled", "activ", "aktiv", "without")
}

// isShell is true of a page that shows only links, navigation, and notices that it is loading or needs scripts.
func isShell(page *layout.Page) bool {
	if page.Size > littleText {
		return false
	}
	own := make([]int, len(page.Blocks))
	for i := int32(0); int(i) < len(page.Nodes); i++ {
		switch n := &page.Nodes[i]; {
		case n.Tag == atom.A, n.Tag == atom.Nav, n.Tag == atom.Footer, n.Tag == atom.Header, n.Tag == atom.Button:
			i = n.End - 1
		case n.Kind == layout.Text && n.To > n.From:
			own[n.From] += len(strings.TrimSpace(n.Text))
		}
	}
	for i, size := range own {
		if size <= 1 {
			continue
		}
		text := strings.ToLower(page.BlockText(i))
		waiting := size < 40 && containsAny(text, "loading", "please wait")
		if !waiting && (size > 300 || !asksForScripts(text)) {
			return false
		}
	}
	return true
}

// needsScripts is true of a page that shows next to nothing and has scripts that would show more.
func needsScripts(page *layout.Page) bool {
	const fewWords = 300
	if page.Size > littleText {
		return false
	}
	scripted := slices.ContainsFunc(page.Notes, func(n *html.Node) bool {
		return n.DataAtom == atom.Script && !strings.Contains(layout.Attr(n, "type"), "ld+json") ||
			layout.Attr(n, "as") == "script" || layout.Attr(n, "rel") == "modulepreload"
	})
	asks := slices.ContainsFunc(page.Concealed, func(c layout.Concealed) bool {
		return c.HTML.DataAtom == atom.Noscript && c.Size < littleText && asksForScripts(textOf(c.HTML))
	})
	if isShell(page) {
		return scripted || asks || asksForScripts(page.NodeText(0))
	}
	return page.Size < fewWords && scripted && (asks || slices.ContainsFunc(page.Nodes, isEmptyMount))
}

// isEmptyMount finds the element that a script framework would fill.
func isEmptyMount(n layout.Node) bool {
	if n.Kind == layout.Text || n.To > n.From {
		return false
	}
	switch layout.Attr(n.HTML, "id") {
	case "root", "app", "__next", "__nuxt", "___gatsby", "react-root":
		return true
	}
	return n.HTML.Data == "app-root"
}

// isChallenge is true of a short page that asks the visitor to prove that it is a person, or has the marks of one that will.
func isChallenge(page *layout.Page, title, source string) bool {
	if page.Size > littleText {
		return false
	}
	title = strings.ToLower(title)
	text := title + " " + strings.ToLower(page.NodeText(0))
	asks := containsAny(text,
		"you are human", "you are a human", "you're human", "are you a robot", "are you human", "not a robot",
		"not a bot", "robot or human", "checking your browser", "verifying your browser", "human verification",
		"checking if the site connection is secure", "enable javascript and cookies to continue",
		"unusual traffic from your", "pardon our interruption", "complete the security check",
		"complete the captcha", "solve the captcha", "press & hold", "you have been blocked")
	titled := strings.HasPrefix(title, "just a moment") || strings.HasPrefix(title, "attention required") ||
		title == "client challenge"
	return asks || titled || containsAny(source,
		"_cf_chl_opt", "captcha-delivery.com", "px-captcha", "Incapsula incident",
		"AwsWafIntegration.checkForceRefresh")
}
