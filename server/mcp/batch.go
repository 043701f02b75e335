package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// batchingRevisions of MCP take JSON-RPC's batches. Later ones dropped them.
var batchingRevisions = []string{"2024-11-05", "2025-03-26"}

// A batch gathers the answers to one line of several messages. lineConn.mu guards it.
type batch struct {
	answers [][]byte
	awaited int
}

// noteRevision goes by what the client asks for, which the server grants, so that a batch may follow without waiting.
func (c *lineConn) noteRevision(message jsonrpc.Message) {
	var params struct{ ProtocolVersion string }
	if r, ok := message.(*jsonrpc.Request); ok && r.Method == "initialize" && c.revision == "" && json.Unmarshal(r.Params, &params) == nil {
		c.revision = params.ProtocolVersion
	}
}

// deliverBatch takes a JSON array. Its answers go out as one, or not at all if it holds only notifications.
func (c *lineConn) deliverBatch(line []byte) error {
	var items []json.RawMessage
	if !slices.Contains(batchingRevisions, c.revision) {
		return c.refuse(jsonrpc.CodeInvalidRequest, "a batch needs a session of protocol version 2025-03-26; send one message a line")
	}
	if json.Unmarshal(line, &items) != nil || len(items) == 0 {
		return c.refuse(jsonrpc.CodeInvalidRequest, "the batch is empty")
	}
	b := &batch{awaited: 1} // by this loop, so that quick answers do not end it early
	for _, item := range items {
		message, refusal := decode(item)
		if refusal == nil && !c.joinBatch(b, message) {
			refusal = errorLine(nil, jsonrpc.CodeInvalidRequest, "the id is that of a request in progress")
		}
		if refusal != nil {
			c.mu.Lock()
			b.answers = append(b.answers, refusal)
			c.mu.Unlock()
		} else if err := c.pass(message); err != nil {
			return err
		}
	}
	return c.answerInBatch(b, nil)
}

// joinBatch has the batch wait for the message's answer, if it gets one. It refuses an id that is in use.
func (c *lineConn) joinBatch(b *batch, message jsonrpc.Message) bool {
	r, ok := message.(*jsonrpc.Request)
	if !ok || !r.IsCall() {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending[r.ID] != nil {
		return false
	}
	c.batches[r.ID] = b
	b.awaited++
	return true
}

// leaveBatch returns the batch that waits for that id, or nil.
func (c *lineConn) leaveBatch(id jsonrpc.ID) *batch {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.batches[id]
	delete(c.batches, id)
	return b
}

// answerInBatch takes one awaited answer, which may be nil, and after the last writes them all.
func (c *lineConn) answerInBatch(b *batch, answer []byte) error {
	c.mu.Lock()
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.awaited--
	complete := b.awaited == 0 && len(b.answers) > 0
	c.mu.Unlock()
	if !complete {
		return nil
	}
	return c.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(","))))
}
