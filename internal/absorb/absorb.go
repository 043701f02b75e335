// Package absorb plans how facts become memories, and which old ones they retire.
// It reads a snapshot and returns records; it does no I/O and commits nothing.
//
// A supersession needs evidence about that exact pair, and must pass every gate.
// Similarity only finds candidates. In doubt, both memories stay live.
package absorb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// A Call is facts that arrive together and are filed alike.
type Call struct {
	Caller    memory.Caller
	Facts     []Fact
	Project   string
	Source    string
	Context   string
	Labels    memory.Labels
	Access    memory.Access
	Now       time.Time
	ExpiresAt time.Time
	// Explicit stores each fact as it is, with no look at duplicates or neighbours.
	Explicit bool
	// Similarity is the caller's own rule for near-duplicates.
	Similarity api.Similarity
	// Model made the facts' embeddings. It must be the store's, if the store has one.
	Model string
	// Floor is the cosine under which that model's pairs are unrelated, or nil if none is calibrated.
	Floor *float64
	// RelatedFloor is the higher cosine from which a pair that stays is linked.
	RelatedFloor float64
	// Judge answers at once, and is nil if there is none.
	Judge func(judge.Pair) judge.Answer
	// Modules is nil if the store has no gate.
	Modules Modules
	// Force overrules the modules.
	Force bool
}

// A Fact is one statement to remember.
type Fact struct {
	Text      string
	Embedding memory.Embedding // nil if no embedder answered
	// Project files it if the call names none, and Rules are what the project rules said.
	Project string
	Rules   []memory.GateVerdict
}

// An Outcome says what became of one fact.
type Outcome struct {
	Action  api.Action `json:"action"`
	Reason  string     `json:"reason"`
	Project string     `json:"project,omitempty"`
	// MemoryID is the memory that holds the fact: the new one if Stored, else its duplicate, if any.
	MemoryID   int64   `json:"memory_id,omitempty"`
	Stored     bool    `json:"stored"`
	Supersedes []int64 `json:"supersedes,omitempty"`
	Conflicts  []int64 `json:"conflicts,omitempty"`
	RelatedTo  int64   `json:"related_to,omitempty"`
	// Near are the memories, likeliest first, that stay beside it though the judge could not rule them out.
	Near []int64 `json:"near,omitempty"`
	// SupersededBy is the later fact behind which this one went into history.
	SupersededBy int64 `json:"superseded_by,omitempty"`
	// WordingID keeps a skipped restatement in history, from where it can be restored.
	WordingID int64 `json:"wording_id,omitempty"`
	// Similar is what the call's Similarity found.
	Similar *api.Similar `json:"similar,omitempty"`
	// Provisional says that the fact is to be judged again, as the judge's model has not read it.
	Provisional bool `json:"provisional,omitempty"`
	// Redacted are the kinds of secret that were taken out.
	Redacted []string `json:"redacted,omitempty"`
	// Lifetime is set if the fact changed when its duplicate expires.
	Lifetime *memory.LifetimeChange `json:"lifetime,omitempty"`
	// Warnings are about what was taken, but may not do what the caller meant. They quote nothing, as a purge leaves them.
	Warnings []string `json:"warnings,omitempty"`
}

// Plan returns the records that absorb the call into the snapshot, and each fact's
// outcome. Facts go in order, each seeing those before it.
func Plan(snapshot *corpus.Snapshot, call Call) (memory.Records, []Outcome, error) {
	p := newPlanner(snapshot, call)
	if err := p.resolveNamedTargets(); err != nil {
		return memory.Records{}, nil, err
	}
	for _, fact := range call.Facts {
		if duplicate := p.duplicateOf(p.draft(fact)); duplicate != nil {
			p.ownFacts[duplicate.ID] = true
		}
	}
	outcomes := make([]Outcome, len(call.Facts))
	for i, fact := range call.Facts {
		p.catchUp()
		if p.snapshot.Head().NextID > memory.MaxID {
			return memory.Records{}, nil, memory.Invalid("facts", "the store has used up its ids; export it, and import that with append into a new one")
		}
		outcomes[i] = p.absorb(fact)
		if outcomes[i].Project = cmp.Or(call.Project, fact.Project); outcomes[i].Stored && len(fact.Rules) > 0 {
			p.write(memory.Records{Filings: []memory.Filing{{ID: outcomes[i].MemoryID, At: call.Now, Rules: fact.Rules}}})
		}
	}
	return p.records, outcomes, nil
}

type planner struct {
	call     Call
	snapshot *corpus.Snapshot // with the facts before the present one
	named    []int64          // metadata.supersedes
	// ownFacts hold this call's facts. They never retire each other by key or named id.
	ownFacts map[int64]bool
	// weighed are the named targets that an earlier fact of the call has met. Its decision stands for all.
	weighed map[int64]bool
	// retired were superseded by this plan.
	retired map[int64]bool
	// olderThan, if set, limits the neighbours to those before it.
	olderThan *memory.Memory

	records memory.Records
	unseen  memory.Records // those not yet in snapshot
}

