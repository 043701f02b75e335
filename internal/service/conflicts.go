package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// listConflicts lists the open conflicts of which the caller may read both sides, and one passes the filter.
func listConflicts(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ConflictsRequest) (api.Conflicts, error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Conflicts{}, err
	}
	var all []corpus.Conflict
	for pair := range snapshot.Conflicts() {
		if c.Caller.MayRead(pair.New) && c.Caller.MayRead(pair.Old) && (accept(pair.New) || accept(pair.Old)) {
			all = append(all, pair)
		}
	}
	slices.SortFunc(all, func(a, b corpus.Conflict) int {
		return cmp.Or(b.Link.CreatedAt.Compare(a.Link.CreatedAt), memory.NewestFirst(a.New, b.New), memory.NewestFirst(a.Old, b.Old))
	})
	page := api.Each(pageOf(all, r.Offset, r.Limit), func(pair corpus.Conflict) api.Conflict {
		return api.Conflict{New: show(c, pair.New), Old: show(c, pair.Old), Reason: pair.Link.Reason, RaisedAt: pair.Link.CreatedAt}
	})
	return api.Conflicts{Conflicts: page, Total: len(all), Note: projectNote(c, snapshot, r.Project, len(all))}, nil
}

// resolve settles a conflict, or a pair that an absorb showed as near. The side that is kept supersedes
// the other through the gates, and that other is returned; with KeepBoth, the older is.
func resolve(ctx context.Context, c host.Call, request api.ResolveRequest) (api.Change, error) {
	if err := checkForce(c, request.Force); err != nil {
		return api.Change{}, err
	}
	return change{
		operation: "resolve", key: request.Key, request: request,
		plan: func(snapshot *corpus.Snapshot, _ time.Time) (memory.Records, changeReceipt, error) {
			conflict, err := findConflict(c, snapshot, request.ID, request.OtherID)
			if err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			return settlement(c, snapshot, conflict, request)
		},
	}.commit(ctx, c)
}

func findConflict(c host.Call, snapshot *corpus.Snapshot, id, otherID int64) (corpus.Conflict, error) {
	if _, err := c.Find(snapshot, id); err != nil {
		return corpus.Conflict{}, err
	}
	var found corpus.Conflict
	var others []int64
	for _, pair := range readableConflicts(c, snapshot, id) {
		if other := pair.Other(id).ID; (otherID == 0 || other == otherID) && !slices.Contains(others, other) {
			found, others = pair, append(others, other)
		}
	}
	switch {
	case len(others) > 1:
		return found, memory.Invalid("other_id", "memory %d is in conflict with %s; name the other memory too", id,
			strings.ReplaceAll(strings.Trim(fmt.Sprint(others), "[]"), " ", ", "))
	case len(others) == 1:
		return found, nil
	case otherID != 0:
		if near, open := snapshot.Near(id, otherID); open && c.Sees(snapshot, otherID) {
			return near, nil
		}
		return found, fmt.Errorf("an open conflict between memories %d and %d: %w", id, otherID, api.ErrNotFound)
	}
	return found, fmt.Errorf("an open conflict of memory %d: %w", id, api.ErrNotFound)
}

func settlement(c host.Call, snapshot *corpus.Snapshot, pair corpus.Conflict, r api.ResolveRequest) (memory.Records, changeReceipt, error) {
	winner, loser := pair.New, pair.Old
	if r.Keep == api.KeepOld || r.Keep == api.KeepBoth && !c.Caller.MayWrite(loser) {
		winner, loser = loser, winner
	}
	if err := checkUnprotected(snapshot, loser); err != nil && r.Keep != api.KeepBoth {
		return memory.Records{}, changeReceipt{}, err
	}
	if _, err := findWritable(c, snapshot, loser.ID); err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	call := callOn(c, snapshot, absorb.Call{Force: r.Force})
	var settled *api.Settlement
	if pair.Link.Reason != memory.ReasonNear {
		settled = &api.Settlement{At: call.Now, AlsoClosed: []int64{}}
	}
	if r.Keep == api.KeepBoth {
		return absorb.KeepBoth(snapshot, pair, call.Now), changeReceipt{ID: pair.Old.ID, Settlement: settled}, nil
	}
	for _, other := range readableConflicts(c, snapshot, loser.ID) {
		if id := other.Other(loser.ID).ID; settled != nil && id != winner.ID && !slices.Contains(settled.AlsoClosed, id) {
			settled.AlsoClosed = append(settled.AlsoClosed, id)
		}
	}
	records, err := prefer(snapshot, call, winner, loser)
	return records, changeReceipt{ID: loser.ID, Settlement: settled}, err
}
