package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLineBytes is how much of a line is kept. It is well past the largest call,
// so that the answer to a call that is merely too large can still name its id.
const maxLineBytes = 2 << 20

type line struct {
	number int
	text   []byte
}

// eachCall calls handle with each call of the input, and the number of the line on which it begins.
func eachCall(ctx context.Context, in io.Reader, handle func(number int, text []byte)) error {
	lines, failed := make(chan line), make(chan error, 1)
	// A read cannot be interrupted, so it happens beside the loop that can.
	go func() { failed <- readLines(ctx, in, lines) }()
	for {
		select {
		case l := <-lines:
			handle(l.number, l.text)
		case err := <-failed:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func readLines(ctx context.Context, in io.Reader, lines chan<- line) error {
	reader := bufio.NewReaderSize(
		&lineFeeds{Reader: transform.NewReader(in, unicode.BOMOverride(transform.Nop))}, maxLineBytes,
	)
	var calls splitter
	for number := 1; ; number++ {
		text, err := reader.ReadSlice('\n')
		// Files that were joined have a byte-order mark at each joint, and DOS ends one with Ctrl-Z.
		text = bytes.Clone(bytes.TrimSpace(bytes.Trim(bytes.TrimSpace(text), "\uFEFF\x1a")))
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		complete := calls.add(line{number, text})
		if err != nil {
			complete = append(complete, calls.flush()...)
		}
		for _, call := range complete {
			select {
			case lines <- call:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading line %d: %w", number, err)
		}
	}
}

// lineFeeds makes each line end one LF, be it CRLF or a lone CR.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (r *lineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		} else if c == '\n' && r.afterCR {
			p[i] = ' '
		}
		r.afterCR = c == '\r'
	}
	return n, err
}
