package service

import (
	"context"
	"io"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

// An ExportResult counts what was exported.
type ExportResult struct {
	Memories  int `json:"memories"`
	Vectors   int `json:"vectors"`
	Links     int `json:"links"`
	Decisions int `json:"decisions"`
}

// Export writes all that the store holds as of one commit. It writes nothing until it has read all of it.
func (s *Service) Export(ctx context.Context, caller memory.Caller, storeName string, to io.Writer, withVectors bool) (ExportResult, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return ExportResult{}, err
	}
	if err := s.reads.enter(); err != nil {
		return ExportResult{}, err
	}
	defer s.reads.leave()
	head, records, err := st.store.Dump(ctx, withVectors)
	if err != nil {
		return ExportResult{}, unavailable(ctx, st, err)
	}
	result := ExportResult{Memories: len(records.Memories), Vectors: len(records.Vectors), Links: len(records.Links), Decisions: len(records.Decisions)}
	return result, transfer.Export(to, head.NextID, records)
}
