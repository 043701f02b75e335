package importer

import (
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var errOutOfIDs = memory.Invalid("file", "its memories would need ids above %d", int64(memory.MaxID))

// A filedKey is equal for two lines of a file if one repeats the other.
type filedKey struct {
	key    placedKey
	filing string
}

// Select decides which memories to write into the store that the snapshot shows,
// and returns how many of them need a new id. It may be called again, on a later snapshot.
func (p *Plan) Select(snapshot *corpus.Snapshot) (newIDs int64) {
	var index storeIndex
	if p.options.Strategy == store.Merge {
		index = indexStore(snapshot)
	}
	former := p.storedFormerly(index)
	p.heldFormerly = 0
	activeInFile := map[filedKey]*item{}
	for _, it := range p.order {
		it.action = written
		filed := filedKey{it.key, it.filing}
		stored := index.match(it.key)
		if stored == nil {
			if stored = it.heldFormerly(former); stored != nil {
				p.heldFormerly++
			}
		}
		switch {
		case p.options.Strategy == store.Replace:
		case it.state == memory.Purged:
			it.action = dropped
		case it.document.key != "" && p.options.Strategy == store.Merge:
			selectPart(snapshot, it, stored)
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
		return 0, errOutOfIDs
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
		staged[it.key.DuplicateKey] = staged[it.key.DuplicateKey] || it.action == written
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
