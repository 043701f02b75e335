package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge/llm"
	"github.com/memweir/memweir/internal/memory"
)

// A noteDraft is the model's word on one group.
type noteDraft struct {
	note, whyNot string
	err          error
}

// proposeMerges changes nothing. It proposes a note only if applyMerge would now make it.
func proposeMerges(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ConsolidateRequest) (api.Consolidation, error) {
	if err := c.CheckLLM("consolidate"); err != nil {
		return api.Consolidation{}, err
	}
	groups, err := mergeGroups(ctx, c, snapshot, r)
	if err != nil {
		return api.Consolidation{}, err
	}
	groups = groups[min(r.Offset, len(groups)):]
	drafts := askEach(ctx, pageOf(groups, 0, r.Limit), func(group []*memory.Memory) (d noteDraft) {
		d.note, d.whyNot, d.err = llm.Merge(ctx, cmp.Or(c.StrongLLM, c.LLM), contents(group), redact)
		return d
	})
	result := api.Consolidation{Proposals: []api.MergeProposal{}, Refused: []api.Unmerged{}, Failed: []api.Unmerged{}, Remaining: len(groups) - len(drafts)}
	for i, d := range drafts {
		ids := api.Each(groups[i], func(m *memory.Memory) int64 { return m.ID })
		if d.note != "" {
			d.whyNot = objection(ctx, c, snapshot, api.ApplyMergeRequest{IDs: ids, Content: d.note})
		}
		switch {
		case d.err != nil:
			result.Failed = append(result.Failed, api.Unmerged{IDs: ids, Reason: d.err.Error()})
		case d.whyNot != "":
			result.Refused = append(result.Refused, api.Unmerged{IDs: ids, Reason: d.whyNot, Content: d.note})
		default:
			sources := api.Each(groups[i], func(m *memory.Memory) api.Side { return api.Side{ID: m.ID, Content: m.Content} })
			result.Proposals = append(result.Proposals, api.MergeProposal{IDs: ids, Content: d.note, SourcesSHA256: sourcesDigest(groups[i]), Sources: sources})
		}
	}
	return result, ctx.Err()
}

// objection plans the merge, with its gates and modules, and returns why it would be refused, or "".
func objection(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ApplyMergeRequest) string {
	m := checkedMerge(c, r)
	m.embedOn(ctx, snapshot)
	if _, _, err := m.plan(snapshot, time.Time{}); err != nil {
		return strings.TrimPrefix(api.ErrorOf(err).Message, api.ErrConflict.Message+": ")
	}
	return ""
}

// applyMerge is a merge under consolidation's rules, which hold for a note that a person has edited too.
func applyMerge(ctx context.Context, c host.Call, r api.ApplyMergeRequest) (api.Change, error) {
	return checkedMerge(c, r).commit(ctx, "consolidate", r)
}

func checkedMerge(c host.Call, r api.ApplyMergeRequest) *merge {
	check := func(snapshot *corpus.Snapshot, sources []*memory.Memory, note string) error {
		if r.SourcesSHA256 != "" && r.SourcesSHA256 != sourcesDigest(sources) {
			return fmt.Errorf("%w: these ids do not have the texts that the note was proposed for", api.ErrConflict)
		}
		for i, m := range sources {
			if why := whyLeftOut(c, snapshot, m); why != "" {
				return fmt.Errorf("%w: memory %d %s", api.ErrConflict, m.ID, why)
			}
			for _, other := range sources[:i] {
				if why := whyApart(other, m); why != "" {
					return fmt.Errorf("%w: memories %d and %d %s", api.ErrConflict, other.ID, m.ID, why)
				}
			}
		}
		if faults := llm.Unfaithful(contents(sources), note); len(faults) > 0 {
			return fmt.Errorf("%w: the note %s", api.ErrConflict, strings.Join(faults, "; it "))
		}
		return nil
	}
	return &merge{MergeRequest: api.MergeRequest{Key: r.Key, IDs: r.IDs, Content: &r.Content}, call: c, check: check}
}

func contents(memories []*memory.Memory) []string {
	return api.Each(memories, func(m *memory.Memory) string { return m.Content })
}

// sourcesDigest does not depend on their order.
func sourcesDigest(sources []*memory.Memory) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", slices.Sorted(slices.Values(contents(sources))))))
}
