package service

import (
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// show returns a memory as a reply has it.
func show(c host.Call, m *memory.Memory) api.Memory {
	return withImages(c, m, api.Memory{
		ID: m.ID, Content: m.Content, Project: api.NullString(m.Project), Tags: api.OrEmpty(m.Tags), Metadata: m.Metadata,
		Heading: m.Metadata.Heading(), Document: m.Document, Structured: m.Structured, Boost: m.Boost, Status: m.Status(),
		Source: m.Source, Author: m.Author, CreatedAt: m.CreatedAt, ExpiresAt: m.ExpiresAt, StaleWarning: m.StaleWarning(time.Now()),
		State: m.State(), SupersededBy: api.NullID(m.Successor()), Access: m.Access, Retirements: m.Retirements,
	})
}

func showEach(c host.Call, memories []*memory.Memory) []api.Memory {
	return api.Each(memories, func(m *memory.Memory) api.Memory { return show(c, m) })
}

func showListed(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory) api.ListedMemory {
	return api.ListedMemory{Memory: show(c, m), Conflicts: rivals(c, snapshot, m.ID)}
}

func showLinked(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory) api.LinkedMemory {
	return api.LinkedMemory{Memory: show(c, m), Links: api.OrEmpty(readableLinks(c, snapshot, m.ID)), Conflicts: rivals(c, snapshot, m.ID)}
}

// showWritten returns a memory after the write that just ended.
func showWritten(ctx context.Context, c host.Call, id int64) (api.LinkedMemory, error) {
	snapshot, err := c.OwnSnapshot(ctx)
	if err != nil {
		return api.LinkedMemory{}, err
	}
	return get(ctx, c, snapshot, api.GetRequest{ID: id})
}

func rivals(c host.Call, snapshot *corpus.Snapshot, id int64) []api.Rival {
	return api.Each(readableConflicts(c, snapshot, id), func(conflict corpus.Conflict) api.Rival {
		other := conflict.Other(id)
		return api.Rival{ID: other.ID, Content: other.Content, Newer: other.ID == conflict.New.ID, Reason: conflict.Link.Reason}
	})
}

func readableConflicts(c host.Call, snapshot *corpus.Snapshot, id int64) []corpus.Conflict {
	return slices.DeleteFunc(snapshot.ConflictsOf(id), func(conflict corpus.Conflict) bool { return !c.Caller.MayRead(conflict.Other(id)) })
}

func readableLinks(c host.Call, snapshot *corpus.Snapshot, id int64) []memory.Link {
	return slices.DeleteFunc(snapshot.Links(id), func(l memory.Link) bool { return !c.Sees(snapshot, l.Other(id)) })
}
