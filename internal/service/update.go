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

// An UpdateRequest changes a memory's text, its labels, or both. A nil field stays as it is.
type UpdateRequest struct {
	Key     string    `json:"-"`
	ID      int64     `json:"id"`
	Content *string   `json:"content,omitempty"`
	Tags    *[]string `json:"tags,omitempty"`
	// Metadata is a patch, in which null removes a key, unless ReplaceMetadata is set.
	Metadata        *memory.Metadata `json:"metadata,omitempty"`
	ReplaceMetadata bool             `json:"replace_metadata,omitempty"`
	// Sharing changes the lists that it gives, which only the owner or an admin may. The owner is fixed.
	Sharing
	// Force lets an admin's edit overrule a module.
	Force bool `json:"force,omitempty"`
}

// Update patches labels in place and records what they were. A new text becomes a
// new memory, which is returned, and which supersedes the old one through the gates.
func (s *Service) Update(ctx context.Context, caller memory.Caller, storeName string, request UpdateRequest) (Changed, error) {
	u := &update{UpdateRequest: request, service: s, caller: caller}
	result, err := s.change(ctx, caller, storeName, change{
		operation: "update", key: request.Key, request: request,
		prepare:  func(*openStore) error { return cmp.Or(checkForce(caller, request.Force), s.checkUpdate(request)) },
		admitted: func() error { return u.embed(ctx) },
		plan: func(st *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
			records, result, err := u.plan(st, snapshot, now)
			result.Redacted, result.Warnings = u.secret.kinds, u.warnings
			return records, result, err
		},
	})
	if result.Redacted == nil { // a receipt of 0.1.0's has none
		result.Redacted = u.secret.kinds
	}
	return result, err
}

// An update is a request on its way to a commit.
type update struct {
	UpdateRequest
	service *Service
	caller  memory.Caller

	text       string // the new content without its secrets, or ""
	embeddings []memory.Embedding
	secret     redactor
	warnings   []string
}

func (u *update) embed(ctx context.Context) (err error) {
	if u.Content == nil {
		return nil
	}
	if u.text, err = u.secret.content("content", *u.Content); err != nil {
		return err
	}
	u.embeddings = u.service.embeddings(ctx, []string{u.text})
	return nil
}

func (u *update) plan(st *openStore, snapshot *corpus.Snapshot, now time.Time) (memory.Records, changed, error) {
	find := findEditable
	if u.Content == nil && u.Tags == nil && u.Metadata == nil {
		find = findWritable // sharing can be changed in any state
	}
	old, err := find(snapshot, u.caller, u.ID)
	if err != nil {
		return memory.Records{}, changed{}, err
	}
	labels, err := u.labels(old)
	if err != nil {
		return memory.Records{}, changed{}, err
	}
	access, err := patchedAccess(old, u.caller, u.Sharing)
	switch newText := u.text != "" && u.text != old.Content; {
	case err != nil:
		return memory.Records{}, changed{}, err
	case newText && !old.SameAccess(access):
		return memory.Records{}, changed{}, memory.Invalid("content", "change it and readers, writers or subjects in separate updates")
	case newText:
		call := absorb.Call{Caller: u.caller, Source: old.Source, Labels: labels, Force: u.Force}
		return newVersion(snapshot, u.service.withFacts(st, call, snapshot, []string{u.text}, u.embeddings), old)
	case old.SameLabels(labels) && old.SameAccess(access):
		return memory.Records{}, changed{ID: old.ID, Unchanged: true}, nil
	}
	records := old.Relabel(labels, access, now, u.caller.Name())
	records.Add(reshared(snapshot, u.caller, old, access, now))
	return records, changed{ID: old.ID}, nil
}

// labels returns those that the update gives the memory, without their secrets.
func (u *update) labels(old *memory.Memory) (memory.Labels, error) {
	labels, err := u.service.patchedLabels(old, u.UpdateRequest)
	if err != nil {
		return labels, err
	}
	if u.Metadata != nil {
		u.warnings = labels.Metadata.TaskWarnings()
		if warning := u.Metadata.OccurredAtWarning(); warning != "" {
			u.warnings = append(u.warnings, warning)
		}
	}
	return u.secret.labels(labels)
}

