package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// MaxMerged is the most memories that one merge takes.
const MaxMerged = 100

// MergeStrategy says how a merge makes its text, if the request gives none.
type MergeStrategy string

// The strategies. The first two join the texts that differ, with a line of "---" between them.
const (
	MergeAppend  MergeStrategy = "append" // in the order of the ids; the default
	MergePrepend MergeStrategy = "prepend"
	MergeReplace MergeStrategy = "replace" // the last one's alone
)

// A MergeRequest makes one memory of several. Where their metadata differs, the first one's wins.
type MergeRequest struct {
	Key      string        `json:"-"`
	IDs      []int64       `json:"ids"`
	Content  *string       `json:"content,omitempty"`
	Strategy MergeStrategy `json:"strategy,omitempty"`
	// Force lets an admin overrule a module.
	Force bool `json:"force,omitempty"`
}

// Merge returns a new memory, with all their tags, that supersedes each of them through the gates, or changes nothing.
func (s *Service) Merge(ctx context.Context, caller memory.Caller, storeName string, request MergeRequest) (Changed, error) {
	m := &merge{MergeRequest: request, service: s, caller: caller}
	return s.change(ctx, caller, storeName, change{
		operation: "merge", key: request.Key, request: request,
		prepare: m.check, admitted: func() error { return m.embed(ctx) }, plan: m.plan,
	})
}

// A merge is a request on its way to a commit.
type merge struct {
	MergeRequest
	service *Service
	caller  memory.Caller
	store   *openStore

	embeddedText string
	embeddings   []memory.Embedding
}

func (m *merge) check(st *openStore) error {
	m.store = st
	switch distinct := len(slices.Compact(slices.Sorted(slices.Values(m.IDs)))); {
	case distinct < 2 || distinct > MaxMerged || distinct < len(m.IDs):
		return memory.Invalid("ids", "must be 2 to %d memories, each named once", MaxMerged)
	case !slices.Contains([]MergeStrategy{"", MergeAppend, MergePrepend, MergeReplace}, m.Strategy):
		return memory.Invalid("strategy", "must be append, prepend or replace")
	case m.Content != nil:
		if err := memory.CheckContent("content", *m.Content); err != nil {
			return err
		}
	}
	return checkForce(m.caller, m.Force)
}

// embed leaves a request that cannot be met to the plan, since its key may have a receipt.
func (m *merge) embed(ctx context.Context) error {
	snapshot, err := m.service.snapshot(ctx, m.store)
	if err != nil {
		return err
	}
	if _, text, err := m.gather(snapshot, new(redactor)); err == nil {
		m.embeddedText, m.embeddings = text, m.service.embeddings(ctx, []string{text})
	}
	return nil
}

func (m *merge) plan(st *openStore, snapshot *corpus.Snapshot, _ time.Time) (memory.Records, changed, error) {
	var secret redactor
	sources, text, err := m.gather(snapshot, &secret)
	if err != nil {
		return memory.Records{}, changed{}, err
	}
	labels, err := m.labels(sources)
	if err != nil {
		return memory.Records{}, changed{}, err
	}
	if text != m.embeddedText {
		m.embeddings = nil
	}
	call := absorb.Call{Caller: m.caller, Source: sources[0].Source, Labels: labels, Force: m.Force}
	records, decision := absorb.Merge(snapshot, m.service.withFacts(st, call, snapshot, []string{text}, m.embeddings), sources)
	return records, changed{ID: decision.New, Redacted: secret.kinds}, mustSupersede(decision)
}

// gather returns the memories, and the new one's text.
func (m *merge) gather(snapshot *corpus.Snapshot, secret *redactor) (sources []*memory.Memory, text string, err error) {
	for _, id := range m.IDs {
		source, err := findWritable(snapshot, m.caller, id)
		if err != nil {
			return nil, "", err
		}
		if source.State() != memory.Active {
			return nil, "", fmt.Errorf("%w: memory %d is %s, and only live memories can be merged", ErrConflict, id, source.State())
		}
		sources = append(sources, source)
	}
	if text = joined(sources, m.Strategy); m.Content != nil {
		text = *m.Content
	} else if memory.CheckContent("content", text) != nil {
		return nil, "", memory.Invalid("content", "is needed, since the texts together are over %d characters", memory.MaxContentChars)
	}
	text, err = secret.content("content", text)
	return sources, text, err
}

func joined(sources []*memory.Memory, strategy MergeStrategy) string {
	if strategy == MergeReplace {
		return sources[len(sources)-1].Content
	}
	var texts []string
	seen := map[string]bool{}
	for _, source := range sources {
		if wording := memory.Wording(source.Content); !seen[wording] {
			texts, seen[wording] = append(texts, source.Content), true
		}
	}
	if strategy == MergePrepend {
		slices.Reverse(texts)
	}
	return strings.Join(texts, "\n\n---\n\n")
}

func (m *merge) labels(sources []*memory.Memory) (labels memory.Labels, err error) {
	mergedFrom, _ := memory.NewMetadata(map[string]any{"merged_from": m.IDs}) // a hundred ids fit
	layers := []memory.Metadata{mergedFrom}
	for _, source := range sources {
		labels.Tags, layers = append(labels.Tags, source.Tags...), append(layers, source.Metadata)
	}
	slices.Reverse(layers)
	if labels.Metadata, err = memory.Layered(layers...); err != nil {
		return labels, err
	}
	labels.Tags = memory.DistinctTags(labels.Tags)
	return labels, memory.TagPolicy{}.Check(labels.Tags)
}
