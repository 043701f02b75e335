package corpus

import (
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// A conflictRanker orders the sides of open conflicts among the hits of one search.
type conflictRanker struct {
	snapshot *Snapshot
	query    Query
	words    keyword.Query
	ranked   []Hit
	placed   map[int64]bool
	wordings map[int64]keyword.Wording
}

// newerFirst returns the first q.Limit hits. Unless the query chooses the older side of an open conflict,
// the newer is moved up, or brought in, to just before it, and takes over its score and its mark.
func (s *Snapshot) newerFirst(hits []Hit, q Query, words keyword.Query) []Hit {
	r := conflictRanker{snapshot: s, query: q, words: words, ranked: make([]Hit, 0, min(len(hits), q.Limit)),
		placed: map[int64]bool{}, wordings: map[int64]keyword.Wording{}}
	for _, hit := range hits {
		r.place(hit)
	}
	return r.ranked[:min(len(r.ranked), q.Limit)]
}

func (r *conflictRanker) full() bool { return len(r.ranked) >= r.query.Limit }

func (r *conflictRanker) place(hit Hit) {
	m := hit.Memory
	if r.placed[m.ID] || r.full() {
		return
	}
	r.placed[m.ID] = true
	conflicts := r.snapshot.ConflictsOf(m.ID)
	slices.SortFunc(conflicts, func(a, b Conflict) int { return memory.LatestFirst(a.New, b.New) })
	for _, c := range conflicts {
		if c.Old.Same(m) && !r.placed[c.New.ID] && !r.full() && r.query.Accept(c.New) && !r.choosesOld(c) {
			r.place(Hit{Memory: c.New, Cosine: r.snapshot.Cosine(r.query.Vector, c.New.ID), Score: hit.Score, Relevant: hit.Relevant})
		}
	}
	r.ranked = append(r.ranked, hit)
}

// choosesOld reports whether the query asks for the older side: by its whole text, by its time, or by words that set it apart.
func (r *conflictRanker) choosesOld(c Conflict) bool {
	q := r.query
	if q.quotes(c.Old) && !q.quotes(c.New) {
		return true
	}
	if q.During != nil && q.During.Contains(c.Old.OccurredAt()) && !q.During.Contains(c.New.OccurredAt()) {
		return true
	}
	scores := r.snapshot.text.TermScores(r.words, []int64{c.Old.ID, c.New.ID})
	lead := r.words.Lead(scores[0], scores[1])
	return !lead.Empty() && lead.Names(r.wording(c.Old), r.wording(c.New))
}

func (r *conflictRanker) wording(m *memory.Memory) keyword.Wording {
	if _, known := r.wordings[m.ID]; !known {
		r.wordings[m.ID] = keyword.NewWording(m.Passage())
	}
	return r.wordings[m.ID]
}
