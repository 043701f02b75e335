package absorb

import (
	"cmp"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	usualDedupThreshold   = 0.92
	usualSimilarThreshold = 0.8
)

// actionAt returns what the rule says to do at that cosine, or "", and the threshold that it reached.
func actionAt(s api.Similarity, cosine float64) (api.OnSimilar, float64) {
	sharedThreshold := s.Dedup == nil && s.OnSimilar != "" && s.OnSimilarThreshold == nil
	dedup := *cmp.Or(s.Dedup, new(s.DedupThreshold != nil && !sharedThreshold))
	if least := *cmp.Or(s.DedupThreshold, new(usualDedupThreshold)); dedup && cosine >= least {
		return api.Skip, least
	}
	if sharedThreshold {
		s.OnSimilarThreshold = s.DedupThreshold
	}
	if least := *cmp.Or(s.OnSimilarThreshold, new(usualSimilarThreshold)); cosine >= least {
		return s.OnSimilar, least
	}
	return "", 0
}

// similarTo returns the nearest live memory of m's scope, if the call has a rule and it reaches that.
func (p *planner) similarTo(m *memory.Memory, embedding memory.Embedding) *api.Similar {
	if p.call.Similarity == (api.Similarity{}) {
		return nil
	}
	nearest := p.snapshot.Alike(m, embedding, 1, p.eligible)
	if len(nearest) == 0 {
		return nil
	}
	similar := api.Similar{ID: nearest[0].Memory.ID, Score: nearest[0].Score}
	if similar.Action, similar.Threshold = actionAt(p.call.Similarity, similar.Score); similar.Action == "" {
		return nil
	}
	if similar.Action == api.Skip && includes(p.namedPairs(m, embedding), nearest[0].Memory) { // The caller says that m replaces it.
		return nil
	}
	return &similar
}

// absorbSimilar follows the caller's rule.
func (p *planner) absorbSimilar(m *memory.Memory, embedding memory.Embedding, similar *api.Similar) (outcome Outcome) {
	old, note := p.snapshot.Get(similar.ID), fmt.Sprintf("similar to #%d (%.2f)", similar.ID, similar.Score)
	if similar.Action == api.Skip {
		outcome = p.skip(old, note+", so skipped as asked")
		outcome.Similar = similar
		return outcome
	}
	if similar.Action == api.MergeMetadata {
		if merged, err := memory.Layered(old.Unenriched().Metadata.Undated(), m.Metadata); err == nil {
			m.Metadata, note = merged, note+", whose metadata it takes"
		} else {
			note += ", whose metadata does not fit beside its own"
		}
	}
	outcome = p.absorbDraft(m, embedding)
	outcome.Similar, outcome.Reason = similar, outcome.Reason+"; "+note
	return outcome
}
