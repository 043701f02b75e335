package corpus

import "math"

const (
	// rerankDepth is how many of the best hits a reranker reads. Its time grows in step.
	rerankDepth = 30
	// rerankWeight is a reranker's share beside the usual score, which knows threads and dates.
	rerankWeight = 0.5
	// logitScale keeps a cross-encoder's logits, from about -12 to 12, apart at both ends.
	logitScale = 4
)

// rescore mixes a reranker's logits into the scores of sorted hits. Those it did not read stay behind those it did.
func rescore(hits []Hit, relevance func(texts []string) []float64) {
	texts := make([]string, min(len(hits), rerankDepth))
	for i := range texts {
		texts[i] = hits[i].Memory.KeywordText()
	}
	logits := relevance(texts)
	if logits == nil {
		return
	}
	for i := range hits {
		hits[i].Score *= 1 - rerankWeight
		if i < len(logits) {
			hits[i].Score += rerankWeight / (1 + math.Exp(-logits[i]/logitScale))
		}
	}
	sortHits(hits)
}
