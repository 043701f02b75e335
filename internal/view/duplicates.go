package view

import (
	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// Duplicates are clusters of memories that say the same, the closest first.
type Duplicates struct {
	Clusters []Cluster `json:"clusters"`
	Total    int       `json:"total"`
	// Candidates counts the pairs that reached the threshold, and Judged those that the judge read.
	Candidates int `json:"candidates"`
	Judged     int `json:"judged"`
}

// A Cluster is memories that one merge could replace, oldest first.
type Cluster struct {
	IDs        []int64  `json:"ids"`
	Similarity float64  `json:"similarity"` // of its closest pair
	Memories   []Memory `json:"memories"`
}

// NewDuplicates keeps the clusters' order.
func NewDuplicates(d service.Duplicates) Duplicates {
	clusters := each(d.Clusters, func(c service.Cluster) Cluster {
		return Cluster{each(c.Memories, func(m *memory.Memory) int64 { return m.ID }), c.Pairs[0].Similarity, Memories(c.Memories)}
	})
	return Duplicates{clusters, d.Total, d.Candidates, d.Judged}
}

// Similarity says what a request's own rule for near-duplicates found. It is empty without one.
type Similarity struct {
	// DedupHit says that nothing was stored, and that the reply's memory is the one that was there.
	DedupHit        *bool            `json:"dedup_hit,omitempty"`
	DedupScore      *float64         `json:"dedup_score,omitempty"`
	DedupThreshold  *float64         `json:"dedup_threshold,omitempty"`
	SimilarExisting *SimilarExisting `json:"similar_existing,omitempty"`
}

// A SimilarExisting is the memory that a new one came close to.
type SimilarExisting struct {
	Side
	Score float64 `json:"score"`
}

// NewSimilarity takes the request's rule, and what it found, which may be nil.
func NewSimilarity(rule absorb.Similarity, found *absorb.Similar, texts Texts) Similarity {
	if rule == (absorb.Similarity{}) {
		return Similarity{}
	}
	s := Similarity{DedupHit: new(found != nil && found.Action == absorb.Skip), DedupThreshold: rule.DedupThreshold}
	if found != nil {
		s.SimilarExisting = &SimilarExisting{Side{found.ID, texts(found.ID)}, found.Score}
	}
	if *s.DedupHit {
		s.DedupScore, s.DedupThreshold = &found.Score, &found.Threshold
	}
	return s
}
