package corpus

import (
	"slices"

	"github.com/memweir/memweir/internal/vec"
)

const (
	// The centre is taken over the nearest candidates, which a search's limit does not change, and not over fewer than leastForCentre.
	mostForCentre, leastForCentre = candidatesPerLeg, 10
	// centreWeight is the share of a memory's cosine with the centre that it loses.
	centreWeight = 0.3
)

// A centre is the mean vector of the memories nearest to a query. It stands for what they all have in common,
// such as their project or their speakers' names, which says nothing of which one answers. The zero value has no effect.
type centre struct {
	snapshot *Snapshot
	mean     []int16
	count    int
	usual    float64 // the mean cosine of those memories with it
}

func (s *Snapshot) centreOf(candidates []*candidate) centre {
	var nearest []Hit
	for _, c := range candidates {
		if c.Cosine != nil {
			nearest = append(nearest, Hit{Memory: c.Memory, Score: *c.Cosine})
		}
	}
	if len(nearest) < leastForCentre {
		return centre{}
	}
	slices.SortFunc(nearest, bestFirst)
	nearest = nearest[:min(len(nearest), mostForCentre)]
	sums := make([]int, s.Dimension())
	for _, hit := range nearest {
		for i, x := range s.firstVector(hit.Memory.ID) {
			sums[i] += int(x)
		}
	}
	mean := make([]int16, len(sums))
	for i, total := range sums {
		mean[i] = int16(total / len(nearest)) //nolint:gosec // a mean of int16s
	}
	return centre{snapshot: s, mean: mean, count: len(nearest), usual: vec.Cosine(mean, mean)}
}

// firstVector takes a memory that has one.
func (s *Snapshot) firstVector(id int64) []int16 {
	return s.vectors.Vector(int(s.span(id).first))
}

// contrast is what a memory with a vector gains for being less like the centre than the nearest are. It is 0 on average.
func (c centre) contrast(id int64) float64 {
	if c.mean == nil {
		return 0
	}
	return centreWeight * (c.usual - vec.Cosine(c.mean, c.snapshot.firstVector(id)))
}

// mutualCosine is the mean cosine between two of the nearest memories.
func (c centre) mutualCosine() float64 {
	if c.mean == nil {
		return 0
	}
	return (float64(c.count)*c.usual - 1) / float64(c.count-1)
}
