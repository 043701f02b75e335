package corpus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// candidatesPerLeg is the least number that each leg offers for fusion.
	candidatesPerLeg = 50
	// dateWeight is what the right time adds to a score: as much as 0.3 of cosine.
	dateWeight = 0.1
	// toldOf is how long after a time people still tell of it.
	toldOf = 7 * 24 * time.Hour
)

// A Query is one hybrid search.
type Query struct {
	Text   string
	Vector []int16 // nil searches by keyword alone
	Limit  int
	// VectorWeight, from 0 to 1, is the cosine's share of a score. Nil lets the evidence set the shares, and adds further signals.
	VectorWeight *float64
	// During, unless nil, favours the memories of that time.
	During *dates.Range
	// Recap is set if the query asks for nothing but what happened then, to which all memories of that time are relevant.
	Recap bool
	// Relevance, unless nil, gives a reranker's logit for each text, or nil if it cannot.
	Relevance func(texts []string) []float64
	// OnlyRelevant leaves out the hits that are not Relevant, before the cut at Limit.
	OnlyRelevant bool
	// BeyondModel says that the model does not know the language of Text, so that only words can make a hit Relevant.
	BeyondModel bool
	// Subject, unless "", promises that Accept takes only memories about that subject or nobody, which spares a look at the others.
	Subject string
	// Accept holds every filter, state and access included. Both legs ask it before their cut.
	Accept func(*memory.Memory) bool
}

// A Hit is a memory that a search found, with its scores.
type Hit struct {
	Memory *memory.Memory
	Cosine *float64 // nil where there is no vector to compare
	Score  float64  // between 0 and 1; only its order means anything
	// Relevant tells whether the memory plausibly bears on the query. All do if the query has no words.
	Relevant bool
}

// Search returns the best memories by both legs' scores together, with ties to the newer.
// A memory whose whole text is the query comes first.
// Of two in open conflict, the newer comes first unless the query chooses the older.
// A query without words gets the newest memories.
func (s *Snapshot) Search(q Query) []Hit {
	words := keyword.ParseQuery(q.Text)
	if words.Empty() {
		return s.everything(q)
	}
	s = s.narrowed(q.Subject).withFewTexts()
	words = s.expand(words, q)
	hits := s.withSecondHop(s.score(q, words, s.shortlist(words, q)), q, words)
	if q.Relevance != nil {
		rescore(hits, q.Relevance)
	}
	q.quotedFirst(hits)
	if q.OnlyRelevant {
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return !hit.Relevant })
	}
	return s.newerFirst(hits, q, words)
}

func sortHits(hits []Hit) { slices.SortFunc(hits, bestFirst) }

func bestFirst(a, b Hit) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return memory.LatestFirst(a.Memory, b.Memory)
}

// quotes reports whether the query is the memory's whole text, but for letter case and the mark that ends it.
func (q Query) quotes(m *memory.Memory) bool {
	bare := func(text string) string { return strings.TrimRight(strings.TrimSpace(text), ".?! \n") }
	return strings.EqualFold(bare(q.Text), bare(m.Content))
}

// quotedFirst moves the texts that were asked for to the front of sorted hits, and gives them the best score.
// BM25 ignores word order and stop words, and favours a shorter text or a repeated word.
func (q Query) quotedFirst(hits []Hit) {
	front := 0
	for i, hit := range hits {
		if q.quotes(hit.Memory) {
			hit.Score = hits[0].Score
			copy(hits[front+1:], hits[front:i])
			hits[front] = hit
			front++
		}
	}
}

// shortlist returns both legs' best, the texts that the query quotes, and as many again from the time that the query mentions.
func (s *Snapshot) shortlist(words keyword.Query, q Query) []int64 {
	perLeg := max(candidatesPerLeg, 2*q.Limit)
	ids := append(s.candidates(words, q, perLeg), s.quoted(q)...)
	if q.During == nil {
		return ids
	}
	dated := q
	dated.Accept = func(m *memory.Memory) bool { return q.dateScore(m) > 0 && q.Accept(m) }
	return append(ids, s.WhereOccurred(q.During.From, q.During.To.Add(toldOf)).withFewTexts().candidates(words, dated, perLeg)...)
}

// withThreads adds the candidates' neighbours in their threads, each id once, and returns the neighbours of each.
func (s *Snapshot) withThreads(ids []int64, accept func(*memory.Memory) bool) (all []int64, neighbourTurns map[int64][]neighbourTurn) {
	neighbourTurns = make(map[int64][]neighbourTurn, len(ids))
	visit := func(id int64) {
		if _, seen := neighbourTurns[id]; !seen {
			all, neighbourTurns[id] = append(all, id), s.neighbourTurns(s.Get(id), accept)
		}
	}
	for _, id := range ids {
		visit(id)
		for _, l := range neighbourTurns[id] {
			visit(l.id)
		}
	}
	return all, neighbourTurns
}

// dateScore is 1 for a memory from the time that the query mentions, and a half for one from soon after.
func (q Query) dateScore(m *memory.Memory) float64 {
	switch since := m.OccurredAt().Sub(q.During.To); {
	case q.During.Contains(m.OccurredAt()):
		return 1
	case since > 0 && since < toldOf:
		return 0.5
	}
	return 0
}

func (q Query) withDate(score float64, m *memory.Memory) float64 {
	if q.During == nil {
		return score
	}
	return (score + dateWeight*q.dateScore(m)) / (1 + dateWeight)
}

// Neighbours returns the q.Limit nearest memories by vector and as many by keyword, by ascending id.
func (s *Snapshot) Neighbours(q Query) []*memory.Memory {
	var found []*memory.Memory
	for _, id := range s.withFewTexts().candidates(keyword.ParseQuery(q.Text), q, q.Limit) {
		found = append(found, s.Get(id))
	}
	return found
}

func (s *Snapshot) candidates(words keyword.Query, q Query, perLeg int) []int64 {
	withText := func(m *memory.Memory) bool { return m.Content != "" && q.Accept(m) }
	accept := func(id int64) bool { return s.accepted(id, withText) != nil }
	ids, few := s.subjectCandidates(words, q, perLeg, accept)
	if few {
		return ids
	}
	ids = s.bestByKeyword(words, perLeg, accept)
	if q.Vector != nil {
		for _, hit := range s.nearest(q.Vector, perLeg, withText) {
			ids = append(ids, hit.Label)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// bestByKeyword first hopes that accept takes most of the best, since it has to read each memory that it is asked about.
func (s *Snapshot) bestByKeyword(words keyword.Query, k int, accept func(int64) bool) (ids []int64) {
	hoped := k + k/2
	best := s.text.TopK(words, hoped, func(id int64) bool { return !s.passesOver(id) })
	for _, hit := range best {
		if len(ids) < k && accept(hit.ID) {
			ids = append(ids, hit.ID)
		}
	}
	if len(ids) == k || len(best) < hoped {
		return ids
	}
	ids = ids[:0]
	for _, hit := range s.text.TopK(words, k, accept) {
		ids = append(ids, hit.ID)
	}
	return ids
}

// Unrelated reports whether a hit of the usual weight has next to nothing in common with the query.
func (h Hit) Unrelated() bool {
	return !h.Relevant && h.Cosine != nil && h.Score < fuse(new(0.2), 0, 1, vectorWeight)
}
