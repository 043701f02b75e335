package service

import (
	"cmp"
	"context"
	"errors"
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

// updateMemory patches labels and the project in place, and records what they were. A new text
// becomes a new memory, which is returned, and which supersedes the old one through the gates.
func updateMemory(ctx context.Context, c host.Call, r api.UpdateRequest) (api.Change, error) {
	u := &update{UpdateRequest: r, call: c}
	if err := u.check(); err != nil {
		return api.Change{}, err
	}
	ch := change{operation: "update", key: r.Key, request: api.Hashed(r), prepare: func() error { return u.embed(ctx) }, plan: u.plan, stores: r.Content != nil}
	result, err := ch.commit(ctx, c)
	for errors.Is(err, errVersionsFirst) {
		if err = u.sendVersionsAhead(ctx); err == nil {
			result, err = ch.commit(ctx, c)
		}
	}
	if len(result.Redacted) == 0 { // a receipt of 0.1.0's has none
		result.Redacted = api.OrEmpty(u.redactor.Kinds)
	}
	return result, err
}

func (u *update) check() error {
	if err := checkForce(u.call, u.Force); err != nil {
		return err
	}
	if !u.patches() && u.Project == nil {
		return memory.Invalid("content", "give a new content, tags or metadata, or a project")
	}
	if err := checkNewContent(u.Content); err != nil || u.Metadata == nil {
		return err
	}
	return u.Metadata.CheckGiven()
}

// patches reports whether it changes anything but the project.
func (u *update) patches() bool {
	return u.Content != nil || u.Tags != nil || u.Metadata != nil || u.Readers != nil || u.Writers != nil || u.Subjects != nil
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
	passage    string // what the embeddings are of
	embeddings []memory.Embedding
	redactor   secrets.Redactor
	warnings   []string
}

// embed embeds the passage that the update is likely to leave, if that is a new one: it has another text, or another heading.
func (u *update) embed(ctx context.Context) (err error) {
	if u.Content != nil {
		if u.text, err = u.redactor.Content("content", *u.Content); err != nil {
			return err
		}
	}
	if u.call.Embedder == nil || u.Content == nil && u.Metadata == nil {
		return nil
	}
	snapshot, err := u.call.OwnSnapshot(ctx)
	if err == nil && snapshot.Get(u.ID) == nil { // another worker may have written it
		snapshot, err = u.call.Snapshot(ctx)
	}
	if err != nil || !u.call.Sees(snapshot, u.ID) {
		return err
	}
	old, trial := snapshot.Get(u.ID), update{UpdateRequest: api.UpdateRequest{Metadata: u.Metadata, ReplaceMetadata: u.ReplaceMetadata}}
	labels, _ := trial.labels(old) // the plan reports what is wrong with them
	if passage := labels.Metadata.Passage(cmp.Or(u.text, old.Content)); passage != old.Passage() {
		u.passage, u.embeddings = passage, u.call.Embeddings(ctx, []string{passage})
	}
	return nil
}

// fact returns the call whose one fact is that text, with a vector unless another write has changed its passage since.
func (u *update) fact(snapshot *corpus.Snapshot, call absorb.Call, text string) absorb.Call {
	embeddings := u.embeddings
	if call.Labels.Metadata.Passage(text) != u.passage {
		embeddings = nil
	}
	return withFacts(u.call, snapshot, call, []string{text}, embeddings)
}

// newVector replaces that of a memory whose labels give it another passage. Without an embedding it erases it, to be filled in later.
func (u *update) newVector(snapshot *corpus.Snapshot, old *memory.Memory, labels memory.Labels) []memory.Vector {
	call := u.fact(snapshot, absorb.Call{Labels: labels}, old.Content)
	if labels.Metadata.Heading() == old.Metadata.Heading() || call.Model == "" {
		return nil
	}
	return []memory.Vector{{ID: old.ID, Model: call.Model, Embedding: call.Facts[0].Embedding}}
}

func (u *update) plan(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
	plan := u.planPatch
	if u.Project != nil {
		plan = u.planMove
	}
	records, receipt, err := plan(snapshot, now)
	receipt.Redacted, receipt.Warnings = u.redactor.Kinds, slices.Concat(u.warnings, receipt.Warnings)
	return records, receipt, err
}

func (u *update) planPatch(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
	find := findEditable
	if u.Content == nil && u.Tags == nil && u.Metadata == nil {
		find = findWritable // sharing can be changed in any state
	}
	old, err := find(u.call, snapshot, u.ID)
	if err == nil {
		err = checkUnprotected(snapshot, old)
	}
	if err == nil && (u.Content != nil || u.Metadata != nil) {
		err = checkPlain(old)
	}
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	labels, err := u.labels(old)
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	if u.text != "" {
		labels.Metadata = restamped(labels.Metadata, u.CodeState, u.text)
	}
	access, err := patchedAccess(u.call.Caller, old, u.Sharing)
	switch newText := u.text != "" && u.text != old.Content; {
	case err != nil:
		return memory.Records{}, changeReceipt{}, err
	case newText && !old.SameAccess(access):
		return memory.Records{}, changeReceipt{}, memory.Invalid("content", "change it and readers, writers or subjects in separate updates")
	case newText:
		if labels.Metadata, err = old.RewordingTurn(labels.Metadata, u.text); err != nil {
			return memory.Records{}, changeReceipt{}, err
		}
		call := absorb.Call{Source: old.Source, Labels: labels.Unenriched(), Force: u.Force}
		return newVersion(snapshot, u.fact(snapshot, call, u.text), old)
	case old.SameLabels(labels) && old.SameAccess(access):
		return memory.Records{}, changeReceipt{ID: old.ID, Unchanged: true}, nil
	}
	records := old.Relabel(labels, access, now, u.call.Caller.Name())
	records.Vectors = u.newVector(snapshot, old, labels)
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
		if labels.Metadata, err = old.KeepingTurn(labels.Metadata); err != nil {
			return labels, err
		}
		u.warnings = append(metadataWarnings(labels.Metadata, *u.Metadata), projectWarning(*u.Metadata, old)...)
	}
	if labels.Tags, err = u.tags(old, labels.Metadata.Type()); err != nil {
		return labels, err
	}
	if u.Tags != nil && (u.text != "" && u.text != old.Content || !slices.Equal(labels.Tags, old.Tags)) {
		labels = labels.OwningTags()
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
