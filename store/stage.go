package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

const insertStaging = `INSERT INTO memweir_staging (fence, generation, records)
	VALUES ((SELECT CAST(?1 AS INTEGER)` + ifTrigger + `'memweir_stage'), CAST(?2 AS INTEGER), ?3)`

// Stage adds records to the import, and sends each batch as it fills. Unless the
// strategy is Replace, each record must be a chunk, or about a memory whose id was reserved for it.
func (im *Import) Stage(ctx context.Context, records memory.Records) error {
	if errors.Is(context.Cause(im.lost), ErrLeaseLost) {
		return ErrLeaseLost
	}
	encoded, err := records.Rows()
	if err != nil {
		return err
	}
	im.holds, im.format = im.holds.Holding(records), max(im.format, records.Format())
	for i := range encoded {
		if err := im.stageRecord(ctx, encoded[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (im *Import) stageRecord(ctx context.Context, one []memory.Row) error {
	next := im.unsent.with(one)
	if next.bytes > maxStatementBytes {
		if err := im.Flush(ctx); err != nil {
			return err
		}
		if next = im.unsent.with(one); next.bytes > maxStatementBytes {
			return fmt.Errorf("%w: the %s record of memory %d takes %d bytes", ErrTooLarge, one[0].Kind, one[0].ID, next.bytes)
		}
	}
	im.unsent = next
	return nil
}

// Flush sends what Stage has left over. It must precede the publishing commit.
func (im *Import) Flush(ctx context.Context) error {
	if len(im.unsent.groups) == 0 {
		return nil
	}
	if _, err := im.store.retryWrite(ctx, insertStaging, im.fence, im.generation, jsonArray(im.unsent.groups)); err != nil {
		return fmt.Errorf("stage the import: %w", asNotApplied(err))
	}
	im.unsent = batch{pos: im.unsent.pos}
	return nil
}

// publishedOn returns the head that shows the import's rows, and the position that they follow.
func (im *Import) publishedOn(head Head) (next Head, base int64) {
	if im.strategy == Replace {
		head.Generation, head.Size, head.Model = im.generation, 0, ""
	}
	base = head.Size
	head.Size += im.unsent.pos
	head.NextID = max(head.NextID, im.holds.NextID)
	if head.Model == "" {
		head.Model = im.holds.Model
	}
	return head, base
}
