package admin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/document"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// purgesPerCommit fragments, with their links and states, fit a commit.
const purgesPerCommit = 200

var errStoredMeanwhile = fmt.Errorf("%w: the document was stored or restored just now; look at it again before you purge", api.ErrConflict)

// purgeFragments does what must come before the purge of a part of a document, and returns the ids that it has purged.
// A fragment's text is also in its root's, so only a root can be purged. The document is retired first, so that it is never served in part.
func purgeFragments(ctx context.Context, c host.Call, before *corpus.Snapshot, m *memory.Memory, now time.Time) (ids []int64, _ error) {
	if root := before.RootOf(m); root == nil {
		return nil, nil
	} else if !root.Same(m) {
		return nil, fmt.Errorf("%w: the text of memory %d is also in the document %.200q; take it out of the file, purge the document's root #%d, and store the file again",
			api.ErrProtected, m.ID, m.Document, root.ID)
	}
	write := func(plan func(now *corpus.Snapshot, root *memory.Memory) (memory.Records, error)) error {
		_, err := commit.Internal(ctx, c.Queue, func(snapshot *corpus.Snapshot) (store.Change, api.None, error) {
			if snapshot.Head().Since != before.Head().Since {
				return store.Change{}, api.None{}, errReplacedMeanwhile
			}
			records, err := plan(snapshot, snapshot.Get(m.ID))
			return store.Change{Records: records}, api.None{}, err
		})
		return err
	}
	err := write(func(snapshot *corpus.Snapshot, root *memory.Memory) (records memory.Records, _ error) {
		if ids = partsOf(snapshot, root); root.State() == memory.Active {
			records = document.Retire(snapshot, document.Author{Name: c.Caller.Name(), Now: now}, root)
		}
		return records, nil
	})
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(ids, purgesPerCommit) {
		if err := c.DB.PurgeElsewhere(ctx, now, c.Caller.Name(), textsOf(before, batch)...); err != nil {
			return nil, err
		}
		err := write(func(snapshot *corpus.Snapshot, root *memory.Memory) (memory.Records, error) {
			if root.State() == memory.Active {
				return memory.Records{}, errStoredMeanwhile
			}
			return stubs(snapshot, memory.Purge{IDs: batch, At: now, By: c.Caller.Name()}), nil
		})
		if err != nil {
			return nil, err
		}
		if err := c.DB.PurgeTraces(ctx, before.Head().Generation, batch...); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// partsOf returns the ids of a root's fragments, with the stubs of a purge that was cut short.
func partsOf(snapshot *corpus.Snapshot, root *memory.Memory) (ids []int64) {
	for _, link := range snapshot.Links(root.ID) {
		if from := snapshot.Get(link.From); snapshot.Joins(link) || link.Type == memory.LinkExtends && from != nil && from.State() == memory.Purged {
			ids = append(ids, link.From)
		}
	}
	return ids
}

func textsOf(snapshot *corpus.Snapshot, ids []int64) (texts []string) {
	for _, id := range ids {
		if m := snapshot.Get(id); m != nil {
			texts = append(texts, m.Content)
		}
	}
	return texts
}
