package cli

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// splitter finds the calls in lines of input: one a line, spread over several, in a JSON array or in a fenced block.
// Whatever is none of these is passed on a line at a time, so that a broken line is answered and costs no other.
type splitter struct {
	// pending holds the lines of a call that has begun.
	pending []line
	bytes   int
	inArray bool
}

// add returns the calls that a line completes.
func (s *splitter) add(l line) (calls []line) {
	if bytes.HasPrefix(l.text, []byte("```")) {
		return s.flush()
	}
	if len(s.pending) == 0 {
		if l.text = s.trimPunctuation(l.text); len(l.text) == 0 {
			return nil
		}
	}
	s.pending, s.bytes = append(s.pending, l), s.bytes+len(l.text)
	// A call can end only on a line with a closing brace, so the others need no second look.
	if len(s.pending) > 1 && !bytes.Contains(l.text, []byte("}")) && s.bytes < maxLineBytes {
		return nil
	}
	for len(s.pending) > 0 {
		var text []byte
		for _, part := range s.pending {
			text = append(append(text, part.text...), '\n')
		}
		first := s.pending[0]
		decoder := jsontext.NewDecoder(
			bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
		)
		value, err := decoder.ReadValue()
		switch {
		case text[0] == '{' && errors.Is(err, io.ErrUnexpectedEOF) && s.bytes < maxLineBytes:
			return calls
		case text[0] != '{' || err != nil:
			return append(calls, s.flush()...)
		}
		rest := s.trimPunctuation(text[len(value):])
		if len(rest) > 0 && rest[0] != '{' {
			return append(calls, s.flush()...)
		}
		calls, s.pending, s.bytes = append(calls, line{first.number, value.Clone()}), nil, len(rest)
		if len(rest) > 0 {
			s.pending = []line{{l.number, rest}}
		}
	}
	return calls
}

// trimPunctuation drops what stands between the calls of an array.
func (s *splitter) trimPunctuation(text []byte) []byte {
	text = bytes.TrimSpace(text)
	if inner, found := bytes.CutPrefix(text, []byte("[")); found && !s.inArray {
		if inner = bytes.TrimSpace(inner); len(inner) == 0 || inner[0] == '{' || string(inner) == "]" {
			text, s.inArray = inner, true
		}
	}
	text = bytes.TrimLeft(text, ", \t\n")
	if after, found := bytes.CutPrefix(text, []byte("]")); found && s.inArray {
		text, s.inArray = bytes.TrimSpace(after), false
	}
	return text
}

// flush gives up on the pending call. Its lines up to the next that could begin one are passed on as they are, and
// the rest are read again.
func (s *splitter) flush() (calls []line) {
	for len(s.pending) > 0 {
		broken, rest := s.pending[0], s.pending[1:]
		for ; len(rest) > 0 && !bytes.HasPrefix(rest[0].text, []byte("{")); rest = rest[1:] {
			broken.text = append(append(broken.text, '\n'), rest[0].text...)
		}
		calls, s.pending, s.bytes = append(calls, broken), nil, 0
		for _, l := range rest {
			calls = append(calls, s.add(l)...)
		}
	}
	return calls
}