func (s *Service) checkUpdate(r UpdateRequest) (err error) {
	if r.Content == nil && r.Tags == nil && r.Metadata == nil && r.Readers == nil && r.Writers == nil && r.Subjects == nil {
		return memory.Invalid("content", "give a new content, tags or metadata")
	}
	if r.Content != nil {
		err = memory.CheckContent("content", *r.Content)
	}
	if r.Tags != nil {
		err = cmp.Or(err, memory.TagPolicy{}.Check(*r.Tags))
	}
	if r.Metadata != nil {
		err = cmp.Or(err, r.Metadata.CheckGiven())
	}
	return err
}

func findEditable(snapshot *corpus.Snapshot, caller memory.Caller, id int64) (*memory.Memory, error) {
	m, err := findWritable(snapshot, caller, id)
	switch {
	case err != nil:
		return nil, err
	case m.State() == memory.Deleted:
		return nil, fmt.Errorf("%w: memory %d is deleted; restore it first", ErrConflict, m.ID)
	case m.State() == memory.Superseded:
		return nil, fmt.Errorf("%w: memory %d is superseded; its latest version is %d", ErrConflict, m.ID, snapshot.Latest(m).ID)
	}
	return m, nil
}

// patchedLabels checks only the tags that are new. A typed tag follows the type.
func (s *Service) patchedLabels(m *memory.Memory, r UpdateRequest) (labels memory.Labels, err error) {
	labels = m.Labels
	if r.Metadata != nil && r.ReplaceMetadata {
		labels.Metadata = *r.Metadata
	} else if r.Metadata != nil {
		labels.Metadata, err = m.Metadata.Patched(*r.Metadata)
	}
	typ := labels.Metadata.Type()
	if r.Tags != nil {
		labels.Tags = *r.Tags
		added := slices.DeleteFunc(memory.OwnTags(*r.Tags, typ, m.Project), func(tag string) bool { return slices.Contains(m.Tags, tag) })
		err = cmp.Or(err, s.tags.Check(added), memory.CheckTypedTags(added, typ, m.Project))
	}
	if slices.Contains(m.Tags, memory.TypedTag(m.Type(), m.Project)) && (r.Tags != nil || typ != m.Type()) {
		tags, countErr := memory.WithTypedTag(memory.OwnTags(labels.Tags, m.Type(), m.Project), typ, m.Project)
		labels.Tags, err = tags, cmp.Or(err, countErr)
	}
	return labels, err
}

func patchedAccess(m *memory.Memory, caller memory.Caller, sharing Sharing) (memory.Access, error) {
	access, err := sharing.over(m.Access)
	switch {
	case sharing.Owner != "" && sharing.Owner != m.Owner:
		return access, memory.Invalid("owner", "cannot be changed")
	case err != nil:
		return access, err
	case sharing.inVain(access) && sharing.Readers != nil:
		return access, memory.Invalid("readers", openToAll)
	case sharing.inVain(access):
		return access, memory.Invalid("writers", openToAll)
	case !m.SameAccess(access) && m.Owner != "" && m.Owner != caller.Agent && caller.Role != memory.RoleAdmin:
		return access, fmt.Errorf("%w: only %s or an admin can change who memory %d is shared with", ErrNotWriter, m.Owner, m.ID)
	}
	return access, sharing.checkAgreement()
}

// reshared gives m's other versions its new readers and writers, or those who lose access could still read and restore them.
func reshared(snapshot *corpus.Snapshot, caller memory.Caller, m *memory.Memory, access memory.Access, now time.Time) (records memory.Records) {
	for _, id := range lineage(snapshot, caller, m.ID)[1:] {
		version := snapshot.Get(id)
		shared := version.Access
		shared.Readers, shared.Writers = access.Readers, access.Writers
		if !m.SameAccess(access) && version.Owner == m.Owner && version.State() != memory.Purged && !version.SameAccess(shared) {
			records.Add(version.Relabel(version.Labels, shared, now, caller.Name()))
		}
	}
	return records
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
