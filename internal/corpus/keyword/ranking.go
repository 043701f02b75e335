package keyword

import (
	"cmp"
	"container/heap"
	"slices"
)

// A Hit is a matching document with its BM25 score, which is positive.
type Hit struct {
	ID    int64
	Score float64
}

func bestFirst(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ID, a.ID))
}

// A ranking keeps the best accepted hits of those offered.
type ranking struct {
	limit  int
	accept func(id int64) bool
	hits   worstFirst
	floor  float64 // no lower score can enter
}

func (r *ranking) offer(hit Hit) {
	full := len(r.hits) == r.limit
	if full && bestFirst(hit, r.hits[0]) > 0 || r.accept != nil && !r.accept(hit.ID) {
		return
	}
	if full {
		r.hits[0] = hit
		heap.Fix(&r.hits, 0)
	} else {
		heap.Push(&r.hits, hit)
	}
	if len(r.hits) == r.limit {
		r.floor = r.hits[0].Score
	}
}

func (r *ranking) sorted() []Hit {
	slices.SortFunc(r.hits, bestFirst)
	return r.hits
}

// worstFirst implements heap.Interface.
type worstFirst []Hit

func (h *worstFirst) Len() int           { return len(*h) }
func (h *worstFirst) Less(i, j int) bool { return bestFirst((*h)[i], (*h)[j]) > 0 }
func (h *worstFirst) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *worstFirst) Push(hit any)       { *h = append(*h, hit.(Hit)) }

func (h *worstFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
