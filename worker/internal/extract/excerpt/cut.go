// Package excerpt chooses the part of a text that fits a caller's budget.
// Callers count characters (code points); inside, positions are bytes.
//
// Cut takes a piece from an offset (breaks.go says where it ends), or answers a question:
//
//	split.go   divides the text into passages, each under its headings and its term
//	tokens.go  finds words and identifiers, and query.go matches them to the question's
//	rank.go    scores each passage, and name.go the heading or term above it
//	focus.go   takes the best passages that fit, and excerpt.go writes them in page order
//	outside.go searches what the choice of main content left out
//
// outline.go lists the headings of a text that was cut.
package excerpt

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/askvalet/valet/shared"
)

// Heading is a heading of the text, or the term of a definition. Offset is in bytes.
type Heading struct {
	Level  int
	Text   string
	Offset int
}

// Text is a whole document, with what is known of its structure.
type Text struct {
	Content string
	// Headings and Terms are in page order. A term's level is the depth of its list, from 1.
	Headings, Terms []Heading
	// TableHeader is the header of a document that is one table, as it stands in Content.
	TableHeader string
	// Language is a language tag, or empty.
	Language string
	// Whole, if set, returns the document with what the choice of main content left out.
	Whole func() Text
}

// Budget is what the caller has room for. Offset and Focus exclude each other.
type Budget struct {
	MaxChars, Offset int
	Focus            string
}

// Piece is the chosen part.
type Piece struct {
	Content    string
	TotalChars int
	Truncated  bool
	NextOffset int
	Outline    []shared.Heading
	// FocusUnmatched says that nothing bears on the question, so Content is the first piece.
	FocusUnmatched bool
}

// Cut returns the piece of text that budget asks for. Without a focus, successive pieces join to the whole,
// apart from a repeated table header. It takes linear time. Its error is that of ctx, which stops the search
// of a long text.
func Cut(ctx context.Context, text Text, budget Budget) (Piece, error) {
	piece := Piece{Content: text.Content, TotalChars: utf8.RuneCountInString(text.Content)}
	fits := budget.Offset == 0 && piece.TotalChars <= budget.MaxChars
	if budget.Focus != "" && (!fits || text.Whole != nil) {
		var err error
		if piece.Content, err = focus(ctx, text, budget, fits); err != nil {
			return Piece{}, err
		}
		piece.FocusUnmatched = !fits && piece.Content == ""
	}
	if fits {
		return piece, nil
	}
	piece.Outline = outline(text, budget.MaxChars)
	if budget.Focus != "" && !piece.FocusUnmatched {
		piece.Truncated = true
		return piece, nil
	}
	content := text.Content
	start := len(Head(content, budget.Offset))
	header := text.repeatedHeader(start, budget.MaxChars)
	room := budget.MaxChars - utf8.RuneCountInString(header)
	end := breakAfter(content, text.Headings, start, room, fence("").after(content[:start]))
	piece.Content = header + content[start:end]
	if piece.Truncated = end < len(content); piece.Truncated {
		piece.NextOffset = budget.Offset + utf8.RuneCountInString(content[start:end])
	}
	return piece, nil
}

// repeatedHeader returns the table header that a piece from start begins with. A header that would
// take over three quarters of the budget is not repeated, since the rows would hardly advance.
func (t Text) repeatedHeader(start, maxChars int) string {
	if start == len(t.Content) || utf8.RuneCountInString(t.TableHeader) > maxChars*3/4 {
		return ""
	}
	if !strings.Contains(t.Content[:start], t.TableHeader) {
		return ""
	}
	return t.TableHeader
}

// Head returns the first n characters of s.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}
