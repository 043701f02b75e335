package memory

import (
	"cmp"
	"slices"
)

// Records is a set of things that a store holds: what a commit writes, or what a
// load returns. Of two entries for the same thing, the later counts. Each list has its entry in kinds.
type Records struct {
	Memories    []*Memory // their retirements travel in States
	States      []StateChange
	Vectors     []Vector
	Links       []Link
	Decisions   []Decision
	Edits       []Edit
	Filings     []Filing
	Attachments []Attachment
	Modules     []Module
	Chunks      []Chunk
}

// Add appends other's records.
func (r *Records) Add(other Records) {
	for _, k := range kinds {
		k.add(r, &other)
	}
}

// Len returns the number of records.
func (r Records) Len() (count int) {
	for _, k := range kinds {
		count += k.count(&r)
	}
	return count
}

// EachID visits the ids by which records refer to memories, and visit may change them.
// It leaves out memories, states and vectors, which are a memory's own parts.
func (r Records) EachID(visit func(id *int64)) {
	r.Memories, r.States, r.Vectors = nil, nil, nil
	for _, k := range kinds {
		k.eachID(&r, visit)
	}
}

// Latest returns the last version of each record, in a fixed order, and gives the memories
// their retirements. It reuses r's lists and changes its memories.
func (r Records) Latest() Records {
	for _, k := range kinds {
		k.keepLatest(&r)
	}
	for _, state := range r.States {
		if i, found := slices.BinarySearchFunc(r.Memories, state.ID, func(m *Memory, id int64) int { return cmp.Compare(m.ID, id) }); found {
			r.Memories[i].Retirements = state.Retirements
		}
	}
	return r
}

// DropObsolete removes, from the Latest of a whole store, the records that are erased or that nothing uses.
func (r *Records) DropObsolete() {
	for _, k := range kinds {
		k.dropObsolete(r)
	}
}
