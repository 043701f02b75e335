package corpus

import (
	"cmp"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/corpus/keyword"
)

const (
	// vectorWeight is the cosine's share of a score; the keyword leg has the rest.
	vectorWeight = 0.5
	// coverageCurve makes a small part of the query count for less than its share.
	coverageCurve = 1.5
	// partialCurve does so for a note, whose vector says most of what a few plain words in common could.
	partialCurve = 4
	// specificWeight is what a name, number or identifier adds to its share of the query, since a vector blurs those.
	specificWeight = 0.7
	// fragmentLengthWeight sets a document's longer passages before its lead-ins and short list items.
	fragmentLengthWeight = 0.05
)

// evidence is what the two legs know of one memory.
type evidence struct {
	cosine *float64
	terms  []float64 // each query term's BM25 score
}

// A candidate is a hit that is being scored.
type candidate struct {
	Hit
	evidence   // with what its neighbours lend it
	own        evidence
	neighbours []neighbourTurn
	turn
}

// A scorer scores the candidates of one search. It goes only by memories that the query accepts.
type scorer struct {
	query      Query
	words      keyword.Query
	known      map[int64]evidence // each memory's own, for the candidates and their neighbours
	full       float64            // the keyword score of a full match
	candidates []*candidate
	specific   []bool // by term: whether it is a name, a number or an identifier
	centre     centre
	// scale brings what is added to a cosine to the range of the model's cosines, which starts at 1 - scale.
	scale float64
}

// score returns the memories of a shortlist and their neighbouring turns as hits, the best first.
func (s *Snapshot) score(q Query, words keyword.Query, shortlist []int64) []Hit {
	ids, neighbourTurns := s.withThreads(shortlist, q.Accept)
	r := scorer{query: q, words: words, candidates: make([]*candidate, len(ids))}
	r.known, r.full = s.evidenceOf(words, q.Vector, ids, neighbourTurns)
	for i, id := range ids {
		own := r.known[id]
		r.candidates[i] = &candidate{Hit: Hit{Memory: s.Get(id), Cosine: own.cosine}, own: own, neighbours: neighbourTurns[id]}
		r.candidates[i].evidence = own.withContext(r.candidates[i].neighbours, r.known)
	}
	r.specific, r.centre = r.specificTerms(), s.centreOf(r.candidates)
	r.scale = 1 - unrelatedCosine(s.Head().Model, r.centre)
	chat, best := s.conversationOf(&r), 1.0
	for _, c := range r.candidates {
		c.Score = q.withDate(r.fused(c, chat), c.Memory)
		best = max(best, c.Score)
	}
	slices.SortFunc(r.candidates, func(a, b *candidate) int { return bestFirst(a.Hit, b.Hit) })
	r.markRelevant()
	hits := make([]Hit, len(ids))
	for i, c := range r.candidates {
		hits[i] = c.Hit
		hits[i].Score = max(0, c.Score/best) // A turn's signals can add up to more than 1.
	}
	return hits
}

// evidenceOf scores the candidates and their neighbouring turns, and returns the keyword score of a full match.
func (s *Snapshot) evidenceOf(words keyword.Query, vector []int16, ids []int64, neighbourTurns map[int64][]neighbourTurn) (known map[int64]evidence, full float64) {
	ids = slices.Clone(ids)
	for _, around := range neighbourTurns {
		for _, l := range around {
			if _, listed := neighbourTurns[l.id]; !listed {
				ids = append(ids, l.id)
			}
		}
	}
	known, full = make(map[int64]evidence, len(ids)), s.text.FullScore(words)
	for i, terms := range s.text.TermScores(words, ids) {
		known[ids[i]] = evidence{cosine: s.Cosine(vector, ids[i]), terms: terms}
		full = max(full, sum(terms))
	}
	return known, full
}

func sum(scores []float64) (total float64) {
	for _, score := range scores {
		total += score
	}
	return total
}

// specificTerms goes by how the query writes each term, and by how the candidate does that matches the term best.
func (r *scorer) specificTerms() []bool {
	specific, named := r.words.Specific(r.query.Text), map[int64][]bool{}
	for i := range specific {
		var holder Hit
		for _, c := range r.candidates {
			if hit := (Hit{Memory: c.Memory, Score: c.own.terms[i]}); hit.Score > 0 && (holder.Memory == nil || bestFirst(hit, holder) < 0) {
				holder = hit
			}
		}
		if m := holder.Memory; m != nil && !specific[i] {
			if named[m.ID] == nil {
				named[m.ID] = r.words.NamedIn(m.Content, m.Tags)
			}
			specific[i] = named[m.ID][i]
		}
	}
	return specific
}

// coverage is the share of a full match that the terms reach. It is not measured against the best hit,
// so that one stray word in common does not outrank a memory that means the same.
func (r *scorer) coverage(terms []float64) float64 { return min(1, sum(terms)/r.full) }

// conviction is how far the matching words alone show that a memory is the one asked for, from 0 to 1.
// One plain word of several counts for next to nothing. Further words count, and so do all words together and specific ones.
func (r *scorer) conviction(terms []float64) float64 {
	coverage, specific := r.coverage(terms), 0.0
	further := max(0, coverage-slices.Max(terms)/r.full)
	if slices.Contains(terms, 0) {
		coverage = math.Pow(coverage, partialCurve)
	}
	for i, score := range terms {
		if r.specific[i] {
			specific += score / r.full
		}
	}
	return min(1, (coverage+further)/2+specificWeight*specific)
}

// fused is a candidate's score before its date counts. A query that sets the legs' weights gets just the legs.
func (r *scorer) fused(c *candidate, chat *conversation) float64 {
	if r.query.VectorWeight != nil {
		similarity := c.cosine
		if similarity != nil && len(c.neighbours) > 0 {
			similarity = new(max(-1, min(1, *similarity+chat.ownSignals(c))))
		}
		return fuse(similarity, r.coverage(c.terms), 1, *r.query.VectorWeight)
	}
	signals := 0.0
	if c.isTurn() {
		signals = chat.ownSignals(c) + chat.contextSignals(c)
	}
	words := math.Pow(r.coverage(c.terms), coverageCurve)
	if c.cosine == nil {
		return blend(words+signals, words, vectorWeight)
	}
	if !c.isTurn() && !chat.prevails {
		words = r.conviction(c.terms)
	}
	if c.Memory.IsFragment() {
		signals += fragmentLengthWeight * logLength(c.Memory.Passage())
	}
	return blend(*c.cosine+r.centre.contrast(c.Memory.ID)+r.scale*signals, r.scale*words, vectorWeight)
}

// logLength is 0 for a text of the usual length, and stops rising at four times that.
func logLength(text string) float64 {
	const usualBytes, longestBytes = 120, 480
	return math.Log(float64(min(max(len(text), 1), longestBytes)) / usualBytes)
}

// fuse is the plain sum of the two legs, of which the cosine has that weight.
func fuse(cosine *float64, keywordScore, fullScore, weight float64) float64 {
	coverage := math.Pow(keywordScore/fullScore, coverageCurve)
	return blend(*cmp.Or(cosine, &coverage), coverage, weight) // The coverage is the best guess for a memory that waits for its vector.
}

func blend(similarity, words, weight float64) float64 {
	return (weight*(similarity+1) + (1-weight)*words) / (1 + weight)
}
