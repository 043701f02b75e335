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
// about rows that come close to the top k; nil accepts all. It panics if the matrix has rows and
// query has another dimension.
//
// Cosines are always exact, and so is the choice of labels below 4,096 rows. A larger matrix is
// searched through its sketches, which on rare occasions miss a row close to the cut. The result
// depends on the list of rows, but not on the appends that made it or on the CPU.
func (m Matrix) TopK(query []int16, k int, accept func(label int64) bool) []Hit {
	if k <= 0 || m.Len() == 0 {
		return nil
	}
	mustMatch(len(query), m.dim)
	best := topLabels{k: k, place: make(map[int64]int), bar: math.MinInt32}
	if m.frame != nil && k <= m.Len()/rowsPerHit {
		m.searchSketches(&best, query, accept)
	} else {
		for _, b := range m.full {
			b.scan(&best, query, accept)
		}
	}
	m.tail.scan(&best, query, accept)
	return best.hits()
}

// TopKAmong is TopK over the given rows alone, which must ascend, at a cost that follows their number.
func (m Matrix) TopKAmong(rows []int32, query []int16, k int, accept func(label int64) bool) []Hit {
	if k <= 0 || len(rows) == 0 {
		return nil
	}
	best := topLabels{k: k, place: make(map[int64]int), bar: math.MinInt32}
	var dot [1]int32
	for _, row := range rows {
		dots(dot[:], query, m.Vector(int(row)))
		best.offer(candidate{m.Label(int(row)), clampDot(dot[0])}, accept)
	}
	return best.hits()
}

// rowsPerHit is the fewest rows for each hit wanted at which sketches save time.
const rowsPerHit = 32

// scan offers every row of b to best.
func (b block) scan(best *topLabels, query []int16, accept func(label int64) bool) {
	var buffer [blockRows]int32
	scores := buffer[:len(b.labels)]
	dots(scores, query, b.values)
	for row, dot := range scores {
		if dot = clampDot(dot); dot >= best.bar {
			best.offer(candidate{b.labels[row], dot}, accept)
		}
	}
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
