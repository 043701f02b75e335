package importer

import (
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A placedKey is a wording in its scope, under a heading.
type placedKey struct {
	memory.DuplicateKey
	heading string
}

func placedKeyOf(m *memory.Memory) placedKey {
	return placedKey{m.DuplicateKey(), m.Metadata.Heading()}
}

// A storeIndex finds the store's memory that a line repeats.
type storeIndex struct {
	byPlace map[placedKey]*memory.Memory
	headed  map[memory.DuplicateKey]*memory.Memory // under whichever heading
	former  map[placedKey]*memory.Memory           // what release 0.1.0 made of Markdown
}

func indexStore(snapshot *corpus.Snapshot) storeIndex {
	index := storeIndex{make(map[placedKey]*memory.Memory, snapshot.Len()), map[memory.DuplicateKey]*memory.Memory{}, map[placedKey]*memory.Memory{}}
	for m := range snapshot.WithActivity(time.Time{}).All() {
		if m.State() == memory.Purged {
			continue
		}
		key := placedKeyOf(m)
		if index.byPlace[key] = better(index.byPlace[key], m); key.heading != "" {
			index.headed[key.DuplicateKey] = better(index.headed[key.DuplicateKey], m)
		}
		if m.Source == memory.SourceMarkdown && !isFragment(m) {
			index.former[key] = better(index.former[key], m)
		}
	}
	return index
}

// match follows memory.SameScope: only two different headings part two memories.
func (s storeIndex) match(key placedKey) *memory.Memory {
	if key.heading == "" {
		return better(s.headed[key.DuplicateKey], s.byPlace[key])
	}
	return better(s.byPlace[placedKey{DuplicateKey: key.DuplicateKey}], s.byPlace[key])
}

// better returns the memory with the higher matchRank, or else b. Either may be nil.
func better(a, b *memory.Memory) *memory.Memory {
	if b == nil || a != nil && matchRank(a) > matchRank(b) {
		return a
	}
	return b
}

// expired reports whether a memory is retired only because its time ran out. Nobody has then said that it is wrong.
func expired(m *memory.Memory) bool {
	deletion, _ := m.InForce(memory.Deleted)
	_, superseded := m.InForce(memory.Superseded)
	return deletion.Expired && !superseded
}

// matchRank orders the store's memories by how well they stand for a line that repeats them.
func matchRank(m *memory.Memory) int {
	switch {
	case m.State() == memory.Active:
		return 2
	case expired(m):
		return 0
	}
	return 1
}
