package importer

import (
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A filedKey is equal for two lines of a file if one repeats the other.
type filedKey struct {
	key    memory.DuplicateKey
	filing string
}

// Select decides which memories to write into the store that the snapshot shows,
// and returns how many of them need a new id. It may be called again, on a later snapshot.
func (p *Plan) Select(snapshot *corpus.Snapshot) (newIDs int64) {
	var inStore map[memory.DuplicateKey]*memory.Memory
	if p.options.Strategy == store.Merge {
		inStore = duplicateKeys(snapshot)
	}
	activeInFile := map[filedKey]*item{}
	for _, it := range p.order {
		it.action = written
		filed := filedKey{it.key, it.filing}
		switch stored := inStore[it.key]; {
		case p.options.Strategy == store.Replace:
		case it.state == memory.Purged:
			it.action = dropped
		case stored != nil && (!it.live || !expired(stored)):
			it.action, it.id, it.storedActive = inStoreAlready, stored.ID, stored.State() == memory.Active
		// Retired memories may repeat others: that is the history of going back to a value.
		case p.options.Strategy != store.Merge || it.state != memory.Active:
		case activeInFile[filed] != nil:
			it.action, it.original = repeat, activeInFile[filed]
		default:
			activeInFile[filed] = it
		}
		if p.needsID(it) {
			newIDs++
		}
	}
	return newIDs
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

// duplicateKeys prefers, among equals, the best matchRank and then the highest id.
func duplicateKeys(snapshot *corpus.Snapshot) map[memory.DuplicateKey]*memory.Memory {
	keys := make(map[memory.DuplicateKey]*memory.Memory, snapshot.Len())
	for m := range snapshot.All() {
		key := m.DuplicateKey()
		if known := keys[key]; m.State() != memory.Purged && (known == nil || matchRank(m) >= matchRank(known)) {
			keys[key] = m
		}
	}
	return keys
}

func (p *Plan) needsID(it *item) bool {
	return it.action == written && (p.options.Strategy != store.Replace || it.fileID == 0)
}

// Number gives the selected memories their ids: a replace keeps the file's, and
// new ones count up from first, or from past the file's. It returns the next free id.
func (p *Plan) Number(first int64) (next int64, err error) {
	next = first
	if p.options.Strategy == store.Replace {
		next = max(next, p.file.Header().NextID)
		for _, it := range p.order {
			it.id, next = it.fileID, max(next, it.fileID+1)
		}
	}
	for _, it := range p.order {
		switch {
		case p.needsID(it):
			it.id, next = next, next+1
		case it.action == repeat:
			it.id = it.original.id
		}
	}
	if next > memory.MaxID+1 {
		return 0, memory.Invalid("file", "its memories would need ids above %d", int64(memory.MaxID))
	}
	return next, nil
}

// Overtaken returns a test of whether a merge would now write a duplicate, because
// others have stored one of its memories since the snapshot that Select saw.
func (p *Plan) Overtaken(since *corpus.Snapshot) func(*corpus.Snapshot) bool {
	if p.options.Strategy != store.Merge {
		return func(*corpus.Snapshot) bool { return false }
	}
	staged, firstUnseen := map[memory.DuplicateKey]bool{}, since.Head().NextID
	for _, it := range p.order {
		staged[it.key] = staged[it.key] || it.action == written
	}
	return func(now *corpus.Snapshot) bool {
		for m := range now.From(firstUnseen) {
			if staged[m.DuplicateKey()] {
				return true
			}
		}
		return false
	}
}
