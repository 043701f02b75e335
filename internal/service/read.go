package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// read runs an operation on a fresh snapshot, once it is authorized, valid and admitted. check may be nil.
func read[T any](ctx context.Context, s *Service, caller memory.Caller, storeName string,
	check func(*openStore) error, operation func(*openStore, *corpus.Snapshot) (T, error),
) (result T, err error) {
	st, err := s.open(caller, storeName, memory.RoleRead)
	if err == nil && check != nil {
		err = check(st)
	}
	if err == nil {
		err = s.reads.enter()
	}
	if err != nil {
		return result, err
	}
	defer s.reads.leave()
	snapshot, err := s.snapshot(ctx, st)
	if err != nil {
		return result, err
	}
	return operation(st, snapshot)
}

// find returns a memory, and makes one that the caller may not read look like none at all.
func find(snapshot *corpus.Snapshot, caller memory.Caller, id int64) (*memory.Memory, error) {
	m := snapshot.Get(id)
	if m == nil || !caller.MayRead(m) {
		return nil, fmt.Errorf("memory %d: %w", id, ErrNotFound)
	}
	return m, nil
}

func readable(snapshot *corpus.Snapshot, caller memory.Caller, id int64) bool {
	_, err := find(snapshot, caller, id)
	return err == nil
}

// A Linked is a memory with its links to others that the caller may read.
type Linked struct {
	Memory    *memory.Memory
	Links     []memory.Link
	Conflicts []corpus.Conflict // the open ones
}

// Get returns one memory, in whatever state.
func (s *Service) Get(ctx context.Context, caller memory.Caller, storeName string, id int64) (Linked, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (Linked, error) {
		m, err := find(snapshot, caller, id)
		if err != nil {
			return Linked{}, err
		}
		return linked(snapshot, caller, m), nil
	})
}

// GetLatest returns the last version of a memory that the caller may read.
func (s *Service) GetLatest(ctx context.Context, caller memory.Caller, storeName string, id int64) (Linked, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (Linked, error) {
		m, err := find(snapshot, caller, id)
		if err != nil {
			return Linked{}, err
		}
		if latest := snapshot.Latest(m); caller.MayRead(latest) {
			m = latest
		}
		return linked(snapshot, caller, m), nil
	})
}

// GetAsOf returns the version of a memory that was live at that time: itself, or the nearest in its lineage.
func (s *Service) GetAsOf(ctx context.Context, caller memory.Caller, storeName string, id int64, at time.Time) (Linked, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (Linked, error) {
		if _, err := find(snapshot, caller, id); err != nil {
			return Linked{}, err
		}
		for _, version := range lineage(snapshot, caller, id) {
			if m := snapshot.Get(version); m.LiveAt(at) {
				return linked(snapshot, caller, m), nil
			}
		}
		return Linked{}, fmt.Errorf("a version of memory %d that was live at %s: %w", id, at.UTC().Format(time.RFC3339), ErrNotFound)
	})
}

func linked(snapshot *corpus.Snapshot, caller memory.Caller, m *memory.Memory) Linked {
	return Linked{Memory: m, Links: readableLinks(snapshot, caller, m.ID), Conflicts: readableConflicts(snapshot, caller, m.ID)}
}

func readableLinks(snapshot *corpus.Snapshot, caller memory.Caller, id int64) []memory.Link {
	return slices.DeleteFunc(snapshot.Links(id), func(l memory.Link) bool { return !readable(snapshot, caller, l.Other(id)) })
}
