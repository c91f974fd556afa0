// Package convert turns text that is written for programs into text for reading: Jupyter notebooks, feeds and CSV.
package convert

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// maxObjects bounds the cells and outputs of a notebook, and the elements of a feed, since each is held in memory.
const maxObjects = 300_000

// notebook is the format's version 4: https://nbformat.readthedocs.io.
type notebook struct {
	Version  int `json:"nbformat"`
	Metadata struct {
		Kernel   struct{ Language string } `json:"kernelspec"`
		Language struct{ Name string }     `json:"language_info"`
	}
	Cells []struct {
		Kind    string `json:"cell_type"`
		Source  lines
		Outputs []cellOutput
	}
}

type cellOutput struct {
	Text      lines
	Error     string `json:"ename"`
	Reason    string `json:"evalue"`
	Traceback []string
	Data      struct {
		Markdown lines    `json:"text/markdown"`
		LaTeX    lines    `json:"text/latex"`
		Plain    lines    `json:"text/plain"`
		HTML     lines    `json:"text/html"`
		PNG      presence `json:"image/png"`
		JPEG     presence `json:"image/jpeg"`
		SVG      presence `json:"image/svg+xml"`
	}
}

// lines is text that is stored as one string or as a list of them.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

// presence records that a value is there, without keeping it.
type presence bool

func (p *presence) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

var (
	embeddedData = regexp.MustCompile(`data:[\w/+.-]+;base64,[A-Za-z0-9+/=]{40,}`)
	colourCode   = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
	languageName = regexp.MustCompile(`^[\w+#-]{1,30}`)
)

// Notebook returns a notebook's cells as Markdown. It reports false for any other text.
func Notebook(text string) (markdown string, found bool) {
	var book notebook
	if !strings.Contains(text, `"nbformat"`) || strings.Count(text, "{") > maxObjects {
		return "", false
	}
	if json.Unmarshal([]byte(text), &book) != nil || book.Version != 4 {
		return "", false
	}
	language := languageName.FindString(cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language))
	var blocks []string
	for _, cell := range book.Cells {
		switch cell.Kind {
		case "markdown":
			blocks = append(blocks, strings.TrimSpace(string(cell.Source)))
		case "code":
			blocks = append(blocks, fenced(language, cell.Source))
		default:
			blocks = append(blocks, fenced("", cell.Source))
		}
		for _, output := range cell.Outputs {
			blocks = append(blocks, output.markdown())
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return embeddedData.ReplaceAllString(strings.Join(blocks, "\n\n"), "embedded-data"), true
}

func (o cellOutput) markdown() string {
	data := o.Data
	if data.PNG || data.JPEG || data.SVG {
		return fenced("output", "(an image) "+data.Plain)
	}
	failure := lines("")
	if o.Error != "" {
		failure = lines(cmp.Or(strings.Join(o.Traceback, "\n"), o.Error+": "+o.Reason))
	}
	// An object that is shown as HTML gives only its class's name as plain text.
	if strings.HasPrefix(string(data.Plain), "<") && data.HTML != "" {
		data.Plain = ""
	}
	return fenced("output", cmp.Or(o.Text, failure, data.Markdown, data.LaTeX, data.Plain, data.HTML))
}

// fenced returns a block of code whose fence is longer than any run of backticks in it.
func fenced(language string, code lines) string {
	text := strings.TrimRight(colourCode.ReplaceAllString(string(code), ""), " \r\n")
	if text == "" {
		return ""
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + "\n" + fence
}
