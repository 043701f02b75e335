package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// A structuredWrite creates an experiment, an artifact or a piece of evidence, or changes one in place.
type structuredWrite struct {
	host.Call
	typ string
	// fields go into the metadata, except for the empty ones. more, unless nil, adds those that depend on the store.
	fields map[string]any
	more   func(snapshot *corpus.Snapshot, old memory.Metadata, now time.Time) (map[string]any, error)
	// references are the memories to link to, by their type. An id of 0 is none.
	references map[string][]int64
	warnings   []string
	redactor   secrets.Redactor
}

// create takes the request that its receipt hashes.
func (w *structuredWrite) create(ctx context.Context, key string, request any, content string, filing api.RecordFiling) (api.Change, error) {
	draft, err := w.draft(filing)
	if err != nil {
		return api.Change{}, err
	}
	embedded := newPassageVectors(w.Call)
	prepare := func() (err error) {
		if content == "" { // The check of its metadata names the field that is blank.
			return nil
		}
		if draft.Content, err = w.redactor.Content("content", content); err != nil {
			return err
		}
		snapshot, err := w.Snapshot(ctx)
		if err == nil {
			embedded.embed(ctx, snapshot, []*memory.Memory{draft}, nil, math.MaxInt)
		}
		return err
	}
	plan := func(snapshot *corpus.Snapshot, now time.Time) (records memory.Records, receipt changeReceipt, err error) {
		m := *draft
		if m.ID, m.CreatedAt = snapshot.Head().NextID, now; m.ID > memory.MaxID {
			return records, receipt, memory.Invalid(w.typ, "the store has used up its ids")
		}
		if m.Labels, records.Links, err = w.applied(snapshot, &m, now); err != nil {
			return records, receipt, err
		}
		w.inherit(snapshot, &m, filing.Sharing)
		if m.Project == "" {
			var rules []memory.GateVerdict
			if m.Project, rules, err = w.Policy(snapshot).File(&m, filing.Origin, now); len(rules) > 0 {
				records.Filings = []memory.Filing{{ID: m.ID, At: now, Rules: rules}}
			}
		}
		records.Memories = []*memory.Memory{&m}
		records.Vectors = embedded.vectors(snapshot, records.Memories, nil, math.MaxInt)
		return records, changeReceipt{ID: m.ID, Redacted: w.redactor.Kinds, Warnings: w.warnings}, err
	}
	return change{operation: "create " + w.typ, key: key, request: request, prepare: prepare, plan: plan}.commit(ctx, w.Call)
}

// inherit files an artifact or a piece of evidence as what it belongs to, where the request does not say otherwise.
func (w *structuredWrite) inherit(snapshot *corpus.Snapshot, m *memory.Memory, given api.Sharing) {
	id := cmp.Or(slices.Concat(w.references[memory.TypeExperiment], w.references[memory.TypeArtifact])...)
	parent := snapshot.Get(id)
	if parent == nil || w.typ == memory.TypeExperiment {
		return
	}
	if m.Project = cmp.Or(m.Project, parent.Project); given.Subjects == nil && w.Caller.Subject == "" {
		m.Subjects = parent.Subjects
	}
	unshared := given.Owner == "" && given.Readers == nil && given.Writers == nil
	if unshared && (m.Owner == parent.Owner || w.Caller.Role == memory.RoleAdmin) {
		m.Owner, m.Readers, m.Writers = parent.Owner, parent.Readers, parent.Writers
	}
}

// draft returns the new memory as far as its filing tells.
func (w *structuredWrite) draft(filing api.RecordFiling) (m *memory.Memory, err error) {
	if err := checkFiling(w.Call, filing.Project, filing.Sharing); err != nil {
		return nil, err
	}
	if err := w.Tags.Check(filing.Tags); err != nil {
		return nil, err
	}
	if err := memory.CheckTypedTags(filing.Tags, w.typ, filing.Project); err != nil {
		return nil, err
	}
	m = &memory.Memory{Project: filing.Project, Author: w.Caller.Name(), Structured: true, Labels: memory.Labels{Tags: memory.DistinctTags(filing.Tags)}}
	if forged := m.ForgedTags(m.Project); len(forged) > 0 {
		return nil, memory.RefuseTypedTag(forged[0])
	}
	if m.Access, err = newAccess(w.Caller, filing.Sharing); err == nil && limitsInVain(filing.Sharing, m.Access) {
		w.warnings = []string{"readers and writers have no effect: " + openToAll}
	}
	if w.fields["type"], w.fields["agent_id"] = w.typ, filing.AgentID; !filing.Provenance.Equal(memory.Metadata{}) {
		w.fields["provenance"] = filing.Provenance.Fields()
	}
	return m, err
}

