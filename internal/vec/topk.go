package vec

import (
	"cmp"
	"math"
	"slices"
)

// Hit is a label and the cosine of its best row.
type Hit struct {
	Label  int64
	Cosine float64
}

// TopK returns the k best distinct labels, best first, with ties going to the higher label. A
// label may own several rows; its best counts. accept filters before the cut, and is asked only
// about rows that would enter the k best found so far; nil accepts all. It panics if the matrix
// has rows and query has another dimension.
//
// Cosines are always exact, and so is the choice of labels below 4,096 rows. A larger matrix is
// searched through its sketches, which on rare occasions miss a row close to the cut. The result
// depends on the list of rows, but not on the appends that made it or on the CPU.
func (m Matrix) TopK(query []int16, k int, accept func(label int64) bool) []Hit {
	return m.search(m.Len(), query, k, accept, func(r *ranking, p *probe) { r.rankAll(&m, query, p) })
}

// TopKAmong is TopK over the given rows alone, which must ascend. Its cost follows their number, up to about that of TopK.
func (m Matrix) TopKAmong(rows []int32, query []int16, k int, accept func(label int64) bool) []Hit {
	return m.search(len(rows), query, k, accept, func(r *ranking, p *probe) { r.rankAmong(&m, rows, query, p) })
}

// rowsPerHit is the fewest rows for each hit wanted at which sketches save time.
const rowsPerHit = 32

// search has rank give a ceiling to that many rows, and scores those that may reach the cut.
func (m *Matrix) search(rows int, query []int16, k int, accept func(label int64) bool, rank func(*ranking, *probe)) []Hit {
	if k <= 0 || rows == 0 {
		return nil
	}
	mustMatch(len(query), m.dim)
	var p *probe
	if m.frame != nil && rows >= frameBlocks*blockRows && k <= rows/rowsPerHit {
		p = m.frame.probe(query)
	}
	r := rankings.Get().(*ranking)
	defer rankings.Put(r)
	r.blocks = r.blocks[:0]
	rank(r, p)
	s := search{matrix: m, query: query, accept: accept, best: topLabels{k: k, place: make(map[int64]int), bar: math.MinInt32}}
	r.visit(&s)
	for i := max(0, s.queued-prefetchRows); i < s.queued; i++ {
		s.score(s.queue[i%prefetchRows])
	}
	return s.best.hits()
}

// A search scores the rows that a ranking visits.
type search struct {
	matrix *Matrix
	query  []int16
	accept func(label int64) bool
	best   topLabels
	queue  [prefetchRows]int // a ring of the rows whose vectors are being fetched
	queued int               // how many rows have entered it
}

func (s *search) consider(row int) {
	if len(s.best.heap) < s.best.k { // Any score would enter, so a rejected row's vector need not be read.
		if label := s.matrix.label(row); s.accept == nil || s.accept(label) {
			s.best.offer(candidate{label, s.matrix.dot(row, s.query)}, nil)
		}
		return
	}
	prefetch(s.matrix.vector(row))
	slot := &s.queue[s.queued%prefetchRows]
	if s.queued >= prefetchRows {
		s.score(*slot)
	}
	*slot = row
	s.queued++
}

func (s *search) score(row int) {
	if dot := s.matrix.dot(row, s.query); dot >= s.best.bar {
		s.best.offer(candidate{s.matrix.label(row), dot}, s.accept)
	}
}

func (m *Matrix) dot(row int, query []int16) int32 {
	var dot [1]int32
	dots(dot[:], query, m.vector(row))
	return clampDot(dot[0])
}

type candidate struct {
	label int64
	dot   int32
}

// compare is positive if c ranks above other.
func (c candidate) compare(other candidate) int {
	return cmp.Or(cmp.Compare(c.dot, other.dot), cmp.Compare(c.label, other.label))
}

// topLabels keeps the k best labels offered so far.
type topLabels struct {
	k     int
	heap  []candidate   // the worst is first
	place map[int64]int // each label's index in heap
	bar   int32         // no lower dot can enter
}

func (l *topLabels) offer(c candidate, accept func(label int64) bool) {
	if len(l.heap) == l.k && c.compare(l.heap[0]) <= 0 {
		return
	}
	at, held := l.place[c.label]
	switch {
	case held:
		if c.dot > l.heap[at].dot {
			l.sink(at, c)
		}
	case accept != nil && !accept(c.label):
		return
	case len(l.heap) < l.k:
		l.heap = append(l.heap, c)
		l.raise(len(l.heap)-1, c)
	default:
		delete(l.place, l.heap[0].label)
		l.sink(0, c)
	}
	if len(l.heap) == l.k {
		l.bar = l.heap[0].dot
	}
}

// raise stores c at index at, or as much nearer the root as the heap's order needs.
func (l *topLabels) raise(at int, c candidate) {
	for at > 0 && c.compare(l.heap[(at-1)/2]) < 0 {
		l.set(at, l.heap[(at-1)/2])
		at = (at - 1) / 2
	}
	l.set(at, c)
}

// sink stores c at index at, or as much nearer the leaves as the heap's order needs.
func (l *topLabels) sink(at int, c candidate) {
	for child := 2*at + 1; child < len(l.heap); child = 2*at + 1 {
		if child+1 < len(l.heap) && l.heap[child+1].compare(l.heap[child]) < 0 {
			child++
		}
		if c.compare(l.heap[child]) < 0 {
			break
		}
		l.set(at, l.heap[child])
		at = child
	}
	l.set(at, c)
}

func (l *topLabels) set(at int, c candidate) {
	l.heap[at] = c
	l.place[c.label] = at
}

// hits returns the labels kept, best first, and leaves l unusable.
func (l *topLabels) hits() []Hit {
	slices.SortFunc(l.heap, func(a, b candidate) int { return b.compare(a) })
	hits := make([]Hit, len(l.heap))
	for i, c := range l.heap {
		hits[i] = Hit{c.label, cosineOf(c.dot)}
	}
	return hits
}
