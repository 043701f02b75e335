package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A batch is one create for each entry, which share a commit.
type batch struct {
	host.Call
	creates []*absorption
}

// A batchReceipt is what the store keeps of a batch. It quotes nothing, as a purge leaves it.
type batchReceipt struct {
	IDs      []int64  `json:"ids"`
	Redacted []string `json:"redacted,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// createBatch stores every entry as create would, each seeing those before it, or else none.
func createBatch(ctx context.Context, c host.Call, r api.BatchRequest) (api.CreatedBatch, error) {
	entries, err := api.ParseBatch(r.Entries)
	if err != nil {
		return api.CreatedBatch{}, err
	}
	b, err := newBatch(c, r.Filing, entries)
	if err != nil {
		return api.CreatedBatch{}, err
	}
	for _, a := range b.creates {
		a.request.CodeState = r.CodeState
	}
	r.Entries, _ = json.Marshal(entries) // so that a repeat may order its keys otherwise; what was decoded can be encoded
	w, end, err := c.BeginWrite(r.Key, "batch", api.Hashed(r))
	if err != nil {
		return api.CreatedBatch{}, err
	}
	defer end()
	if err := b.prepare(ctx); err != nil {
		return api.CreatedBatch{}, err
	}
	receipt, err := commit.Do(ctx, w, b.plan)
	if err != nil {
		return api.CreatedBatch{}, err
	}
	for _, id := range enrichWritten(ctx, c, w, receipt.IDs...) {
		receipt.Warnings = append(receipt.Warnings, fmt.Sprintf("entries[%d]: %s", slices.Index(receipt.IDs, id), notEnrichedWarning))
	}
	return b.reply(ctx, receipt)
}

func newBatch(c host.Call, shared api.Filing, entries []api.BatchEntry) (*batch, error) {
	if _, err := newAbsorption(c, absorbRequest{AbsorbRequest: api.AbsorbRequest{Filing: shared}}); err != nil { // no entry's fault
		return nil, err
	}
	b := &batch{Call: c}
	for i, entry := range entries {
		filing := shared
		filing.Project, filing.Tags, filing.Metadata = cmp.Or(entry.Project, shared.Project), entry.Tags, entry.Metadata
		a, err := newAbsorption(c, absorbRequest{api.AbsorbRequest{Facts: []string{entry.Content}, Filing: filing}, true})
		if err != nil {
			return nil, api.EntryError(i, err)
		}
		b.creates = append(b.creates, a)
	}
	return b, nil
}

// prepare takes the secrets out, and embeds all entries at once.
func (b *batch) prepare(ctx context.Context) error {
	var passages []string
	for i, a := range b.creates {
		if err := a.redact(); err != nil {
			return api.EntryError(i, err)
		}
		passages = append(passages, a.base.Labels.Metadata.Passage(a.facts[0]))
	}
	for i, embedding := range b.Embeddings(ctx, passages) {
		b.creates[i].embeddings = []memory.Embedding{embedding}
	}
	return nil
}

func (b *batch) plan(snapshot *corpus.Snapshot) (all store.Change, receipt batchReceipt, _ error) {
	policy := b.Policy(snapshot)
	for i, a := range b.creates {
		a.policy = policy
		change, created, err := a.plan(snapshot, nil)
		if err != nil {
			return store.Change{}, batchReceipt{}, api.EntryError(i, err)
		}
		outcome := created.Outcomes[0]
		// No program relies on a batch taking such a tag.
		if forged := a.base.Labels.WithSectionFiled(outcome.Project).ForgedTags(outcome.Project); len(forged) > 0 {
			return store.Change{}, batchReceipt{}, api.EntryError(i, memory.RefuseTypedTag(forged[0]))
		}
		receipt.IDs, receipt.Redacted = append(receipt.IDs, outcome.MemoryID), append(receipt.Redacted, outcome.Redacted...)
		for _, warning := range outcome.Warnings {
			receipt.Warnings = append(receipt.Warnings, fmt.Sprintf("entries[%d]: %s", i, warning))
		}
		all.Add(change.Records)
		snapshot = snapshot.With(change.Records)
	}
	receipt.Redacted = slices.Compact(slices.Sorted(slices.Values(receipt.Redacted)))
	return all, receipt, nil
}

func (b *batch) reply(ctx context.Context, receipt batchReceipt) (api.CreatedBatch, error) {
	reply := api.CreatedBatch{Count: len(receipt.IDs), Redacted: api.OrEmpty(receipt.Redacted), Warnings: receipt.Warnings}
	for _, id := range receipt.IDs {
		m, err := showWritten(ctx, b.Call, id)
		if err != nil {
			return api.CreatedBatch{}, err
		}
		reply.Memories = append(reply.Memories, m.Memory)
	}
	return reply, nil
}
