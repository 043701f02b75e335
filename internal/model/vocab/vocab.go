// Package vocab is a hash table from a token's spelling to its id, held in arrays that a file can map.
package vocab

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/memweir/memweir/internal/model/codec"
)

// A Table is immutable.
type Table struct {
	spellings string // end to end
	slots     []slot // a power of two, with linear probing
}

// A slot of length 0 is free.
type slot struct {
	start, length uint32
	id            int32
}

// New takes at most n spellings with their ids. Of equal spellings the last counts, and an empty one is left out.
func New(n int, ids iter.Seq2[string, int32]) Table {
	t := Table{slots: make([]slot, 1<<bits.Len(uint(n+n/2)))}
	var all strings.Builder
	for spelling, id := range ids {
		*t.place(spelling) = slot{uint32(all.Len()), uint32(len(spelling)), id}
		all.WriteString(spelling)
		t.spellings = all.String()
	}
	return t
}

// Find returns a spelling's id.
func (t *Table) Find(spelling string) (id int32, found bool) {
	s := t.place(spelling)
	return s.id, s.length > 0
}

// place returns the spelling's slot, or the free one where it belongs. The hash is FNV-1a, which is the same in every process.
func (t *Table) place(spelling string) *slot {
	hash := uint32(2166136261)
	for i := range len(spelling) {
		hash = (hash ^ uint32(spelling[i])) * 16777619
	}
	for hash ^= hash >> 16; ; hash++ {
		s := &t.slots[hash&uint32(len(t.slots)-1)]
		if s.length == 0 || t.spellings[s.start:s.start+s.length] == spelling {
			return s
		}
	}
}

// Transfer writes or reads t.
func (t *Table) Transfer(c *codec.Codec) {
	codec.String(c, &t.spellings)
	codec.Array(c, &t.slots)
}
