package store

import (
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

// A Receipt proves that the write with its key has landed.
type Receipt struct {
	Key         string
	Caller      string
	RequestHash string
	Response    string // holds no memory's text, so that a purge need not find it
}

// A Commit gathers writes, each planned on top of those before it, into one statement.
type Commit struct {
	head         Head // what it becomes
	records      batch
	receipts     []string
	receiptBytes int
}

// NewCommit starts the commit that follows base.
func NewCommit(base Head) *Commit {
	base.Seq++
	return &Commit{head: base, records: batch{pos: base.Size}}
}

// Head returns the store's head once the commit has landed.
func (c *Commit) Head() Head { return c.head }

// Add appends one write. If that returns an error, such as ErrTooLarge, the commit is as before.
func (c *Commit) Add(change memory.Records, receipt Receipt) error {
	encoded, err := encodeRecords(change)
	if err != nil {
		return err
	}
	var e encoder
	records := c.records.with(encoded)
	row := e.json([]string{receipt.Key, receipt.Caller, receipt.RequestHash, receipt.Response})
	if total := records.bytes + c.receiptBytes + len(row); total > maxStatementBytes {
		return fmt.Errorf("%w: it takes %d bytes of at most %d; send it in smaller parts", ErrTooLarge, total, maxStatementBytes)
	}
	c.records, c.receipts, c.receiptBytes = records, append(c.receipts, row), c.receiptBytes+len(row)+1
	c.head = c.head.Holding(change)
	c.head.Size = records.pos
	return nil
}

const insertCommit = `INSERT INTO memweir_inbox (store, seq, next_id, generation, size, model, records, receipts)
	VALUES (?1, CAST(?2 AS INTEGER), CAST(?3 AS INTEGER), CAST(?4 AS INTEGER), CAST(?5 AS INTEGER), ?6, ?7, ?8)`

// Commit sends c once. It lands whole, and only if the head is still c's base.
func (s *Store) Commit(ctx context.Context, c *Commit) error {
	h := c.head
	_, err := s.write(ctx, insertCommit, h.Store, h.Seq, h.NextID, h.Generation, h.Size, h.Model,
		jsonArray(c.records.groups), jsonArray(c.receipts))
	return err
}
