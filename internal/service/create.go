package service

import (
	"cmp"
	"context"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
)

// A CreateRequest stores one memory as it is. Its Facts are left empty.
type CreateRequest struct {
	Content string
	AbsorbRequest
}

// Created is a new memory, and what storing it did.
type Created struct {
	Linked
	Outcome absorb.Outcome
}

// Create asks no judge, and skips a duplicate only by the request's own Similarity. It does retire the targets that
// its metadata names. An issue or a todo gets its typed tag.
func (s *Service) Create(ctx context.Context, caller memory.Caller, storeName string, request CreateRequest) (Created, error) {
	st, err := s.open(caller, storeName, memory.RoleWrite)
	if err == nil {
		err = memory.CheckContent("content", request.Content)
	}
	if err != nil {
		return Created{}, err
	}
	request.Facts, request.Explicit, request.DryRun = []string{request.Content}, true, false
	result, err := s.Absorb(ctx, caller, storeName, request.AbsorbRequest)
	if err != nil {
		return Created{}, err
	}
	snapshot, err := s.ownSnapshot(ctx, st)
	if err != nil {
		return Created{}, err
	}
	m, err := find(snapshot, caller, result.Outcomes[0].MemoryID)
	if err != nil {
		return Created{}, err
	}
	return Created{Linked: linked(snapshot, caller, m), Outcome: result.Outcomes[0]}, nil
}

// withTypedTag holds an explicit memory's tags to its type and project.
func withTypedTag(call absorb.Call, project string) (absorb.Call, error) {
	typ := call.Labels.Metadata.Type()
	tags, err := memory.WithTypedTag(call.Labels.Tags, typ, project)
	err = cmp.Or(memory.CheckTypedTags(call.Labels.Tags, typ, project), err)
	call.Labels.Tags = tags
	return call, err
}
