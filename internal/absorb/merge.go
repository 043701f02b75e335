package absorb

import (
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// Merge plans one memory, with the call's one fact as its text and the call's labels, that supersedes and
// references the sources. It is filed as the first is, and lasts as long as any of them. The
// records stand only if the decision, which is the first that fails or else the last, is to supersede.
func Merge(snapshot *corpus.Snapshot, call Call, sources []*memory.Memory) (memory.Records, memory.Decision) {
	call.Project, call.Access, call.ExpiresAt = sources[0].Project, sources[0].Access, sources[0].ExpiresAt
	for _, source := range sources {
		if !call.ExpiresAt.IsZero() && (source.ExpiresAt.IsZero() || source.ExpiresAt.After(call.ExpiresAt)) {
			call.ExpiresAt = source.ExpiresAt
		}
	}
	p, fact := newPlanner(snapshot, call), call.Facts[0]
	m := p.draft(fact)
	m.Images = memory.ImagesOf(sources...)
	p.writeMemory(m, fact.Embedding)
	var decision memory.Decision
	for _, source := range sources {
		if _, decision = p.replace(m, pair{old: source, origin: merged, cosine: p.cosine(fact.Embedding, source)}); decision.Outcome != memory.OutcomeSuperseded {
			break
		}
		p.link(m, memory.LinkReferences, source, "")
	}
	return p.records, decision
}