// update records what the metadata was, as a patch does.
func (w *structuredWrite) update(ctx context.Context, key string, request any, id int64) (api.Change, error) {
	plan := func(snapshot *corpus.Snapshot, now time.Time) (records memory.Records, receipt changeReceipt, err error) {
		if _, err := findStructured(w.Call, snapshot, w.typ, id); err != nil {
			return records, receipt, err
		}
		m, err := findEditable(w.Call, snapshot, id)
		if err != nil {
			return records, receipt, err
		}
		labels, links, err := w.applied(snapshot, m, now)
		if !m.SameLabels(labels) {
			records = m.Relabel(labels, m.Access, now, w.Caller.Name())
		}
		records.Links = links
		return records, changeReceipt{ID: id, Unchanged: records.Len() == 0, Redacted: w.redactor.Kinds, Warnings: w.warnings}, err
	}
	return change{operation: "update " + w.typ, key: key, request: request, plan: plan}.commit(ctx, w.Call)
}

// applied returns m's labels after the write, checked and without their secrets, and the links that it lacks.
func (w *structuredWrite) applied(snapshot *corpus.Snapshot, m *memory.Memory, now time.Time) (labels memory.Labels, links []memory.Link, err error) {
	fields := map[string]any{}
	if w.more != nil {
		if fields, err = w.more(snapshot, m.Metadata, now); err != nil {
			return labels, nil, err
		}
	}
	maps.Copy(fields, w.fields)
	maps.DeleteFunc(fields, func(_ string, value any) bool {
		list, isList := value.([]string)
		return value == "" || isList && len(list) == 0
	})
	labels.Tags = m.Tags
	if labels.Metadata, err = m.Metadata.With(fields); err != nil {
		return labels, nil, err
	}
	if labels, err = w.redactor.Labels(labels); err != nil {
		return labels, nil, err
	}
	if err := labels.Metadata.CheckStructured(); err != nil {
		return labels, nil, err
	}
	links, err = w.links(snapshot, m, now)
	return labels, links, err
}

func (w *structuredWrite) links(snapshot *corpus.Snapshot, m *memory.Memory, now time.Time) (links []memory.Link, _ error) {
	for _, typ := range slices.Sorted(maps.Keys(w.references)) {
		for _, id := range w.references[typ] {
			if id == 0 {
				continue
			}
			if _, err := findStructured(w.Call, snapshot, typ, id); err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(slices.Concat(links, snapshot.Links(m.ID)), func(l memory.Link) bool { return l.Other(m.ID) == id }) {
				links = append(links, memory.Link{From: m.ID, To: id, Type: memory.LinkReferences, CreatedAt: now})
			}
		}
	}
	return links, nil
}

// findStructured is Find for a structured memory of that type.
func findStructured(c host.Call, snapshot *corpus.Snapshot, typ string, id int64) (*memory.Memory, error) {
	m, err := c.Find(snapshot, id)
	if err != nil {
		return nil, err
	}
	return m, checkStructured(m, typ)
}

func checkStructured(m *memory.Memory, typ string) error {
	if m.Is(typ) {
		return nil
	}
	return fmt.Errorf("memory %d is purged or no %s, so that is %w", m.ID, typ, api.ErrNotFound)
}

// checkPlain refuses to rewrite a structured memory, whose text and metadata only its own operations may give.
func checkPlain(m *memory.Memory) error {
	if !m.Structured {
		return nil
	}
	return fmt.Errorf("%w: memory %d is a structured %s; only the operations of that type change its text or metadata", api.ErrConflict, m.ID, m.Type())
}
