package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// deleteMemory retires a memory until it is restored. What it had superseded stays superseded.
func deleteMemory(ctx context.Context, c host.Call, request api.DeleteRequest) (api.Change, error) {
	return change{
		operation: "delete", key: request.Key, request: request,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			m, err := findWritable(c, withActivity(c, snapshot), request.ID)
			if err != nil || m.State() == memory.Deleted {
				return memory.Records{}, changeReceipt{ID: request.ID, Unchanged: true}, err
			}
			if err := checkUnprotected(snapshot, m); err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			reason, redacted := secrets.Redact(request.Reason)
			deletion := memory.Retirement{State: memory.Deleted, At: now, By: c.Caller.Name(), Reason: reason}
			return memory.Records{States: []memory.StateChange{{ID: m.ID, Retirements: m.With(deletion)}}}, changeReceipt{ID: m.ID, Redacted: redacted}, nil
		},
	}.commit(ctx, c)
}

// restore undoes a memory's deletion, or if it is not deleted its supersession.
// The successor stays live beside it, and the two are never raised as a conflict. A document's root brings its fragments back with it.
func restore(ctx context.Context, c host.Call, request api.RestoreRequest) (api.Change, error) {
	return change{
		operation: "restore", key: request.Key, request: request,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			m, err := findWritable(c, withActivity(c, snapshot), request.ID)
			if err != nil || m.State() == memory.Active {
				return memory.Records{}, changeReceipt{ID: request.ID, Unchanged: true}, err
			}
			if m.IsRoot() {
				return restoreDocument(c, snapshot, m, now)
			}
			if err := checkUnprotected(snapshot, m); err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			records, result := restoration(snapshot, m, m.State(), now, c.Caller.Name()), changeReceipt{ID: m.ID}
			records.States = append(records.States, displacedVersions(c, snapshot, m, now)...)
			if !m.ExpiresAt.IsZero() && !m.IsActivity() && (m.Expired() || m.ExpiresAt.Before(now)) { // it would only expire again
				records.Add(m.Prolong(time.Time{}, now, c.Caller.Name()))
				result.Warnings = []string{memory.LifetimeChange{From: m.ExpiresAt}.String()}
			}
			if latest := snapshot.Latest(m); m.State() == memory.Superseded && !m.IsTurn() && latest.State() == memory.Active && c.Caller.MayRead(latest) {
				result.Warnings = append(result.Warnings, fmt.Sprintf("memory %d, which replaced it, is live too, and the two may contradict each other", latest.ID))
			}
			return records, result, nil
		},
	}.commit(ctx, c)
}

// restoration undoes the retirement of that kind.
func restoration(snapshot *corpus.Snapshot, m *memory.Memory, state memory.State, now time.Time, by string) memory.Records {
	records := memory.Records{States: []memory.StateChange{{ID: m.ID, Retirements: m.Undone(state, now, by)}}}
	if state != memory.Superseded {
		return records
	}
	for _, link := range snapshot.Between(m.ID, m.Successor()) {
		if link.Type == memory.LinkSupersedes && link.To == m.ID {
			link.RemovedAt = now
			records.Links = append(records.Links, link)
		}
	}
	return records
}
