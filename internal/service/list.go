package service

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A ListRequest asks for one page of memories.
type ListRequest struct {
	Limit, Offset int
	// Cursor is the Next of the page before. Unlike an offset, it holds while others write.
	Cursor string
	// Containing takes the memories whose text has it, in any letter case.
	Containing string
	Filter
}

// A ListResult is one page, newest first, and the number of memories on all pages.
type ListResult struct {
	Memories []*memory.Memory
	// Conflicts are the open ones of each memory that has any.
	Conflicts map[int64][]corpus.Conflict
	Total     int
	Next      string // "" on the last page
	// Note says why nothing was found, where the request is the likely cause.
	Note string
}

// List returns the memories that pass the filter.
func (s *Service) List(ctx context.Context, caller memory.Caller, storeName string, request ListRequest) (ListResult, error) {
	return read(ctx, s, caller, storeName, request.check, func(st *openStore, snapshot *corpus.Snapshot) (result ListResult, _ error) {
		accept, err := request.resolve(snapshot, caller)
		if err != nil {
			return result, err
		}
		var rest []*memory.Memory
		part := strings.ToLower(request.Containing)
		after, _ := parseCursor(request.Cursor) // checked
		for m := range snapshot.All() {
			if !accept(m) || part != "" && !strings.Contains(strings.ToLower(m.Content), part) {
				continue
			}
			if result.Total++; after == nil || memory.NewestFirst(after, m) < 0 {
				rest = append(rest, m)
			}
		}
		if result.Total == 0 {
			result.Note = request.projectNote(st, snapshot, caller)
		}
		slices.Reverse(rest) // nearly in order by now
		slices.SortFunc(rest, memory.NewestFirst)
		result.Memories = pageOf(rest, request)
		if len(rest)-request.Limit > request.Offset {
			result.Next = cursorAfter(result.Memories[len(result.Memories)-1])
		}
		result.Conflicts = conflictsByID(snapshot, caller, result.Memories)
		return result, nil
	})
}

func (r ListRequest) check(st *openStore) error {
	if r.Offset < 0 {
		return memory.Invalid("offset", "must not be negative")
	}
	if _, err := parseCursor(r.Cursor); err != nil {
		return err
	}
	if err := checkLimit(r.Limit); err != nil {
		return err
	}
	return r.Filter.check(st)
}

func pageOf[T any](all []T, request ListRequest) []T {
	rest := all[min(request.Offset, len(all)):]
	return rest[:min(request.Limit, len(rest))]
}

func cursorAfter(m *memory.Memory) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %d", m.CreatedAt.UnixMicro(), m.ID))
}

// parseCursor returns a stand-in for the last memory of the page before, or nil for the first page.
func parseCursor(cursor string) (*memory.Memory, error) {
	if cursor == "" {
		return nil, nil
	}
	var micros, id int64
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil {
		_, err = fmt.Sscanf(string(text), "%d %d", &micros, &id)
	}
	if err != nil {
		return nil, memory.Invalid("cursor", "is not one that a list returned")
	}
	return &memory.Memory{ID: id, CreatedAt: time.UnixMicro(micros)}, nil
}
