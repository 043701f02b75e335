package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const maxReasonChars = 500

// Changed is a memory as a write left it.
type Changed struct {
	Linked
	// Unchanged says that it was already as asked.
	Unchanged bool
	// Redacted are the kinds of secret that were taken out.
	Redacted []string
	// Warnings are about what the write did, or took, that the caller may not have meant.
	Warnings []string
}

// changed is what the receipt keeps of a Changed.
type changed struct {
	ID        int64 `json:"id"`
	Unchanged bool  `json:"unchanged,omitempty"`
	// These quote nothing, as a purge leaves them.
	Redacted []string `json:"redacted,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// A change is one write about particular memories.
type change struct {
	operation string
	key       string
	request   any
	// prepare, which may be nil, validates the request before the write is admitted.
	prepare func(*openStore) error
	// admitted, which may be nil, does the slow work.
	admitted func() error
	plan     func(st *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error)
}

// change commits c and returns the memory that it names. A replay returns that memory as it is now.
func (s *Service) change(ctx context.Context, caller memory.Caller, storeName string, c change) (Changed, error) {
	st, err := s.open(caller, storeName, memory.RoleWrite)
	if err == nil && c.prepare != nil {
		err = c.prepare(st)
	}
	if err != nil {
		return Changed{}, err
	}
	w, err := s.beginWrite(st, caller, c.key, c.operation, c.request)
	if err != nil {
		return Changed{}, err
	}
	defer w.end()
	if c.admitted != nil {
		if err := c.admitted(); err != nil {
			return Changed{}, err
		}
	}
	result, err := commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, changed, error) {
		records, result, err := c.plan(st, snapshot, memory.Timestamp(time.Now()))
		return store.Change{Records: records}, result, err
	})
	if err != nil {
		return Changed{}, err
	}
	snapshot, err := s.ownSnapshot(ctx, st)
	if err != nil {
		return Changed{}, err
	}
	m, err := find(snapshot, caller, result.ID)
	if err != nil {
		return Changed{}, err
	}
	return Changed{Linked: linked(snapshot, caller, m), Unchanged: result.Unchanged, Redacted: result.Redacted, Warnings: result.Warnings}, nil
}

// ownSnapshot returns a snapshot with the write that just ended, without a request unless it was evicted.
func (s *Service) ownSnapshot(ctx context.Context, st *openStore) (*corpus.Snapshot, error) {
	if snapshot := st.source.Cached(); snapshot != nil {
		return snapshot, nil
	}
	return s.snapshot(ctx, st)
}

// findWritable is find for a memory that is to be changed.
func findWritable(snapshot *corpus.Snapshot, caller memory.Caller, id int64) (*memory.Memory, error) {
	m, err := find(snapshot, caller, id)
	switch {
	case err != nil:
		return nil, err
	case !caller.MayWrite(m):
		return nil, fmt.Errorf("%w: memory %d belongs to %s, and this agent is not among its writers", ErrNotWriter, id, m.Owner)
	case m.State() == memory.Purged:
		return nil, fmt.Errorf("%w: memory %d was purged", ErrConflict, id)
	}
	return m, nil
}

// checkForce keeps the overruling of modules to admins.
func checkForce(caller memory.Caller, force bool) error {
	if force && caller.Role != memory.RoleAdmin {
		return fmt.Errorf("%w: force needs the role admin", ErrForbidden)
	}
	return nil
}
