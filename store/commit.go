package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

// A Receipt proves that the write with its key has landed.
type Receipt struct {
	Key         string
	Caller      string
	RequestHash string
	Response    string // JSON; any text about memories goes where purgeReceipts finds it
}

// A Change is what one write does.
type Change struct {
	memory.Records
	// Bookmarks say, by name, how far long work has come. They are no part of an export.
	Bookmarks map[string]string

	// The fields below change the head itself. Such a change needs a commit of its own.

	// NextID sets the ids below it aside.
	NextID int64
	// Model becomes the store's.
	Model string
	// Publish makes a flushed import's rows visible.
	Publish *Import
	// Undo brings a displaced generation back, and displaces the present one.
	Undo *Generation
}

// Alone reports whether the change needs a commit of its own. The state after it must then be loaded.
func (c Change) Alone() bool {
	return c.NextID != 0 || c.Model != "" || c.Publish != nil || c.Undo != nil
}

// format returns the oldest format that holds the change.
func (c Change) format() int {
	if c.Publish != nil {
		return max(c.Format(), c.Publish.format)
	}
	return c.Format()
}

// A Commit gathers writes, each planned on top of those before it, into one statement.
type Commit struct {
	head         Head // what it becomes
	records      batch
	receipts     []string
	receiptBytes int

	publishes int64 // an import's fence
	undoes    int   // 1 if it does
	base      int64 // the size of the generation that either builds on
}

// NewCommit starts the commit that follows base.
func NewCommit(base Head) *Commit {
	base.Seq++
	return &Commit{head: base, records: batch{pos: base.Size}}
}

// Head returns the store's head once the commit has landed.
func (c *Commit) Head() Head { return c.head }

// Add appends one write. If that returns an error, such as ErrTooLarge, the commit is as before.
func (c *Commit) Add(change Change, receipt Receipt) error {
	if older := c.head.OlderFormat; older != 0 && change.format() > older {
		return ErrNotMigrated
	}
	encoded, err := change.Rows()
	if err != nil {
		return err
	}
	for name, bookmark := range change.Bookmarks {
		encoded = append(encoded, memory.Row{Kind: kindBookmark, Part: name, Body: bookmark})
	}
	records := c.records.with(encoded)
	row := jsonText([]string{receipt.Key, receipt.Caller, receipt.RequestHash, receipt.Response})
	if total := records.bytes + c.receiptBytes + len(row); total > maxStatementBytes {
		return fmt.Errorf("%w: it takes %d bytes of at most %d; send it in smaller parts", ErrTooLarge, total, maxStatementBytes)
	}
	c.records, c.receipts, c.receiptBytes = records, append(c.receipts, row), c.receiptBytes+len(row)+1
	c.head = c.head.Holding(change.Records)
	c.head.Size, c.head.Mark = records.pos, receipt.mark()
	c.moveHead(change)
	return nil
}

func (c *Commit) moveHead(change Change) {
	generation := c.head.Generation
	c.head.NextID, c.head.Model = max(c.head.NextID, change.NextID), cmp.Or(change.Model, c.head.Model)
	if im := change.Publish; im != nil {
		c.publishes = im.fence
		c.head, c.base = im.publishedOn(c.head)
	}
	if g := change.Undo; g != nil {
		c.undoes, c.base = 1, g.size
		c.head.Generation, c.head.Size, c.head.Model = g.Number, g.size, g.model
	}
	if c.head.Generation != generation {
		c.head.Since = c.head.Seq
	}
}

const insertCommit = `INSERT INTO memweir_inbox (store, seq, next_id, generation, size, model, records, receipts, publishes, base, undoes)
	VALUES ((SELECT ?1` + ifTrigger + `'memweir_commit'),
		CAST(?2 AS INTEGER), CAST(?3 AS INTEGER), CAST(?4 AS INTEGER), CAST(?5 AS INTEGER), ?6, ?7, ?8,
		CAST(?9 AS INTEGER), CAST(?10 AS INTEGER), CAST(?11 AS INTEGER))`

// Commit sends c once. It lands whole, and only if the head is still c's base.
func (s *Store) Commit(ctx context.Context, c *Commit) error {
	h := c.head
	_, err := s.write(ctx, insertCommit, h.Store, h.Seq, h.NextID, h.Generation, h.Size, h.Model,
		jsonArray(c.records.groups), jsonArray(c.receipts), c.publishes, c.base, c.undoes)
	return err
}
