package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxLineBytes is well past the largest call, so that one which is merely too large gets the worker's answer.
	maxLineBytes = 16 << 20
	// lastAnswers is how long requests may still be answered once the input has ended.
	lastAnswers = 2 * time.Second
)

// Stdio is the protocol's transport of one message a line. The SDK's own ends the server at the
// first broken line, and answers requests that the client has cancelled.
type Stdio struct {
	In  io.Reader
	Out io.Writer
}

// Connect implements mcp.Transport.
func (s Stdio) Connect(context.Context) (mcp.Connection, error) {
	c := &connection{incoming: make(chan jsonrpc.Message), replies: newReplies(s.Out)}
	c.alive, c.end = context.WithCancelCause(context.Background())
	// A read cannot be interrupted, so it happens beside Read, which can.
	go func() {
		err := c.readLines(bufio.NewReader(s.In))
		c.replies.awaitAll(lastAnswers)
		c.end(err)
	}()
	return c, nil
}

// connection implements mcp.Connection.
type connection struct {
	incoming chan jsonrpc.Message
	replies  *replies
	// alive ends, with the cause, when nothing more will be read.
	alive context.Context
	end   context.CancelCauseFunc
}

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.end(io.EOF)
	return nil
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case msg := <-c.incoming:
		return msg, nil
	case <-c.alive.Done():
		return nil, context.Cause(c.alive)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) Write(_ context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	if response, ok := msg.(*jsonrpc.Response); ok {
		return c.replies.settle(response.ID, data)
	}
	return c.replies.send(data)
}

func (c *connection) readLines(in *bufio.Reader) error {
	for c.alive.Err() == nil {
		line, readErr := readLine(in)
		if err := c.accept(bytes.Trim(line, "\uFEFF \t\r\n")); err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
	return nil
}

// readLine keeps little more than maxLineBytes of a line.
func readLine(in *bufio.Reader) (line []byte, _ error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// accept passes on the messages of one line, and answers what is wrong with it. Its error is that of the output.
func (c *connection) accept(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	if len(line) > maxLineBytes {
		problem := fmt.Sprintf("the line is longer than %d MiB", maxLineBytes>>20)
		return c.replies.send(failure(nil, jsonrpc.CodeParseError, problem))
	}
	if err := json.Unmarshal(line, new(jsontext.Value), tolerant()); err != nil {
		return c.replies.send(failure(nil, jsonrpc.CodeParseError, fmt.Sprintf("the line is not JSON: %.200v", err)))
	}
	var values []jsontext.Value
	batch := json.Unmarshal(line, &values, tolerant()) == nil && len(values) > 0
	if !batch {
		values = []jsontext.Value{line}
	}
	reply := c.replies.begin(batch)
	for _, value := range values {
		msg, err := jsonrpc.DecodeMessage(value)
		if err == nil {
			err = c.replies.note(reply, msg)
		}
		if err != nil {
			c.replies.add(reply, failure(value, jsonrpc.CodeInvalidRequest, fmt.Sprintf("%.200v", err)))
			continue
		}
		select {
		case c.incoming <- msg:
		case <-c.alive.Done():
		}
	}
	return c.replies.finish(reply)
}

// tolerant leaves it to the worker to refuse a repeated argument, or to mend half an emoji.
func tolerant() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// failure is the error response to a request that the server never saw. Its id is null unless it can be read.
func failure(request []byte, code int64, message string) []byte {
	var response struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Error   jsonrpc.Error  `json:"error"`
	}
	var sent struct {
		ID jsontext.Value `json:"id"`
	}
	if json.Unmarshal(request, &sent) == nil && (sent.ID.Kind() == '"' || sent.ID.Kind() == '0') {
		response.ID = sent.ID
	}
	response.Version, response.Error = "2.0", jsonrpc.Error{Code: code, Message: message}
	data, _ := json.Marshal(response, tolerant()) // every field is valid JSON
	return data
}
