package corpus

// relevantCosines are the least cosines at which a memory bears on a query, by embedding model.
var relevantCosines = map[string]float64{
	"sentence-transformers/all-MiniLM-L6-v2":  0.3,
	"sentence-transformers/all-MiniLM-L12-v2": 0.3,
	"intfloat/e5-small-v2":                    0.81,
}

// relevant reports whether a memory with that cosine and that share of the query's words plausibly bears on the query.
func (s *Snapshot) relevant(cosine *float64, coverage float64) bool {
	least, calibrated := relevantCosines[s.Head().Model]
	if !calibrated {
		least = 0.3
	}
	return coverage >= 0.5 || cosine != nil && *cosine >= least
}
