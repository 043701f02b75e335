package service

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// An UpdateRequest changes a memory's text, its labels, or both. A nil field stays as it is.
type UpdateRequest struct {
	Key     string    `json:"-"`
	ID      int64     `json:"id"`
	Content *string   `json:"content,omitempty"`
	Tags    *[]string `json:"tags,omitempty"`
	// Metadata is a patch, in which null removes a key, unless ReplaceMetadata is set.
	Metadata        *memory.Metadata `json:"metadata,omitempty"`
	ReplaceMetadata bool             `json:"replace_metadata,omitempty"`
	// Force lets an admin's edit overrule a module.
	Force bool `json:"force,omitempty"`
}

// Update patches labels in place and records what they were. A new text becomes a
// new memory, which is returned, and which supersedes the old one through the gates.
func (s *Service) Update(ctx context.Context, caller memory.Caller, storeName string, request UpdateRequest) (Changed, error) {
	var embeddings []memory.Embedding
	return s.change(ctx, caller, storeName, change{
		operation: "update", key: request.Key, request: request,
		prepare: func(*openStore) error {
			err := cmp.Or(checkForce(caller, request.Force), s.checkUpdate(request))
			if err == nil && request.Content != nil {
				embeddings = s.embeddings(ctx, []string{*request.Content})
			}
			return err
		},
		plan: func(st *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
			old, labels, err := patched(snapshot, caller, request)
			switch {
			case err != nil:
				return memory.Records{}, changed{}, err
			case request.Content != nil && *request.Content != old.Content:
				call := absorb.Call{Caller: caller, Source: old.Source, Labels: labels, Force: request.Force}
				return newVersion(snapshot, s.withFacts(st, call, snapshot, []string{*request.Content}, embeddings), old)
			case old.SameLabels(labels):
				return memory.Records{}, changed{ID: old.ID, Unchanged: true}, nil
			}
			return old.Relabel(labels, now, caller.Name()), changed{ID: old.ID}, nil
		},
	})
}

func (s *Service) checkUpdate(r UpdateRequest) (err error) {
	if r.Content == nil && r.Tags == nil && r.Metadata == nil {
		return memory.Invalid("content", "give a new content, tags or metadata")
	}
	if r.Content != nil {
		err = memory.CheckContent("content", *r.Content)
	}
	if r.Tags != nil {
		err = cmp.Or(err, s.tags.Check(*r.Tags))
	}
	if r.Metadata != nil {
		err = cmp.Or(err, r.Metadata.CheckGiven())
	}
	return err
}

// patched returns the memory to update, and the labels that it is to have.
func patched(snapshot *corpus.Snapshot, caller memory.Caller, r UpdateRequest) (*memory.Memory, memory.Labels, error) {
	m, err := findWritable(snapshot, caller, r.ID)
	switch {
	case err != nil:
		return nil, memory.Labels{}, err
	case m.State() == memory.Deleted:
		return nil, memory.Labels{}, fmt.Errorf("%w: memory %d is deleted; restore it first", ErrConflict, m.ID)
	case m.State() == memory.Superseded:
		return nil, memory.Labels{}, fmt.Errorf("%w: memory %d is superseded; its latest version is %d", ErrConflict, m.ID, snapshot.Latest(m).ID)
	}
	labels := m.Labels
	if r.Tags != nil {
		labels.Tags = memory.DistinctTags(*r.Tags)
	}
	if r.Metadata != nil && r.ReplaceMetadata {
		labels.Metadata = *r.Metadata
	} else if r.Metadata != nil {
		labels.Metadata, err = m.Metadata.Patched(*r.Metadata)
	}
	return m, labels, err
}

func newVersion(snapshot *corpus.Snapshot, call absorb.Call, old *memory.Memory) (memory.Records, changed, error) {
	// What the old version had named is not what the new one replaces.
	call.Labels.Metadata, _ = call.Labels.Metadata.Patched(memory.StoredMetadata(`{"supersedes":null}`)) // it only shrinks
	records, decision := absorb.Edit(snapshot, call, old)
	return records, changed{ID: decision.New}, mustSupersede(decision)
}

// mustSupersede turns a decision that keeps the old memory into the refusal of the whole write.
func mustSupersede(d memory.Decision) error {
	if d.Outcome == memory.OutcomeSuperseded {
		return nil
	}
	if d.Proposed == memory.OutcomeSuperseded {
		d.Reason += "; an admin's force overrules a module"
	}
	return fmt.Errorf("%w: memory %d stays as it is, and nothing was changed: %s", ErrConflict, d.Old, d.Reason)
}
