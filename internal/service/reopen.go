package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// reopen undoes a settlement in one commit: the side that gave way is live again, and the conflict is open with its
// first reason and time. It returns that side, or with both kept one that the caller may write.
func reopen(ctx context.Context, c host.Call, r api.ReopenRequest) (api.Change, error) {
	plan := func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
		return planReopen(c, snapshot, r, now)
	}
	return change{operation: "reopen", key: r.Key, request: r, plan: plan}.commit(ctx, c)
}

func planReopen(c host.Call, snapshot *corpus.Snapshot, r api.ReopenRequest, now time.Time) (records memory.Records, receipt changeReceipt, _ error) {
	side, err := c.Find(snapshot, r.ID)
	if err != nil {
		return records, receipt, err
	}
	other, err := c.Find(snapshot, r.OtherID)
	if err != nil {
		return records, receipt, err
	}
	links, why := settledLinks(snapshot, r)
	if why == "" {
		why = changeSince(side, other, r.SettledAt)
	}
	if why != "" {
		return records, receipt, fmt.Errorf("%w: %s, so nothing was undone", api.ErrConflict, why)
	}
	if other.State() == memory.Superseded || side.State() == memory.Active && !c.Caller.MayWrite(side) {
		side = other
	}
	if _, err := findWritable(c, snapshot, side.ID); err != nil {
		return records, receipt, err
	}
	if side.State() == memory.Superseded {
		if err := checkUnprotected(snapshot, side); err != nil {
			return records, receipt, err
		}
		records = restoration(snapshot, side, memory.Superseded, now, c.Caller.Name())
	}
	records.Links = append(records.Links, links...)
	return records, changeReceipt{ID: side.ID}, nil
}

// settledLinks returns the links that the settlement closed, open again, or why it is not the pair's last.
func settledLinks(snapshot *corpus.Snapshot, r api.ReopenRequest) (links []memory.Link, why string) {
	for _, link := range snapshot.Between(r.ID, r.OtherID) {
		switch {
		case link.Type != memory.LinkContradicts:
		case !link.Removed():
			return nil, "the conflict has been opened again since"
		case link.RemovedAt.After(r.SettledAt):
			return nil, "the conflict has been settled again since"
		case link.RemovedAt.Equal(r.SettledAt):
			link.RemovedAt = time.Time{}
			links = append(links, link)
		}
	}
	if len(links) == 0 {
		return nil, fmt.Sprintf("no conflict between memories %d and %d was settled at that time", r.ID, r.OtherID)
	}
	return links, ""
}

// changeSince says how either memory's state differs from what the settlement left, or returns "".
func changeSince(a, b *memory.Memory, settledAt time.Time) string {
	for _, pair := range [][2]*memory.Memory{{a, b}, {b, a}} {
		m, other := pair[0], pair[1]
		i := slices.IndexFunc(m.Retirements, func(r memory.Retirement) bool { return r.Successor == other.ID && r.At.Equal(settledAt) })
		switch state, gaveWay := m.State(), i >= 0; {
		case state == memory.Deleted, state == memory.Purged, state == memory.Superseded && !gaveWay:
			return fmt.Sprintf("memory %d has been %s since", m.ID, state)
		case gaveWay && !m.Retirements[i].UndoneAt.IsZero():
			return fmt.Sprintf("memory %d has been restored since", m.ID)
		}
	}
	return ""
}
