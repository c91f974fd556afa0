// Package advice words what a result lacks and which call would get it, for a person at the
// command line and for a model alike.
package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/askvalet/valet/shared"
)

// maxOmissions is how many omitted stretches fit in a line or two.
const maxOmissions = 4

// Reader is who the advice is for, which decides how a tool and an argument are spelt.
type Reader int

// The readers.
const (
	Person Reader = iota
	Model
)

func (r Reader) tool(name string) string {
	if r == Person {
		return "valet " + name
	}
	return name
}

// argument spells an argument. A value of "true" needs no word at the command line.
func (r Reader) argument(name, value string) string {
	if r == Person {
		return strings.TrimSuffix("--"+strings.ReplaceAll(name, "_", "-")+" "+value, " true")
	}
	return name + " " + value
}

// quote makes a site's text one value, which a person can paste into a shell.
func (r Reader) quote(text string) string {
	if r == Person {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return strconv.Quote(text)
}

// Warning explains a warning's code, and says what to try. One that it does not know stays as it is.
func (r Reader) Warning(code string, omitted []shared.Omission, metadata shared.Metadata) string {
	if code == shared.WarnPDFGarbled {
		first := metadata.GarbledPages[:strings.IndexAny(metadata.GarbledPages+",", ",-")]
		return fmt.Sprintf("%s; formulas or letters are marked as unreadable on pages %s; see one with %s and %s",
			code, metadata.GarbledPages, r.argument("format", "image"), r.argument("pages", first))
	}
	if at := slices.IndexFunc(omitted, isData); at >= 0 && code == shared.WarnNeedsJavaScript {
		return fmt.Sprintf("%s; the page embeds its data, so try %s first, and else %s",
			code, r.argument("selector", r.quote(omitted[at].Selector)), r.tool("render"))
	}
	meaning := map[string]string{
		shared.WarnNeedsJavaScript:  "try " + r.tool("render"),
		shared.WarnBotChallenge:     "the site showed a challenge instead of the page",
		shared.WarnEmpty:            "the page has no text",
		shared.WarnLittleText:       "try " + r.argument("scope", "full") + ", or " + r.tool("screenshot"),
		shared.WarnFullPageFallback: "no main content stood out, so this is the whole page",
		shared.WarnHiddenText:       "this has text that the page hides until a script runs",
		shared.WarnPartial:          "the page had not finished loading",
		shared.WarnBodyCut:          "the download passed the size limit, so the end is missing",
		shared.WarnPageCut:          "the page passed a size limit, so the end is missing",
		shared.WarnDocumentCut:      "the file passed a limit, so a part is missing",
		shared.WarnPDFCut:           "not every page was read; ask for the others, as in " + r.argument("pages", "300-"),
		shared.WarnPDFScanned:       "see a page with " + r.argument("format", "image") + " and " + r.argument("pages", "1"),
		shared.WarnLinksCut:         "some links were too many or too long, and their addresses are left out",
		shared.WarnFocusUnmatched:   "nothing matches the focus, so this is the start of the page",
		shared.WarnAnchorUnmatched:  "the content lacks what the URL's fragment names, so this is its start",
		shared.WarnOffsetPastEnd:    "the content ends before that offset",
		shared.WarnGarbledText:      "the bytes do not fit their charset, so letters beyond ASCII may be wrong",
		shared.WarnScrollLimit:      "the page goes on below what was loaded",
		shared.WarnCollapsedContent: "some parts are loaded only on a click, so their text is missing",
		shared.WarnVirtualList:      "a list draws only its visible rows, so some may be missing",
	}[code]
	if meaning == "" {
		return code
	}
	return code + "; " + meaning
}

// Omitted lists the largest stretches that the choice of main content left out, in one line, or is empty.
func (r Reader) Omitted(omitted []shared.Omission) string {
	omitted = slices.DeleteFunc(slices.Clone(omitted), isData)
	var items []string
	for _, o := range omitted[:min(len(omitted), maxOmissions)] {
		items = append(items, r.omission(o))
	}
	if more := len(omitted) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("%d more (%s)", more, r.argument("scope", "full")))
	}
	return strings.Join(items, "; ")
}

// Data lists the embedded JSON that holds facts, in one line, or is empty.
func (r Reader) Data(omitted []shared.Omission) string {
	var items []string
	for _, o := range omitted {
		if o.Data {
			items = append(items, r.omission(o))
		}
	}
	return strings.Join(items, "; ")
}

func isData(o shared.Omission) bool { return o.Data }

func (r Reader) omission(o shared.Omission) string {
	return fmt.Sprintf("%q (%d characters, %s)", o.Text, o.Chars, r.argument("selector", r.quote(o.Selector)))
}
