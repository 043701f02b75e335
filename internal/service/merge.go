package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// mergeMemories returns a new memory, with all their tags, that supersedes each of them through the gates, or changes nothing.
func mergeMemories(ctx context.Context, c host.Call, r api.MergeRequest) (api.Change, error) {
	return (&merge{MergeRequest: r, call: c}).commit(ctx, "merge", r)
}

// A merge is a request on its way to a commit.
type merge struct {
	api.MergeRequest
	call host.Call
	// check, which may be nil, has further rules for the sources and the new text.
	check func(snapshot *corpus.Snapshot, sources []*memory.Memory, text string) error

	embeddedText string
	embeddings   []memory.Embedding
}

// commit takes what the receipt hashes.
func (m *merge) commit(ctx context.Context, operation string, request any) (api.Change, error) {
	if len(slices.Compact(slices.Sorted(slices.Values(m.IDs)))) < len(m.IDs) {
		return api.Change{}, memory.Invalid("ids", "must name each memory once")
	}
	if err := checkNewContent(m.Content); err != nil {
		return api.Change{}, err
	}
	if err := checkForce(m.call, m.Force); err != nil {
		return api.Change{}, err
	}
	embed := func() error {
		snapshot, err := m.call.Snapshot(ctx)
		if err == nil {
			m.embedOn(ctx, snapshot)
		}
		return err
	}
	return change{operation: operation, key: m.Key, request: request, prepare: embed, plan: m.plan, stores: true}.commit(ctx, m.call)
}

// embedOn leaves a request that cannot be met to the plan, since its key may have a receipt.
func (m *merge) embedOn(ctx context.Context, snapshot *corpus.Snapshot) {
	if sources, text, err := m.gather(snapshot, new(secrets.Redactor)); err == nil {
		labels, _ := m.labels(sources) // the plan meets the same error
		m.embeddedText, m.embeddings = text, m.call.Embeddings(ctx, []string{labels.Metadata.Passage(text)})
	}
}

func (m *merge) plan(snapshot *corpus.Snapshot, _ time.Time) (memory.Records, changeReceipt, error) {
	var redactor secrets.Redactor
	sources, text, err := m.gather(snapshot, &redactor)
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	labels, err := m.labels(sources)
	if err != nil {
		return memory.Records{}, changeReceipt{}, err
	}
	if text != m.embeddedText {
		m.embeddings = nil
	}
	call := absorb.Call{Source: sources[0].Source, Labels: labels, Force: m.Force}
	records, decision := absorb.Merge(snapshot, withFacts(m.call, snapshot, call, []string{text}, m.embeddings), sources)
	return records, changeReceipt{ID: decision.New, Redacted: redactor.Kinds}, mustSupersede(decision)
}

// gather returns the memories, and the new one's text.
func (m *merge) gather(snapshot *corpus.Snapshot, redactor *secrets.Redactor) (sources []*memory.Memory, text string, err error) {
	for _, id := range m.IDs {
		source, err := findWritable(m.call, snapshot, id)
		if err != nil {
			return nil, "", err
		}
		if err := checkUnprotected(snapshot, source); err != nil {
			return nil, "", err
		}
		if err := checkPlain(source); err != nil {
			return nil, "", err
		}
		if source.State() != memory.Active {
			return nil, "", fmt.Errorf("%w: memory %d is %s, and only live memories can be merged", api.ErrConflict, id, source.State())
		}
		if other := slices.IndexFunc(sources, func(s *memory.Memory) bool { return claimsDiffer(s, source) }); other >= 0 {
			return nil, "", fmt.Errorf("%w: memories %d and %d have different values of metadata.claim_key, and a change to one claim would retire both; "+
				"take one key off first", api.ErrConflict, sources[other].ID, id)
		}
		sources = append(sources, source)
	}
	if text = joined(sources, m.Strategy); m.Content != nil {
		text = *m.Content
	} else if memory.CheckContent("content", text) != nil {
		return nil, "", memory.Invalid("content", "is needed, since the texts together are over %d characters", memory.MaxContentChars)
	}
	if text, err = redactor.Content("content", text); err == nil && m.check != nil {
		err = m.check(snapshot, sources, text)
	}
	return sources, text, err
}

func claimsDiffer(a, b *memory.Memory) bool {
	x, y := a.Metadata.ClaimKey(), b.Metadata.ClaimKey()
	return x != y && x != "" && y != ""
}

func joined(sources []*memory.Memory, strategy api.MergeStrategy) string {
	if strategy == api.MergeReplace {
		return sources[len(sources)-1].Content
	}
	var texts []string
	seen := map[string]bool{}
	for _, source := range sources {
		if wording := memory.Wording(source.Content); !seen[wording] {
			texts, seen[wording] = append(texts, source.Content), true
		}
	}
	if strategy == api.MergePrepend {
		slices.Reverse(texts)
	}
	return strings.Join(texts, "\n\n---\n\n")
}

func (m *merge) labels(sources []*memory.Memory) (labels memory.Labels, err error) {
	mergedFrom, _ := memory.NewMetadata(map[string]any{"merged_from": m.IDs}) // a hundred ids fit
	layers := []memory.Metadata{mergedFrom}
	for _, source := range sources {
		own := source.Unenriched()
		labels.Tags, layers = append(labels.Tags, own.Tags...), append(layers, own.Metadata)
	}
	slices.Reverse(layers)
	if labels.Metadata, err = memory.Layered(layers...); err != nil {
		return labels, err
	}
	labels.Tags = memory.DistinctTags(labels.Tags)
	return labels, memory.TagPolicy{}.Check(labels.Tags)
}
