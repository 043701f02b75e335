package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func get(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.GetRequest) (api.LinkedMemory, error) {
	snapshot = withActivity(c, snapshot)
	m, err := version(c, snapshot, r)
	if err == nil && r.StructuredType != "" {
		err = checkStructured(m, r.StructuredType)
	}
	if err != nil {
		return api.LinkedMemory{}, err
	}
	return showLinked(c, snapshot, m), nil
}

// version returns the version of a memory that the request asks for.
func version(c host.Call, snapshot *corpus.Snapshot, r api.GetRequest) (*memory.Memory, error) {
	if r.Follow != "" && !r.AsOf.IsZero() {
		return nil, memory.Invalid("follow", "cannot be given with as_of")
	}
	m, err := c.Find(snapshot, r.ID)
	switch {
	case err != nil:
		return nil, err
	case r.Follow == "latest" && c.Caller.MayRead(snapshot.Latest(m)):
		return snapshot.Latest(m), nil
	case r.Follow == "active" && m.State() != memory.Active:
		return nil, fmt.Errorf("%w: memory %d is %s", api.ErrNotFound, r.ID, m.State())
	case r.AsOf.IsZero():
		return m, nil
	}
	for _, id := range lineage(c, snapshot, r.ID) { // itself first, then the nearest
		if m := snapshot.Get(id); m.LiveAt(r.AsOf) {
			return m, nil
		}
	}
	return nil, fmt.Errorf("a version of memory %d that was live at %s: %w", r.ID, r.AsOf.UTC().Format(time.RFC3339), api.ErrNotFound)
}
