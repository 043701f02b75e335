package corpus

import (
	"cmp"
	"iter"
	"slices"
	"unsafe"

	"github.com/tidwall/btree"
)

// A table is a sorted map in two layers: entries in a snapshot file, and what has changed since in RAM.
// Only a copy that no snapshot has yet may be changed.
type table[K, V any] struct {
	compare func(a, b K) int

	stored []K              // ascending; an index in it is a slot
	value  func(slot int) V // nil if V has no size

	changes *btree.BTreeG[entry[K, V]]
	masked  *btree.BTreeG[K] // the stored keys that have been set or deleted
}

type entry[K, V any] struct {
	value V
	key   K
}

// A set is a table of keys alone.
type set[K any] = table[K, struct{}]

func newTable[K, V any](compare func(a, b K) int) table[K, V] {
	immutable := btree.Options{NoLocks: true}
	return table[K, V]{
		compare: compare,
		changes: btree.NewBTreeGOptions(func(a, b entry[K, V]) bool { return compare(a.key, b.key) < 0 }, immutable),
		masked:  btree.NewBTreeGOptions(func(a, b K) bool { return compare(a, b) < 0 }, immutable),
	}
}

func newSet[K any](compare func(a, b K) int) set[K] { return newTable[K, struct{}](compare) }

func newTableByID[V any]() table[int64, V] { return newTable[int64, V](cmp.Compare[int64]) }

// detach makes t a copy that shares all it can with the original.
func (t *table[K, V]) detach() { t.changes, t.masked = t.changes.Copy(), t.masked.Copy() }

func (t *table[K, V]) len() int { return len(t.stored) - t.masked.Len() + t.changes.Len() }

// heapBytes counts the trees' entries, with the slack in their nodes.
func (t *table[K, V]) heapBytes() int64 {
	return int64(t.changes.Len()+t.masked.Len()) * int64(unsafe.Sizeof(entry[K, V]{})) * 9 / 4
}

// slot returns the place of the first stored key that is not below key.
func (t *table[K, V]) slot(key K) (_ int, found bool) {
	if ids, byID := any(&t.stored).(*[]int64); byID {
		return slotOf(*ids, *any(&key).(*int64))
	}
	return slices.BinarySearchFunc(t.stored, key, t.compare)
}

// slotOf first looks where an id is if none before it is missing.
func slotOf(ids []int64, id int64) (_ int, found bool) {
	if len(ids) == 0 || id < ids[0] {
		return 0, false
	}
	latest := int(min(id-ids[0], int64(len(ids)-1)))
	if ids[latest] == id {
		return latest, true
	}
	return slices.BinarySearch(ids[:latest+1], id)
}

func (t *table[K, V]) isMasked(key K) bool {
	_, masked := t.masked.Get(key)
	return masked
}

func (t *table[K, V]) inRAM(key K) bool {
	_, changed := t.changes.Get(entry[K, V]{key: key})
	return changed
}

func (t *table[K, V]) storedValue(slot int) (value V) {
	if t.value != nil {
		value = t.value(slot)
	}
	return value
}

func (t *table[K, V]) get(key K) (_ V, found bool) {
	if slot, stored := t.slot(key); stored && !t.isMasked(key) {
		return t.storedValue(slot), true
	}
	changed, found := t.changes.Get(entry[K, V]{key: key})
	return changed.value, found
}

func (t *table[K, V]) put(key K, value V) {
	t.mask(key)
	t.changes.Set(entry[K, V]{value, key})
}

// add is put for a set.
func (t *table[K, V]) add(key K) { t.put(key, *new(V)) }

func (t *table[K, V]) delete(key K) (found bool) {
	_, changed := t.changes.Delete(entry[K, V]{key: key})
	return t.mask(key) || changed
}

// mask reports whether it has hidden a stored key.
func (t *table[K, V]) mask(key K) bool {
	if _, stored := t.slot(key); !stored {
		return false
	}
	_, already := t.masked.Set(key)
	return !already
}

// all yields the entries, ascending.
func (t *table[K, V]) all() iter.Seq2[K, V] { return t.merge(t.slotsFrom(0, 1), t.changes.Scan, 1) }

// ascend yields the entries from a key on.
func (t *table[K, V]) ascend(from K) iter.Seq2[K, V] {
	slot, _ := t.slot(from)
	return t.merge(t.slotsFrom(slot, 1), func(visit func(entry[K, V]) bool) { t.changes.Ascend(entry[K, V]{key: from}, visit) }, 1)
}

// descend yields the entries from a key down.
func (t *table[K, V]) descend(from K) iter.Seq2[K, V] {
	slot, found := t.slot(from)
	if !found {
		slot--
	}
	return t.merge(t.slotsFrom(slot, -1), func(visit func(entry[K, V]) bool) { t.changes.Descend(entry[K, V]{key: from}, visit) }, -1)
}

// first returns the first key that the entries yield.
func first[K, V any](entries iter.Seq2[K, V]) (key K, found bool) {
	for key := range entries {
		return key, true
	}
	return key, false
}

// A cursor returns the next slot, or -1 after the last.
type cursor func() int

func (t *table[K, V]) slotsFrom(slot, step int) func() cursor {
	return func() cursor {
		next := slot
		return func() int {
			if next < 0 || next >= len(t.stored) {
				return -1
			}
			next += step
			return next - step
		}
	}
}

// merge yields stored entries and changes in one order, which both have: ascending if direction is 1, descending if it is -1.
func (t *table[K, V]) merge(slots func() cursor, changes iter.Seq[entry[K, V]], direction int) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		next := slots()
		slot := next()
		storedBefore := func(end *K) bool {
			for ; slot >= 0 && (end == nil || direction*t.compare(t.stored[slot], *end) < 0); slot = next() {
				if key := t.stored[slot]; !t.isMasked(key) && !yield(key, t.storedValue(slot)) {
					return false
				}
			}
			return true
		}
		for change := range changes {
			if !storedBefore(&change.key) || !yield(change.key, change.value) {
				return
			}
		}
		storedBefore(nil)
	}
}

func values[K, V any](entries iter.Seq2[K, V]) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range entries {
			if !yield(value) {
				return
			}
		}
	}
}

func (t *table[K, V]) keys() []K {
	keys := make([]K, 0, t.len())
	keysAlone := *t
	keysAlone.value = nil
	for key := range keysAlone.all() {
		keys = append(keys, key)
	}
	return keys
}
