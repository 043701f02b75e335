package service

import (
	"context"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// list puts the boosted memories first, and the rest newest first. It has documents' roots only if asked for that type.
func list(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ListRequest) (page api.Page, _ error) {
	cursor, err := parseCursor(r.Cursor)
	if err != nil {
		return page, err
	}
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return page, err
	}
	var rest []*memory.Memory
	contains := containing(r.Containing)
	for m := range snapshot.All() {
		if !accept(m) || !contains(m) || m.IsRoot() && r.Type != memory.TypeDocumentRoot {
			continue
		}
		if page.Total++; !cursor.covers(m) {
			rest = append(rest, m)
		}
	}
	slices.Reverse(rest) // nearly in order by now
	slices.SortFunc(rest, memory.BoostedFirst)
	shown := pageOf(rest, r.Offset, r.Limit)
	if len(rest)-r.Limit > r.Offset {
		page.NextCursor = api.NullString(cursor.after(rest[:r.Offset+r.Limit]).String())
	}
	page.Memories = api.Each(shown, func(m *memory.Memory) api.ListedMemory { return showListed(c, snapshot, m) })
	page.Note = projectNote(c, snapshot, r.Project, page.Total)
	return page, nil
}

// containing returns the test of whether a memory has the text, in any letter case.
func containing(text string) func(*memory.Memory) bool {
	part := strings.ToLower(text)
	return func(m *memory.Memory) bool { return part == "" || strings.Contains(strings.ToLower(m.Content), part) }
}

func pageOf[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return rest[:min(limit, len(rest))]
}
