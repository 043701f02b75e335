package memory

// Records is a set of things that a store holds: what a commit writes, or what a
// load returns. Of two entries for the same thing, the later counts.
type Records struct {
	Memories  []*Memory // their retirements travel in States
	States    []StateChange
	Vectors   []Vector
	Links     []Link
	Decisions []Decision
	Edits     []Edit
	Filings   []Filing
	Modules   []Module
	Chunks    []Chunk
}

// Add appends other's records.
func (r *Records) Add(other Records) {
	r.Memories = append(r.Memories, other.Memories...)
	r.States = append(r.States, other.States...)
	r.Vectors = append(r.Vectors, other.Vectors...)
	r.Links = append(r.Links, other.Links...)
	r.Decisions = append(r.Decisions, other.Decisions...)
	r.Edits = append(r.Edits, other.Edits...)
	r.Filings = append(r.Filings, other.Filings...)
	r.Modules = append(r.Modules, other.Modules...)
	r.Chunks = append(r.Chunks, other.Chunks...)
}

// Len returns the number of records.
func (r Records) Len() int {
	return len(r.Memories) + len(r.States) + len(r.Vectors) + len(r.Links) + len(r.Decisions) + len(r.Edits) +
		len(r.Filings) + len(r.Modules) + len(r.Chunks)
}

// EachID visits the ids by which links, decisions, edits and filings refer to memories.
func (r Records) EachID(visit func(id *int64)) {
	for i := range r.Links {
		visit(&r.Links[i].From)
		visit(&r.Links[i].To)
	}
	for i := range r.Decisions {
		visit(&r.Decisions[i].New)
		visit(&r.Decisions[i].Old)
	}
	for i := range r.Edits {
		visit(&r.Edits[i].ID)
	}
	for i := range r.Filings {
		visit(&r.Filings[i].ID)
	}
}
