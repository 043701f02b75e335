package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge/llm"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// notEnrichedWarning names no cause, so that a repeat of the write's key gets the same reply.
const notEnrichedWarning = "it is stored, but not enriched: the LLM was too slow or gave no usable answer; `memweir enrich` tries again"

// usualEnriched is the limit of a request that gives none.
const usualEnriched = 20

var errChangedMeanwhile = errors.New("it changed while the model read it")

// enrichStored enriches the next memories that the caller may write. Each is a commit of its own, so an interruption loses only the answers in flight.
func enrichStored(ctx context.Context, c host.Call, r api.EnrichRequest) (api.Enriched, error) {
	if err := c.CheckLLM("enrich"); err != nil {
		return api.Enriched{}, err
	}
	w, end, err := c.BeginWrite(r.Key, "enrich", r)
	if err != nil {
		return api.Enriched{}, err
	}
	defer end()
	refreshed, err := c.Refresh(ctx, w.Key())
	if err != nil {
		return api.Enriched{}, err
	}
	if receipt, found := refreshed.Receipts[w.Key()]; found {
		return commit.ResultIn[api.Enriched](receipt, w)
	}
	accept, err := resolveFilter(c, refreshed.Snapshot, api.Filter{Project: r.Project})
	if err != nil {
		return api.Enriched{}, err
	}
	var waiting []*memory.Memory
	for m := range refreshed.Snapshot.From(int64(r.After) + 1) {
		if accept(m) && enrichable(c, m) {
			waiting = append(waiting, m)
		}
	}
	failures := enrichEach(ctx, c, pageOf(waiting, 0, cmp.Or(r.Limit, usualEnriched)))
	result := api.Enriched{Enriched: []int64{}, Failed: []api.NotEnriched{}, Remaining: len(waiting) - len(failures), LastID: r.After}
	for i, failure := range failures {
		if result.LastID = int(waiting[i].ID); failure == nil {
			result.Enriched = append(result.Enriched, waiting[i].ID)
		} else {
			result.Failed = append(result.Failed, api.NotEnriched{ID: waiting[i].ID, Reason: failure.Error()})
		}
	}
	return commit.Do(ctx, w, func(*corpus.Snapshot) (store.Change, api.Enriched, error) { return store.Change{}, result, nil })
}

// enrichWritten enriches the memories that a write has stored, if that is turned on, and returns those
// that still lack it. It runs after the commit, so it cannot fail the write. A repeat of a key asks no model.
func enrichWritten(ctx context.Context, c host.Call, w *commit.Write, ids ...int64) (lacking []int64) {
	if !c.EnrichWrites {
		return nil
	}
	waiting := func() []*memory.Memory {
		snapshot, err := c.OwnSnapshot(ctx)
		if err != nil {
			return nil
		}
		return slices.DeleteFunc(api.Each(ids, snapshot.Get), func(m *memory.Memory) bool { return !enrichable(c, m) })
	}
	if w.Landed() {
		fresh := waiting()
		failures := enrichEach(ctx, c, fresh)
		if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
			c.Log.Warn("could not enrich a new memory", "store", c.Name, "id", fresh[i].ID, "error", failures[i])
		}
	}
	return api.Each(waiting(), func(m *memory.Memory) int64 { return m.ID })
}

// enrichOutcomes is enrichWritten for an absorb, and adds its warnings to the outcomes.
func enrichOutcomes(ctx context.Context, c host.Call, w *commit.Write, outcomes []absorb.Outcome) {
	var stored []int64
	for _, outcome := range outcomes {
		if outcome.Stored {
			stored = append(stored, outcome.MemoryID)
		}
	}
	lacking := enrichWritten(ctx, c, w, stored...)
	for i, outcome := range outcomes {
		if outcome.Stored && slices.Contains(lacking, outcome.MemoryID) {
			outcomes[i].Warnings = append(slices.Clip(outcome.Warnings), notEnrichedWarning)
		}
	}
}

func enrichable(c host.Call, m *memory.Memory) bool {
	return m != nil && c.Caller.MayWrite(m) && m.AwaitsEnrichment()
}

// enrichEach returns the error, or nil, of each of the first memories: those that there was time for. The errors quote nothing.
func enrichEach(ctx context.Context, c host.Call, memories []*memory.Memory) []error {
	return askEach(ctx, memories, func(m *memory.Memory) error {
		enrichment, err := llm.Enrich(ctx, c.LLM, m.Passage(), tagsOnOffer(c, m), redact)
		if err != nil {
			return err
		}
		var refusal error
		_, err = commit.Internal(ctx, c.Queue, func(snapshot *corpus.Snapshot) (change store.Change, _ api.None, _ error) {
			change.Records, refusal = planEnrichment(c, snapshot.Get(m.ID), m.Content, enrichment)
			return change, api.None{}, refusal
		})
		if err != nil && !errors.Is(err, refusal) {
			return errors.New("it could not be saved: " + api.ErrorOf(c.Explain(err)).Message)
		}
		return err
	})
}

// planEnrichment takes the memory as it is now, which may be nil, and the text that the model read.
func planEnrichment(c host.Call, m *memory.Memory, text string, enrichment memory.Enrichment) (memory.Records, error) {
	if m != nil && m.Content == text && m.State() == memory.Active && !m.AwaitsEnrichment() { // Another run was first.
		return memory.Records{}, nil
	}
	if !enrichable(c, m) || m.Content != text {
		return memory.Records{}, errChangedMeanwhile
	}
	labels, err := m.Enriched(enrichment)
	if err != nil {
		return memory.Records{}, err
	}
	return m.Relabel(labels, m.Access, memory.Timestamp(time.Now()), c.Caller.Name()), nil
}

// tagsOnOffer leaves out the tags under another declared project, whose filter would then find the memory.
func tagsOnOffer(c host.Call, m *memory.Memory) []string {
	return slices.DeleteFunc(slices.Clone(c.EnrichTags), func(tag string) bool {
		first, _, _ := strings.Cut(strings.ToLower(tag), "/")
		return first != m.Project && slices.Contains(c.Projects, first)
	})
}
