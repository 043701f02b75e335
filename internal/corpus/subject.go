package corpus

import (
	"cmp"
	"iter"
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// maxScoredDirectly is the most memories that a search scores one by one, instead of asking the whole store's indexes.
const maxScoredDirectly = 4096

// subjectKeys file a memory under each of its subjects, or under "" if it has none.
func subjectKeys(m *memory.Memory) iter.Seq[hashedID] {
	return func(yield func(hashedID) bool) {
		if len(m.Subjects) == 0 {
			yield(hashedID{hashOf(""), m.ID})
		}
		for _, name := range m.Subjects {
			if !yield(hashedID{hashOf(name), m.ID}) {
				return
			}
		}
	}
}

// concerning yields the ids of the memories that may be about the subject, and then of those that may be about nobody.
func (s *Snapshot) concerning(subject string) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, name := range []string{subject, ""} {
			for id := range filedUnder(&s.subjects, hashOf(name)) {
				if !yield(id) {
					return
				}
			}
		}
	}
}

// ScoredFor returns the snapshot with keyword scores that go only by what a caller bound to a subject may read, since
// a word's weight would otherwise tell how many other people's memories hold it. Queries must accept no other memory.
func (s *Snapshot) ScoredFor(reader memory.Caller) *Snapshot {
	view := *s
	view.text = s.text.ScoredAmong(func(yield func(int64) bool) {
		readable := s.WhereReadable(reader)
		for id := range s.concerning(reader.Subject) {
			if !readable.passesOver(id) && (!s.memories.inRAM(id) || reader.MayRead(s.Get(id))) && !yield(id) {
				return
			}
		}
	})
	return &view
}

// fewConcerning collects concerning, unless there is no subject or it yields more than maxScoredDirectly.
func (s *Snapshot) fewConcerning(subject string) (ids []int64, few bool) {
	if subject == "" {
		return nil, false
	}
	for id := range s.concerning(subject) {
		if ids = append(ids, id); len(ids) > maxScoredDirectly {
			return nil, false
		}
	}
	return ids, true
}

// narrowed returns the snapshot for one search, with keyword work that follows the memories about the subject or nobody, if those are few.
func (s *Snapshot) narrowed(subject string) *Snapshot {
	ids, few := s.fewConcerning(subject)
	if !few {
		return s
	}
	view := *s
	view.text = s.text.Narrowed(slices.Values(ids))
	return &view
}

// subjectCandidates is candidates at a cost that follows the memories about q.Subject or nobody. It declines if those are many.
func (s *Snapshot) subjectCandidates(words keyword.Query, q Query, perLeg int, accept func(int64) bool) (best []int64, few bool) {
	ids, few := s.fewConcerning(q.Subject)
	if !few {
		return nil, false
	}
	ids = slices.DeleteFunc(ids, func(id int64) bool { return !accept(id) })
	var byKeyword, byVector []keyword.Hit
	for i, terms := range s.text.TermScores(words, ids) {
		hit := keyword.Hit{ID: ids[i]}
		for _, score := range terms {
			hit.Score += score
		}
		if hit.Score > 0 {
			byKeyword = append(byKeyword, hit)
		}
		if cosine := s.Cosine(q.Vector, hit.ID); cosine != nil {
			byVector = append(byVector, keyword.Hit{ID: hit.ID, Score: *cosine})
		}
	}
	for _, leg := range [][]keyword.Hit{byKeyword, byVector} {
		slices.SortFunc(leg, func(a, b keyword.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ID, a.ID)) })
		for _, hit := range leg[:min(len(leg), perLeg)] {
			best = append(best, hit.ID)
		}
	}
	slices.Sort(best)
	return slices.Compact(best), true
}
