package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// maxEntityMemories bounds the memories that one page of entities shows in all.
const maxEntityMemories = 5000

func listEntities(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.EntitiesRequest) (page api.Entities, _ error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	switch {
	case err != nil:
	case r.Name != "" && r.Query != "":
		err = memory.Invalid("name", "cannot be given with query")
	case r.Name != "":
		page, err = oneEntity(c, snapshot, r, accept)
	default:
		page, err = entityPage(c, snapshot, r, accept)
	}
	if err != nil {
		return page, err
	}
	page.Entities, page.Note = api.OrEmpty(page.Entities), projectNote(c, snapshot, r.Project, page.Total)
	return page, nil
}

// entityPage has an offset for its cursor.
func entityPage(c host.Call, snapshot *corpus.Snapshot, r api.EntitiesRequest, accept func(*memory.Memory) bool) (page api.Entities, _ error) {
	offset, err := parseNumberCursor[int](r.Cursor)
	if err != nil {
		return page, err
	}
	all := slices.DeleteFunc(matchingEntities(snapshot.Entities(accept), r.Query), func(e *corpus.Entity) bool { return !isOfKind(e, r.Kind) })
	shown := pageOf(all, offset, r.Limit)
	for _, e := range shown {
		memories := pageOf(inListOrder(e.Memories), 0, min(*r.Memories, maxEntityMemories/len(shown)))
		page.Entities = append(page.Entities, showEntity(c, snapshot, e, memories, r.PreviewChars))
	}
	if page.Total = len(all); page.Total > offset+r.Limit {
		page.NextCursor = numberCursor(offset + r.Limit)
	}
	return page, nil
}

// oneEntity pages an entity's memories as list does.
func oneEntity(c host.Call, snapshot *corpus.Snapshot, r api.EntitiesRequest, accept func(*memory.Memory) bool) (page api.Entities, _ error) {
	cursor, err := parseCursor(r.Cursor)
	if err != nil {
		return page, err
	}
	e := snapshot.Entity(r.Name, accept)
	if e == nil || !isOfKind(e, r.Kind) {
		return page, nil
	}
	rest := slices.DeleteFunc(inListOrder(e.Memories), cursor.covers)
	if len(rest) > r.Limit {
		rest = rest[:r.Limit]
		page.NextCursor = api.NullString(cursor.after(rest).String())
	}
	page.Entities, page.Total = []api.Entity{showEntity(c, snapshot, e, rest, r.PreviewChars)}, 1
	return page, nil
}

func isOfKind(e *corpus.Entity, kind string) bool { return kind == "" || string(e.Kind) == kind }

// matchingEntities returns the entity whose name is the query, and then those whose name has it or that it mentions.
func matchingEntities(all []*corpus.Entity, query string) []*corpus.Entity {
	if strings.TrimSpace(query) == "" {
		return all
	}
	key, mentioned := cmp.Or(entity.Key(query), query), map[string]bool{}
	for _, mention := range entity.Find(query) {
		mentioned[mention.Key] = true
	}
	var exact, others []*corpus.Entity
	for _, e := range all {
		if e.Key == key {
			exact = append(exact, e)
		} else if mentioned[e.Key] || strings.Contains(e.Key, key) {
			others = append(others, e)
		}
	}
	return append(exact, others...)
}

// inListOrder returns a copy of memories that are by ascending id: the boosted ones, and then newest first.
func inListOrder(memories []*memory.Memory) []*memory.Memory {
	ordered := slices.Clone(memories)
	slices.Reverse(ordered) // nearly in order by now
	slices.SortFunc(ordered, memory.BoostedFirst)
	return ordered
}

func showEntity(c host.Call, snapshot *corpus.Snapshot, e *corpus.Entity, memories []*memory.Memory, chars int) api.Entity {
	return api.Entity{Name: e.Text, Kind: string(e.Kind), Count: len(e.Memories), Memories: api.Each(memories, func(m *memory.Memory) api.EntityMemory {
		return showBriefly(c, snapshot, m, chars)
	})}
}

func showBriefly(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory, chars int) api.EntityMemory {
	shown := api.EntityMemory{
		ID: m.ID, Preview: previewOf(cmp.Or(m.Passage(), m.Document), chars), Project: m.Project, Type: m.Type(),
		CreatedAt: m.CreatedAt, StaleWarning: m.StaleWarning(time.Now()),
	}
	if m.State() != memory.Active {
		shown.State = string(m.State())
	}
	for _, conflict := range readableConflicts(c, snapshot, m.ID) {
		shown.ConflictIDs = append(shown.ConflictIDs, conflict.Other(m.ID).ID)
	}
	return shown
}