func newPlanner(snapshot *corpus.Snapshot, call Call) *planner {
	return &planner{call: call, snapshot: snapshot, ownFacts: map[int64]bool{}, weighed: map[int64]bool{}, retired: map[int64]bool{}}
}

// catchUp brings what has been planned so far into the snapshot.
func (p *planner) catchUp() {
	if p.unseen.Len() > 0 {
		p.snapshot, p.unseen = p.snapshot.With(p.unseen), memory.Records{}
	}
}

func (p *planner) write(records memory.Records) {
	p.records.Add(records)
	p.unseen.Add(records)
}

func (p *planner) absorb(fact Fact) Outcome {
	if memory.Blank(fact.Text) {
		return Outcome{Action: api.ActionSkipped, Reason: "the fact is blank"}
	}
	m := p.draft(fact)
	if similar := p.similarTo(m, fact.Embedding); similar != nil {
		return p.absorbSimilar(m, fact.Embedding, similar)
	}
	return p.absorbDraft(m, fact.Embedding)
}

func (p *planner) absorbDraft(m *memory.Memory, embedding memory.Embedding) Outcome {
	switch duplicate := p.duplicateOf(m); {
	case duplicate == nil:
		return p.store(m, embedding)
	case duplicate.State() == memory.Deleted:
		return Outcome{Action: api.ActionSkipped, MemoryID: duplicate.ID,
			Reason: fmt.Sprintf("the same text was deleted on purpose as #%d; restore that to bring it back", duplicate.ID)}
	default:
		return p.skip(duplicate, fmt.Sprintf("a duplicate of #%d", duplicate.ID))
	}
}

// draft returns the memory that the fact would be.
func (p *planner) draft(fact Fact) *memory.Memory {
	c := p.call
	return &memory.Memory{ID: p.snapshot.Head().NextID, Content: fact.Text, Project: cmp.Or(c.Project, fact.Project), Source: c.Source,
		Author: c.Caller.Name(), CreatedAt: c.Now, ExpiresAt: c.ExpiresAt, Labels: c.Labels, Access: c.Access}
}

// duplicateOf returns the active memory that says the same, else the one that was deleted on purpose.
// A superseded one is no duplicate: going back to an earlier value is an update.
func (p *planner) duplicateOf(m *memory.Memory) *memory.Memory {
	if m.IsSection() {
		return p.sameSection(m)
	}
	if p.call.Explicit {
		return nil
	}
	duplicates := p.snapshot.Duplicates(m)
	for _, state := range []memory.State{memory.Active, memory.Deleted} {
		if i := slices.IndexFunc(duplicates, func(d *memory.Memory) bool { return d.State() == state && !d.Expired() }); i >= 0 {
			return duplicates[i]
		}
	}
	return p.passageRepeatedBy(m)
}

// passageRepeatedBy returns the fragment that a fact without labels only repeats, if the fact's readers can read it.
// A copy would outlive an edit of the file.
func (p *planner) passageRepeatedBy(m *memory.Memory) *memory.Memory {
	if !p.snapshot.HasDocuments() || !m.SameLabels(memory.Labels{}) {
		return nil
	}
	for _, fragment := range p.snapshot.Passages(m) {
		if (fragment.Owner == "" || fragment.SameAudience(m.Access)) && slices.Equal(fragment.Subjects, m.Subjects) && memory.SameUser(m, fragment) {
			return fragment
		}
	}
	return nil
}

// sameSection returns the live section with m's wording in m's place, or nil.
func (p *planner) sameSection(m *memory.Memory) *memory.Memory {
	for _, other := range p.snapshot.Duplicates(m) {
		if other.State() == memory.Active && other.IsSection() && slices.Equal(other.HierarchyPath(), m.HierarchyPath()) {
			return other
		}
	}
	return nil
}

// skip stores nothing, but lets the duplicate retire the targets that the call names.
func (p *planner) skip(duplicate *memory.Memory, why string) Outcome {
	outcome := Outcome{Action: api.ActionSkipped, MemoryID: duplicate.ID}
	duplicate, lifetime := p.prolong(duplicate, &outcome)
	duplicate, freshness := p.refresh(duplicate)
	duplicate, confirmation := p.confirm(duplicate)
	var rulings []ruling
	for _, c := range p.namedPairs(duplicate, p.snapshot.Embedding(duplicate.ID)) {
		rulings = append(rulings, p.decide(duplicate, c))
	}
	reasons := p.apply(duplicate, rulings, &outcome)
	outcome.Reason = strings.Join(slices.Concat([]string{why}, lifetime, freshness, confirmation, reasons), "; ")
	return outcome
}
