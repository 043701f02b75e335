package absorb

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// OnSimilar is what to do with a fact that is close to a live memory.
type OnSimilar string

// The choices.
const (
	Warn          OnSimilar = "warn" // store it, and name that memory
	Skip          OnSimilar = "skip"
	MergeMetadata OnSimilar = "merge_metadata" // store it, with that memory's metadata under its own
)

const (
	usualDedupThreshold   = 0.92
	usualSimilarThreshold = 0.8
)

// Similarity is a caller's own rule for near-duplicates. It goes by cosine alone, before any
// judge. The zero value has none. It is part of a request's hash.
type Similarity struct {
	// Dedup skips a fact at DedupThreshold. It is implied by that, unless OnSimilar takes the threshold for its own.
	Dedup              *bool     `json:"dedup,omitempty"`
	DedupThreshold     *float64  `json:"dedup_threshold,omitempty"`
	OnSimilar          OnSimilar `json:"on_similar,omitempty"`
	OnSimilarThreshold *float64  `json:"on_similar_threshold,omitempty"`
}

// Check refuses a rule that makes no sense.
func (s Similarity) Check() error {
	if !slices.Contains([]OnSimilar{"", Warn, Skip, MergeMetadata}, s.OnSimilar) {
		return memory.Invalid("on_similar", "must be warn, skip or merge_metadata")
	}
	if s.OnSimilar == "" && s.OnSimilarThreshold != nil {
		return memory.Invalid("on_similar_threshold", "needs on_similar")
	}
	if err := CheckThreshold("dedup_threshold", s.DedupThreshold); err != nil {
		return err
	}
	return CheckThreshold("on_similar_threshold", s.OnSimilarThreshold)
}

// CheckThreshold refuses a least cosine outside 0 to 1. It may be nil.
func CheckThreshold(field string, threshold *float64) error {
	if threshold == nil || 0 <= *threshold && *threshold <= 1 {
		return nil
	}
	return memory.Invalid(field, "must be from 0 to 1")
}

// at returns what to do at that cosine, or "", and the threshold that it reached.
func (s Similarity) at(cosine float64) (OnSimilar, float64) {
	lent := s.Dedup == nil && s.OnSimilar != "" && s.OnSimilarThreshold == nil
	dedup := *cmp.Or(s.Dedup, new(s.DedupThreshold != nil && !lent))
	if least := *cmp.Or(s.DedupThreshold, new(usualDedupThreshold)); dedup && cosine >= least {
		return Skip, least
	}
	if lent {
		s.OnSimilarThreshold = s.DedupThreshold
	}
	if least := *cmp.Or(s.OnSimilarThreshold, new(usualSimilarThreshold)); cosine >= least {
		return s.OnSimilar, least
	}
	return "", 0
}

// A Similar is the live memory that a fact came close to, under the caller's Similarity.
type Similar struct {
	ID        int64     `json:"id"`
	Score     float64   `json:"score"` // the cosine, or 1 for the same words
	Threshold float64   `json:"threshold"`
	Action    OnSimilar `json:"action"`
}

// similarTo returns the nearest live memory of m's scope, if the call has a rule and it reaches that.
func (p *planner) similarTo(m *memory.Memory, embedding memory.Embedding) *Similar {
	if p.call.Similarity == (Similarity{}) {
		return nil
	}
	nearest := p.snapshot.Alike(m, embedding, 1, p.eligible)
	if len(nearest) == 0 {
		return nil
	}
	similar := Similar{ID: nearest[0].Memory.ID, Score: nearest[0].Score}
	if similar.Action, similar.Threshold = p.call.Similarity.at(similar.Score); similar.Action == "" {
		return nil
	}
	return &similar
}

// absorbSimilar follows the caller's rule.
func (p *planner) absorbSimilar(m *memory.Memory, embedding memory.Embedding, similar *Similar) (outcome Outcome) {
	old, note := p.snapshot.Get(similar.ID), fmt.Sprintf("similar to #%d (%.2f)", similar.ID, similar.Score)
	if similar.Action == Skip {
		outcome = p.skip(old, note+", so skipped as asked")
		outcome.Similar = similar
		return outcome
	}
	if similar.Action == MergeMetadata {
		if merged, err := memory.Layered(old.Metadata, m.Metadata); err == nil {
			m.Metadata, note = merged, note+", whose metadata it takes"
		} else {
			note += ", whose metadata does not fit beside its own"
		}
	}
	outcome = p.absorbDraft(m, embedding)
	outcome.Similar, outcome.Reason = similar, outcome.Reason+"; "+note
	return outcome
}
