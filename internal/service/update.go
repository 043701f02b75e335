package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// updateMemory patches labels in place and records what they were. A new text becomes a
// new memory, which is returned, and which supersedes the old one through the gates.
func updateMemory(ctx context.Context, c host.Call, r api.UpdateRequest) (api.Change, error) {
	if err := checkUpdate(c, r); err != nil {
		return api.Change{}, err
	}
	u := &update{UpdateRequest: r, call: c}
	result, err := change{
		operation: "update", key: r.Key, request: r, prepare: func() error { return u.embed(ctx) },
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			records, receipt, err := u.plan(snapshot, now)
			receipt.Redacted, receipt.Warnings = u.redactor.Kinds, u.warnings
			return records, receipt, err
		},
	}.commit(ctx, c)
	if len(result.Redacted) == 0 { // a receipt of 0.1.0's has none
		result.Redacted = api.OrEmpty(u.redactor.Kinds)
	}
	return result, err
}

func checkUpdate(c host.Call, r api.UpdateRequest) error {
	if err := checkForce(c, r.Force); err != nil {
		return err
	}
	if r.Content == nil && r.Tags == nil && r.Metadata == nil && r.Readers == nil && r.Writers == nil && r.Subjects == nil {
		return memory.Invalid("content", "give a new content, tags or metadata")
	}
	if err := checkNewContent(r.Content); err != nil || r.Metadata == nil {
		return err
	}
	return r.Metadata.CheckGiven()
}

// checkNewContent takes nil for none.
func checkNewContent(content *string) error {
	if content == nil {
		return nil
	}
	return memory.CheckContent("content", *content)
}

// An update is a request on its way to a commit.
type update struct {
	api.UpdateRequest
	call host.Call

	text       string // the new content without its secrets, or ""
	embeddings []memory.Embedding
	redactor   secrets.Redactor
	warnings   []string
}

func (u *update) embed(ctx context.Context) (err error) {
	if u.Content == nil {
		return nil
	}
	if u.text, err = u.redactor.Content("content", *u.Content); err != nil {
		return err
	}
	u.embeddings = u.call.Embeddings(ctx, []string{u.text})
	return nil
}

func (u *update) plan(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
	find := findEditable
	if u.Content == nil && u.Tags == nil && u.Metadata == nil {
		find = findWritable // sharing can be changed in any state
	}
	old, err := find(u.call, snapshot, u.ID)
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	labels, err := u.labels(old)
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	access, err := patchedAccess(u.call.Caller, old, u.Sharing)
	switch newText := u.text != "" && u.text != old.Content; {
	case err != nil:
		return memory.Records{}, changeReceipt{}, err
	case newText && !old.SameAccess(access):
		return memory.Records{}, changeReceipt{}, memory.Invalid("content", "change it and readers, writers or subjects in separate updates")
	case newText:
		call := absorb.Call{Source: old.Source, Labels: labels, Force: u.Force}
		return newVersion(snapshot, withFacts(u.call, snapshot, call, []string{u.text}, u.embeddings), old)
	case old.SameLabels(labels) && old.SameAccess(access):
		return memory.Records{}, changeReceipt{ID: old.ID, Unchanged: true}, nil
	}
	records := old.Relabel(labels, access, now, u.call.Caller.Name())
	records.Add(reshared(u.call, snapshot, old, access, now))
	return records, changeReceipt{ID: old.ID}, nil
}

// labels returns those that the update gives the memory, without their secrets.
func (u *update) labels(old *memory.Memory) (labels memory.Labels, err error) {
	labels = old.Labels
	if u.Metadata != nil {
		if labels.Metadata = *u.Metadata; !u.ReplaceMetadata {
			if labels.Metadata, err = old.Metadata.Patched(*u.Metadata); err != nil {
				return labels, err
			}
		}
		u.warnings = metadataWarnings(labels.Metadata, *u.Metadata)
	}
	if labels.Tags, err = u.tags(old, labels.Metadata.Type()); err != nil {
		return labels, err
	}
	labels, warnings, err := patchedTypedTags(old, labels)
	if err != nil {
		return labels, err
	}
	u.warnings = slices.Compact(append(u.warnings, warnings...)) // a plan may run again
	return u.redactor.Labels(labels)
}

// tags checks only those that are new.
func (u *update) tags(old *memory.Memory, typ string) ([]string, error) {
	tags := old.Tags
	if u.Tags != nil {
		tags = *u.Tags
		added := slices.DeleteFunc(memory.OwnTags(tags, typ, old.Project), func(tag string) bool { return slices.Contains(old.Tags, tag) })
		if err := u.call.Tags.Check(added); err != nil {
			return nil, err
		}
		if err := memory.CheckTypedTags(added, typ, old.Project); err != nil {
			return nil, err
		}
	}
	return tags, nil
}

func findEditable(c host.Call, snapshot *corpus.Snapshot, id int64) (*memory.Memory, error) {
	m, err := findWritable(c, snapshot, id)
	switch {
	case err != nil:
		return nil, err
	case m.State() == memory.Deleted:
		return nil, fmt.Errorf("%w: memory %d is deleted; restore it first", api.ErrConflict, m.ID)
	case m.State() == memory.Superseded:
		return nil, fmt.Errorf("%w: memory %d is superseded; its latest version is %d", api.ErrConflict, m.ID, snapshot.Latest(m).ID)
	}
	return m, nil
}

func newVersion(snapshot *corpus.Snapshot, call absorb.Call, old *memory.Memory) (memory.Records, changeReceipt, error) {
	// What the old version had named is not what the new one replaces.
	call.Labels.Metadata, _ = call.Labels.Metadata.Patched(memory.StoredMetadata(`{"supersedes":null}`)) // it only shrinks
	records, decision := absorb.Edit(snapshot, call, old)
	return records, changeReceipt{ID: decision.New}, mustSupersede(decision)
}

// mustSupersede turns a decision that keeps the old memory into the refusal of the whole write.
func mustSupersede(d memory.Decision) error {
	if d.Outcome == memory.OutcomeSuperseded {
		return nil
	}
	if d.Proposed == memory.OutcomeSuperseded {
		d.Reason += "; an admin's force overrules a module"
	}
	return fmt.Errorf("%w: memory %d stays as it is, and nothing was changed: %s", api.ErrConflict, d.Old, d.Reason)
}
