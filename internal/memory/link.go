package memory

import "time"

// LinkType says how one memory bears on another.
type LinkType string

// The types of link.
const (
	LinkSupersedes  LinkType = "supersedes"
	LinkContradicts LinkType = "contradicts"
	LinkRelatedTo   LinkType = "related_to"
	LinkReferences  LinkType = "references"
	LinkImplements  LinkType = "implements"
	LinkExtends     LinkType = "extends"
	LinkSupports    LinkType = "supports"
)

// LinkTypes lists them all.
var LinkTypes = []LinkType{LinkSupersedes, LinkContradicts, LinkRelatedTo, LinkReferences, LinkImplements, LinkExtends, LinkSupports}

// A Link reads "From Type To". A removed link stays as a tombstone, so that other workers notice.
type Link struct {
	From      int64     `json:"from"`
	To        int64     `json:"to"`
	Type      LinkType  `json:"type"`
	CreatedAt time.Time `json:"created_at"`
	Reason    string    `json:"reason,omitempty"`
	RemovedAt time.Time `json:"removed_at,omitzero"`
}

// Removed reports whether the link is a tombstone.
func (l Link) Removed() bool { return !l.RemovedAt.IsZero() }

// Other returns the end of the link that is not id.
func (l Link) Other(id int64) int64 {
	if l.From == id {
		return l.To
	}
	return l.From
}

// The reasons that give a link a meaning of its own.
const (
	// ReasonNear marks a related_to link that can be settled as a conflict is.
	ReasonNear = "the judge could not rule it out"
	// ReasonRestated marks a supersedes link between two wordings of one fact.
	ReasonRestated = "a restatement"
)

// Settles reports whether the link shows that someone chose to keep both: a closed conflict, or an undone supersession.
func (l Link) Settles() bool {
	return l.Removed() && (l.Type == LinkContradicts || l.Type == LinkSupersedes)
}
