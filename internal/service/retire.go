package service

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// A DeleteRequest takes one memory out of service.
type DeleteRequest struct {
	Key    string `json:"-"`
	ID     int64  `json:"id"`
	Reason string `json:"reason,omitempty"`
}

// Delete retires a memory until it is restored. What it had superseded stays superseded.
func (s *Service) Delete(ctx context.Context, caller memory.Caller, storeName string, request DeleteRequest) (Changed, error) {
	return s.change(ctx, caller, storeName, change{
		operation: "delete", key: request.Key, request: request,
		prepare: func(*openStore) error { return memory.CheckText("reason", request.Reason, 0, maxReasonChars) },
		plan: func(_ *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
			m, err := findWritable(snapshot, caller, request.ID)
			if err != nil || m.State() == memory.Deleted {
				return memory.Records{}, changed{ID: request.ID, Unchanged: true}, err
			}
			reason, redacted := secrets.Redact(request.Reason)
			deletion := memory.Retirement{State: memory.Deleted, At: now, By: caller.Name(), Reason: reason}
			return memory.Records{States: []memory.StateChange{{ID: m.ID, Retirements: m.With(deletion)}}}, changed{ID: m.ID, Redacted: redacted}, nil
		},
	})
}

// A RestoreRequest brings one memory back.
type RestoreRequest struct {
	Key string `json:"-"`
	ID  int64  `json:"id"`
}

// Restore undoes a memory's deletion, or if it is not deleted its supersession.
// The successor stays live beside it, and the two are never raised as a conflict.
func (s *Service) Restore(ctx context.Context, caller memory.Caller, storeName string, request RestoreRequest) (Changed, error) {
	return s.change(ctx, caller, storeName, change{
		operation: "restore", key: request.Key, request: request,
		plan: func(_ *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
			m, err := findWritable(snapshot, caller, request.ID)
			if err != nil || m.State() == memory.Active {
				return memory.Records{}, changed{ID: request.ID, Unchanged: true}, err
			}
			records, result := restoration(snapshot, m, now, caller.Name()), changed{ID: m.ID}
			if !m.ExpiresAt.IsZero() && (m.Expired() || m.ExpiresAt.Before(now)) { // it would only expire again
				records.Add(m.Prolong(time.Time{}, now, caller.Name()))
				result.Warnings = []string{memory.LifetimeChange{From: m.ExpiresAt}.String()}
			}
			return records, result, nil
		},
	})
}

func restoration(snapshot *corpus.Snapshot, m *memory.Memory, now time.Time, by string) memory.Records {
	records := memory.Records{States: []memory.StateChange{{ID: m.ID, Retirements: m.Undone(m.State(), now, by)}}}
	if m.State() != memory.Superseded {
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
