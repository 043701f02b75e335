package service

import (
	"context"
	"fmt"
	"slices"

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
	Memory *memory.Memory
	Links  []memory.Link
}

// Get returns one memory, in whatever state.
func (s *Service) Get(ctx context.Context, caller memory.Caller, storeName string, id int64) (Linked, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (Linked, error) {
		m, err := find(snapshot, caller, id)
		if err != nil {
			return Linked{}, err
		}
		return Linked{Memory: m, Links: readableLinks(snapshot, caller, id)}, nil
	})
}

func readableLinks(snapshot *corpus.Snapshot, caller memory.Caller, id int64) []memory.Link {
	return slices.DeleteFunc(snapshot.Links(id), func(l memory.Link) bool { return !readable(snapshot, caller, l.Other(id)) })
}

// A ListRequest asks for one page of memories.
type ListRequest struct {
	Limit, Offset int
	Filter
}

// A ListResult is one page, newest first, and the number of memories on all pages.
type ListResult struct {
	Memories []*memory.Memory
	Total    int
}

// List returns the memories that pass the filter.
func (s *Service) List(ctx context.Context, caller memory.Caller, storeName string, request ListRequest) (ListResult, error) {
	return read(ctx, s, caller, storeName, request.check, func(_ *openStore, snapshot *corpus.Snapshot) (ListResult, error) {
		var all []*memory.Memory
		accept := request.accept(caller)
		for m := range snapshot.All() {
			if accept(m) {
				all = append(all, m)
			}
		}
		slices.SortFunc(all, memory.NewestFirst)
		page := all[min(request.Offset, len(all)):]
		return ListResult{Memories: page[:min(request.Limit, len(page))], Total: len(all)}, nil
	})
}

func (r ListRequest) check(st *openStore) error {
	if r.Offset < 0 {
		return memory.Invalid("offset", "must not be negative")
	}
	if err := checkLimit(r.Limit); err != nil {
		return err
	}
	return r.Filter.check(st)
}
