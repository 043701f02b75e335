package memory

import (
	"cmp"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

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

var linkKind = &kind[Link]{
	name:       "link",
	list:       func(r *Records) *[]Link { return &r.Links },
	inSnapshot: true,
	ids:        func(l *Link) []*int64 { return []*int64{&l.From, &l.To} },
	part:       func(l Link) string { return fmt.Sprintf("%d %s %d", l.From, l.Type, l.To) },
	compare: func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type))
	},
	encode: func(l Link, row *Row) error {
		if l.Reason == "" { // a purge of the other end need not find it
			row.OtherID = 0
		}
		return row.setJSON(nil, l)
	},
	read: readLink,
	purge: func(l Link, p *purge) {
		if l.Reason != "" {
			l.Reason = ""
			p.Links = append(p.Links, l)
		}
	},
	noun:  func(l Link) string { return fmt.Sprintf("a %s link", l.Type) },
	check: checkLinks,
}

func readLink(o *fields.Object) Records {
	link := Link{CreatedAt: o.Time("created_at"), Reason: o.Text("reason"), RemovedAt: o.Time("removed_at")}
	link.From, link.To = readEnds(o, "from", "to")
	link.Type = fields.Choice(o, "type", "", LinkTypes...)
	return Records{Links: []Link{link}}
}

// checkLinks holds supersedes links and superseded states to each other.
func checkLinks(c *integrity, r Records) {
	linked := map[int64]bool{}
	for _, l := range r.Links {
		switch {
		case l.Type != LinkSupersedes || l.Removed():
		case c.successors[l.To] == l.From:
			linked[l.To] = true
		default:
			c.report("a link says that memory %d supersedes %d, whose state says otherwise", l.From, l.To)
		}
	}
	for _, m := range r.Memories {
		if m.Successor() != 0 && !linked[m.ID] {
			c.report("memory %d is superseded by %d without a link", m.ID, m.Successor())
		}
	}
}
