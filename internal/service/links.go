package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A LinkRequest reads "From Type To". The caller must be able to write From and to read To.
type LinkRequest struct {
	Key  string `json:"-"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
	// Type is references if empty, except that Unlink then takes every type but supersedes.
	Type memory.LinkType `json:"type,omitempty"`
}

func (r LinkRequest) check(*openStore) error {
	switch {
	case r.Type != "" && !slices.Contains(memory.LinkTypes, r.Type):
		return memory.Invalid("type", "must be one of %v", memory.LinkTypes)
	case r.From == r.To:
		return memory.Invalid("to", "a memory cannot link to itself")
	}
	return nil
}

func (r LinkRequest) ends(snapshot *corpus.Snapshot, caller memory.Caller) (from, to *memory.Memory, err error) {
	if to, err = find(snapshot, caller, r.To); err == nil {
		from, err = findWritable(snapshot, caller, r.From)
	}
	return from, to, err
}

// Link adds a link and returns From. A supersedes link retires To, through the gates.
func (s *Service) Link(ctx context.Context, caller memory.Caller, storeName string, request LinkRequest) (Changed, error) {
	kind := cmp.Or(request.Type, memory.LinkReferences)
	return s.change(ctx, caller, storeName, change{
		operation: "link", key: request.Key, request: request, prepare: request.check,
		plan: func(st *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
			from, to, err := request.ends(snapshot, caller)
			exists := slices.ContainsFunc(snapshot.Between(request.From, request.To), func(l memory.Link) bool {
				return l.Type == kind && !l.Removed() && (l.From == request.From || kind == memory.LinkContradicts)
			})
			switch {
			case err != nil || exists:
				return memory.Records{}, changed{ID: request.From, Unchanged: true}, err
			case kind == memory.LinkSupersedes && (from.State() != memory.Active || to.State() != memory.Active):
				return memory.Records{}, changed{}, fmt.Errorf("%w: only an active memory can supersede, or be superseded", ErrConflict)
			case kind == memory.LinkSupersedes:
				records, decision := absorb.Prefer(snapshot, s.callOn(st, snapshot, absorb.Call{Caller: caller}), from, to)
				return records, changed{ID: from.ID}, mustSupersede(decision)
			}
			return memory.Records{Links: []memory.Link{{From: from.ID, To: to.ID, Type: kind, CreatedAt: now}}}, changed{ID: from.ID}, nil
		},
	})
}

// Unlink removes links from From to To, and returns From. Only Restore undoes a supersession.
func (s *Service) Unlink(ctx context.Context, caller memory.Caller, storeName string, request LinkRequest) (Changed, error) {
	return s.change(ctx, caller, storeName, change{
		operation: "unlink", key: request.Key, request: request, prepare: request.check,
		plan: func(_ *openStore, snapshot *corpus.Snapshot, now time.Time) (records memory.Records, _ changed, err error) {
			if _, _, err = request.ends(snapshot, caller); err == nil && request.Type == memory.LinkSupersedes {
				err = memory.Invalid("type", "to undo a supersession, restore memory %d", request.To)
			}
			for _, link := range snapshot.Between(request.From, request.To) {
				if link.From == request.From && !link.Removed() && link.Type != memory.LinkSupersedes && link.Type == cmp.Or(request.Type, link.Type) {
					link.RemovedAt = now
					records.Links = append(records.Links, link)
				}
			}
			return records, changed{ID: request.From, Unchanged: len(records.Links) == 0}, err
		},
	})
}

// A Relation is a link, with the memory at its other end.
type Relation struct {
	Link   memory.Link
	Other  *memory.Memory
	Cosine *float64
}

// Related returns a memory's links to those that the caller may read.
func (s *Service) Related(ctx context.Context, caller memory.Caller, storeName string, id int64) ([]Relation, error) {
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (relations []Relation, err error) {
		if _, err := find(snapshot, caller, id); err != nil {
			return nil, err
		}
		var vector []int16
		if embedding := snapshot.Embedding(id); embedding != nil {
			vector = embedding[0]
		}
		for _, link := range readableLinks(snapshot, caller, id) {
			other := link.Other(id)
			relations = append(relations, Relation{Link: link, Other: snapshot.Get(other), Cosine: snapshot.Cosine(vector, other)})
		}
		return relations, nil
	})
}
