package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers is how long the calls in progress may go on after the input has ended.
const lastAnswers = time.Minute

// ServeStdio answers the messages on in, one a line, until in or ctx ends, and then returns nil.
// It writes nothing but JSON-RPC to out, and touches neither store nor model before a tool is called.
func ServeStdio(ctx context.Context, session Session, options Options, in io.Reader, out io.Writer) error {
	conn := &lineConn{
		out: out, limit: options.messageBytes(), messages: make(chan jsonrpc.Message), closed: make(chan struct{}),
		pending: map[jsonrpc.ID]chan struct{}{}, batches: map[jsonrpc.ID]*batch{},
	}
	defer conn.Close()
	go conn.pump(in)
	if err := newServer(options).Run(withSession(ctx, session), conn); err != nil && ctx.Err() == nil {
		return fmt.Errorf("serve MCP: %w", err)
	}
	return nil
}

// A lineConn is the stdio transport. Unlike the SDK's, it outlives a malformed line,
// and it answers the calls that came before the end of the input.
type lineConn struct {
	limit    int // of a message, in bytes
	messages chan jsonrpc.Message
	readErr  error // set before messages is closed
	closed   chan struct{}
	closing  sync.Once
	revision string // of the protocol; only pump uses it

	writing sync.Mutex // guards out
	out     io.Writer

	mu      sync.Mutex                   // guards the fields below
	pending map[jsonrpc.ID]chan struct{} // each is closed when its call needs no more waiting for
	batches map[jsonrpc.ID]*batch        // of the pending calls that came in one
}

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, more := <-c.messages:
		if !more {
			return nil, c.readErr
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	var inBatch *batch
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.settle(response.ID)
		inBatch = c.leaveBatch(response.ID)
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if inBatch != nil {
		return c.answerInBatch(inBatch, line)
	}
	return c.writeLine(line)
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

func (c *lineConn) pump(in io.Reader) {
	defer close(c.messages)
	for lines := bufio.NewReader(in); c.readErr == nil; {
		line, err := c.readLine(lines)
		c.readErr = err
		if failed := c.deliver(line); failed != nil {
			c.readErr = failed
			return
		}
	}
	c.awaitAnswers()
}

// readLine keeps little more of a line than a message may have.
func (c *lineConn) readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= c.limit {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (c *lineConn) deliver(line []byte) error {
	if len(line) > c.limit {
		return c.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d bytes", c.limit))
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		return c.refuse(jsonrpc.CodeParseError, "each line must be JSON")
	}
	if line[0] == '[' {
		return c.deliverBatch(line)
	}
	message, refusal := decode(line)
	if refusal != nil {
		return c.writeLine(refusal)
	}
	c.noteRevision(message)
	return c.pass(message)
}

// decode returns the message in valid JSON, or else the line that refuses it.
func decode(text []byte) (message jsonrpc.Message, refusal []byte) {
	message, err := jsonrpc.DecodeMessage(text)
	if r, ok := message.(*jsonrpc.Response); err != nil || ok && r.Result == nil && r.Error == nil {
		return nil, errorLine(idIn(text), jsonrpc.CodeInvalidRequest, `a request is an object with "jsonrpc": "2.0" and a method`)
	}
	return message, nil
}

// idIn returns the id of a malformed request if that is a string or a number, so that its sender stops waiting.
func idIn(text []byte) json.RawMessage {
	var request struct{ ID json.RawMessage }
	if json.Unmarshal(text, &request) != nil || bytes.IndexAny(request.ID, `"-0123456789`) != 0 {
		return nil
	}
	return request.ID
}

// pass hands a message to the server.
func (c *lineConn) pass(message jsonrpc.Message) error {
	c.expectAnswer(message)
	select {
	case c.messages <- message:
		return nil
	case <-c.closed:
		return io.EOF
	}
}

func (c *lineConn) refuse(code int, message string) error {
	return c.writeLine(errorLine(nil, code, message))
}

func errorLine(id json.RawMessage, code int, message string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, cmp.Or(string(id), "null"), code, message)
}

// expectAnswer holds for a subscription too: as no list ever changes, the SDK ends one at once.
func (c *lineConn) expectAnswer(message jsonrpc.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, ok := message.(*jsonrpc.Request); ok && r.IsCall() && c.pending[r.ID] == nil {
		c.pending[r.ID] = make(chan struct{})
	}
}

func (c *lineConn) settle(id jsonrpc.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answered := c.pending[id]; answered != nil {
		close(answered)
		delete(c.pending, id)
	}
}

func (c *lineConn) anyPending() chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, answered := range c.pending {
		return answered
	}
	return nil
}

func (c *lineConn) awaitAnswers() {
	deadline := time.After(lastAnswers)
	for answered := c.anyPending(); answered != nil; answered = c.anyPending() {
		select {
		case <-answered:
		case <-deadline:
			return
		case <-c.closed:
			return
		}
	}
}
