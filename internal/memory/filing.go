package memory

import (
	"cmp"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

// A Filing records what the project rules said about a memory.
type Filing struct {
	ID    int64         `json:"id"`
	At    time.Time     `json:"at"`
	Rules []GateVerdict `json:"rules"` // a verdict is the project named, or pass
}

var filingKind = &kind[Filing]{
	name:    "filing",
	list:    func(r *Records) *[]Filing { return &r.Filings },
	ids:     func(f *Filing) []*int64 { return []*int64{&f.ID} },
	compare: func(a, b Filing) int { return cmp.Compare(a.ID, b.ID) },
	read:    readFiling,
	purge: func(f Filing, p *purge) {
		p.Filings = append(p.Filings, Filing{ID: f.ID, At: f.At, Rules: p.verdicts(f.Rules)})
	},
}

func readFiling(o *fields.Object) Records {
	o.Require("id", "at")
	return Records{Filings: []Filing{{ID: readID(o, "id"), At: o.Time("at"), Rules: fields.NestedList(o, "rules", readVerdict)}}}
}
