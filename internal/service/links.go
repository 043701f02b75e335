package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// linkEnds returns the memory that the caller must be able to write, and the one that it must be able to read.
func linkEnds(c host.Call, snapshot *corpus.Snapshot, fromID, toID int64) (from, to *memory.Memory, err error) {
	if fromID == toID {
		return nil, nil, memory.Invalid("to", "a memory cannot link to itself")
	}
	if to, err = c.Find(snapshot, toID); err != nil {
		return nil, nil, err
	}
	from, err = findWritable(c, snapshot, fromID)
	return from, to, err
}

// addLink returns From. A supersedes link retires To, through the gates.
func addLink(ctx context.Context, c host.Call, request api.LinkRequest) (api.Change, error) {
	kind := cmp.Or(request.Type, memory.LinkReferences)
	return change{
		operation: "link", key: request.Key, request: request,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			from, to, err := linkEnds(c, snapshot, request.From, request.To)
			if err == nil {
				err = checkLinkable(snapshot, from, kind, to)
			}
			exists := slices.ContainsFunc(snapshot.Between(request.From, request.To), func(l memory.Link) bool {
				return l.Type == kind && !l.Removed() && (l.From == request.From || kind == memory.LinkContradicts)
			})
			switch {
			case err != nil || exists:
				return memory.Records{}, changeReceipt{ID: request.From, Unchanged: true}, err
			case kind == memory.LinkSupersedes && (from.State() != memory.Active || to.State() != memory.Active):
				return memory.Records{}, changeReceipt{}, fmt.Errorf("%w: only an active memory can supersede, or be superseded", api.ErrConflict)
			case kind == memory.LinkSupersedes:
				records, err := prefer(snapshot, callOn(c, snapshot, absorb.Call{}), from, to)
				return records, changeReceipt{ID: from.ID}, err
			}
			return memory.Records{Links: []memory.Link{{From: from.ID, To: to.ID, Type: kind, CreatedAt: now}}}, changeReceipt{ID: from.ID}, nil
		},
	}.commit(ctx, c)
}

// removeLink returns From. Only a restore undoes a supersession.
func removeLink(ctx context.Context, c host.Call, request api.UnlinkRequest) (api.Change, error) {
	return change{
		operation: "unlink", key: request.Key, request: request,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (records memory.Records, receipt changeReceipt, err error) {
			if _, _, err = linkEnds(c, snapshot, request.From, request.To); err == nil && request.Type == memory.LinkSupersedes {
				err = memory.Invalid("type", "to undo a supersession, restore memory %d", request.To)
			}
			for _, link := range snapshot.Between(request.From, request.To) {
				if link.From == request.From && !link.Removed() && link.Type != memory.LinkSupersedes && link.Type == cmp.Or(request.Type, link.Type) {
					if err == nil {
						err = checkUnlinkable(snapshot, link)
					}
					link.RemovedAt = now
					records.Links, receipt.Unlinked = append(records.Links, link), append(receipt.Unlinked, link.Type)
				}
			}
			receipt.ID, receipt.Unchanged = request.From, len(records.Links) == 0
			return records, receipt, err
		},
	}.commit(ctx, c)
}

// listLinks returns a memory's links to those that the caller may read.
func listLinks(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.MemoryRequest) (api.Relations, error) {
	if _, err := c.Find(snapshot, r.ID); err != nil {
		return api.Relations{}, err
	}
	var vector []int16
	if embedding := snapshot.Embedding(r.ID); embedding != nil {
		vector = embedding[0]
	}
	return api.Relations{Links: api.Each(readableLinks(c, snapshot, r.ID), func(link memory.Link) api.Relation {
		other := link.Other(r.ID)
		return api.Relation{Link: link, Other: show(c, snapshot.Get(other)), Cosine: snapshot.Cosine(vector, other)}
	})}, nil
}
