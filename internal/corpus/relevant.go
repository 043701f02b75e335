package corpus

import "slices"

// A hit's support is its cosine, on the default model's scale, plus the conviction of its words.
const (
	// someSupport is what the best hit must have for any to be relevant.
	someSupport = 0.34
	// clearSupport makes a hit relevant wherever it ranks.
	clearSupport = 0.46
	// One of the first doubtfulHits needs only shareOfBest of the best hit's support, and at least leastSupport.
	doubtfulHits, shareOfBest, leastSupport = 7, 0.6, 0.27
	// leastFullMatch is the coverage from which a memory with all of the query's words is relevant. A mere near match has less.
	leastFullMatch = 0.25
	// coverageAsCosine is the share of its coverage that stands in for a missing cosine.
	coverageAsCosine = 0.8
)

// unrelatedCosines gives, for each calibrated model, the cosine that means what 0 does under the default one.
var unrelatedCosines = map[string]float64{
	"sentence-transformers/all-MiniLM-L6-v2":                      0,
	"sentence-transformers/all-MiniLM-L12-v2":                     0,
	"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 0.05,
	"intfloat/e5-small-v2":                                        0.72,
}

// unrelatedCosine takes another model to be like the default one, unless it puts all memories close together.
func unrelatedCosine(model string, nearest centre) float64 {
	const usual, crowded, highest = 0.3, 0.6, 0.75 // the first two are mutual cosines
	if cosine, calibrated := unrelatedCosines[model]; calibrated {
		return cosine
	}
	if mutual := nearest.mutualCosine(); mutual >= crowded {
		return min(highest, (mutual-usual)/(1-usual))
	}
	return 0
}

// markRelevant takes the candidates in the order of their scores.
func (r *scorer) markRelevant() {
	supports, best := make([]float64, len(r.candidates)), 0.0
	for i, c := range r.candidates {
		supports[i] = r.support(c)
		best = max(best, supports[i])
	}
	for i, support := range supports {
		plausible := i < doubtfulHits && best >= someSupport && support >= max(leastSupport, shareOfBest*best)
		r.candidates[i].Relevant = plausible || support >= clearSupport
	}
}

func (r *scorer) support(c *candidate) float64 {
	q, coverage := r.query, r.coverage(c.terms)
	similarity := coverageAsCosine * coverage
	if c.cosine != nil && !q.BeyondModel {
		similarity = 1 - (1-*c.cosine)/r.scale
	}
	support := max(0, similarity) + r.conviction(c.terms)
	hasAllWords := coverage >= leastFullMatch && !slices.Contains(c.terms, 0)
	if hasAllWords || q.quotes(c.Memory) || q.Recap && q.During != nil && q.During.Contains(c.Memory.OccurredAt()) {
		return max(support, clearSupport)
	}
	return support
}
