package service

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func list(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ListRequest) (page api.Page, _ error) {
	after, err := parseCursor(r.Cursor)
	if err != nil {
		return page, err
	}
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return page, err
	}
	var rest []*memory.Memory
	part := strings.ToLower(r.Containing)
	for m := range snapshot.All() {
		if !accept(m) || part != "" && !strings.Contains(strings.ToLower(m.Content), part) {
			continue
		}
		if page.Total++; after == nil || memory.NewestFirst(after, m) < 0 {
			rest = append(rest, m)
		}
	}
	slices.Reverse(rest) // nearly in order by now
	slices.SortFunc(rest, memory.NewestFirst)
	shown := pageOf(rest, r.Offset, r.Limit)
	if len(rest)-r.Limit > r.Offset {
		page.NextCursor = api.NullString(cursorAfter(shown[len(shown)-1]))
	}
	page.Memories = api.Each(shown, func(m *memory.Memory) api.ListedMemory { return showListed(c, snapshot, m) })
	page.Note = projectNote(c, snapshot, r.Project, page.Total)
	return page, nil
}

func pageOf[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return rest[:min(limit, len(rest))]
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
