package absorb

import (
	"cmp"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

const (
	// neighboursPerLeg is how many candidates the vector leg and the keyword leg each offer.
	neighboursPerLeg = 5
	// maxNeighbours is how many of those, the nearest, go through the gates.
	maxNeighbours = 5
)

// origin says why a memory is a candidate.
type origin int

const (
	nearby      origin = iota
	namedByID          // in metadata.supersedes
	namedByKey         // it has the same metadata.claim_key
	namedFormer        // metadata.supersedes names a memory that it has replaced
	edited             // the new memory is its edited text
	reviewed           // someone chose the new memory over it
	merged             // the new memory is made of it and others
	surveyed           // a survey raised the pair
	repeats            // the new memory is its exact duplicate
)

// A pair is an old memory that a new one might supersede.
type pair struct {
	old    *memory.Memory
	origin origin
	cosine *float64
	crowd  *float64      // see judge.Pair
	answer *judge.Answer // the judge's, if it has already spoken
	// implied says that old adds nothing to the memory that it is held against, which was there first.
	implied bool
}

func (p *planner) resolveNamedTargets() (err error) {
	if p.named, err = p.call.Labels.Metadata.Supersedes(); err != nil {
		return err
	}
	for _, id := range p.named {
		if m := p.snapshot.Get(id); m == nil || !p.call.Caller.MayRead(m) {
			return memory.Invalid("metadata.supersedes", "there is no memory %d", id)
		}
	}
	return nil
}

// namedPairs returns the candidates that the caller pointed at, each once, by its strongest claim.
func (p *planner) namedPairs(m *memory.Memory, embedding memory.Embedding) []pair {
	var pairs []pair
	add := func(old *memory.Memory, from origin) {
		if old.ID != m.ID && p.eligible(old) && !p.ownFacts[old.ID] && !p.weighed[old.ID] && !includes(pairs, old) {
			pairs = append(pairs, pair{old: old, origin: from, cosine: p.cosine(embedding, old)})
		}
	}
	for _, id := range p.named {
		add(p.snapshot.Get(id), namedByID)
	}
	if m.Metadata.ClaimKey() != "" {
		for _, old := range p.snapshot.SameClaim(m) {
			if len(pairs) < 2*memory.MaxNamedTargets { // the rest wait for the next fact with this key
				add(old, namedByKey)
			}
		}
	}
	for _, id := range p.named {
		add(p.snapshot.Latest(p.snapshot.Get(id)), namedFormer)
	}
	return pairs
}

// withNeighbours adds the nearest facts, and to a fact's also the nearest fragments, which so crowd out none that it replaces.
func (p *planner) withNeighbours(pairs []pair, m *memory.Memory, embedding memory.Embedding) []pair {
	pairs = p.withNearest(pairs, m, embedding, false)
	if m.Document == "" && p.snapshot.HasDocuments() {
		pairs = p.withNearest(pairs, m, embedding, true)
	}
	return pairs
}

// withNearest adds the nearest facts or fragments of m's project, user and subjects that are not under the floor.
// If there is no pair at all it adds the very nearest, so that history shows what kept it.
func (p *planner) withNearest(pairs []pair, m *memory.Memory, embedding memory.Embedding, fragments bool) []pair {
	user := m.Metadata.UserID()
	query := corpus.Query{Text: m.Passage(), Limit: neighboursPerLeg, Accept: func(old *memory.Memory) bool {
		// What this plan has retired keeps its place, so that the pairs do not depend on the judge's answers.
		return old.Project == m.Project && (old.Document != "") == fragments && !old.IsSection() && !old.IsRecord() && (p.eligible(old) || p.retired[old.ID]) && !includes(pairs, old) &&
			old.Metadata.UserID() == user && !old.OtherSubjects(m.Access) && (p.olderThan == nil || memory.NewestFirst(p.olderThan, old) < 0)
	}}
	if embedding != nil {
		query.Vector = embedding[0]
	}
	var near []pair
	for _, old := range p.mayBeNear(m, fragments).Neighbours(query) {
		near = append(near, pair{old: old, origin: nearby, cosine: p.cosine(embedding, old)})
	}
	slices.SortFunc(near, nearestFirst)
	near = near[:min(len(near), maxNeighbours)]
	byEntity, found := p.nearestByEntity(m, embedding, near, query.Accept) // before pairs grows, which Accept goes by
	for _, candidate := range near {
		measured := candidate.cosine != nil && p.call.Floor != nil
		if measured {
			candidate.crowd = new(crowdAround(candidate, near))
		}
		if !p.retired[candidate.old.ID] && (p.overFloor(candidate) || len(pairs) == 0 || !measured) {
			pairs = append(pairs, candidate)
		}
	}
	if found && !p.retired[byEntity.old.ID] {
		pairs = append(pairs, byEntity)
	}
	return pairs
}

// mayBeNear passes over what withNearest would refuse for its project, its subjects or its kind.
func (p *planner) mayBeNear(m *memory.Memory, fragments bool) *corpus.Snapshot {
	view := p.snapshot.Where(memory.ProjectFacet(m.Project))
	if len(m.Subjects) > 0 {
		view = view.Where(append(api.Each(m.Subjects, memory.SubjectFacet), memory.SubjectFacet(""))...)
	}
	if fragments {
		return view.Where(memory.FacetFragment)
	}
	return view.Where(memory.FacetNoTurn)
}

// nearestByEntity returns the nearest memory over the floor that shares a rare entity with m, and that the near ones crowded out.
func (p *planner) nearestByEntity(m *memory.Memory, embedding memory.Embedding, near []pair, accept func(*memory.Memory) bool) (_ pair, found bool) {
	if len(near) < maxNeighbours || !p.overFloor(near[maxNeighbours-1]) {
		return pair{}, false
	}
	sharing := p.snapshot.SharingEntities(m, 1, accept, func(old *memory.Memory) (corpus.Hit, bool) {
		cosine := p.cosine(embedding, old)
		if !p.overFloor(pair{cosine: cosine}) || includes(near, old) {
			return corpus.Hit{}, false
		}
		return corpus.Hit{Memory: old, Cosine: cosine, Score: *cosine}, true
	})
	if len(sharing) == 0 {
		return pair{}, false
	}
	nearest := pair{old: sharing[0].Memory, origin: nearby, cosine: sharing[0].Cosine}
	nearest.crowd = new(crowdAround(nearest, near[:maxNeighbours-1]))
	return nearest, true
}

func crowdAround(candidate pair, near []pair) (mean float64) {
	for _, other := range near {
		if !other.old.Same(candidate.old) && other.cosine != nil {
			mean += max(0, *other.cosine) / (maxNeighbours - 1)
		}
	}
	return mean
}

func (p *planner) nearestRelated(m *memory.Memory, pairs []pair) *pair {
	related := slices.DeleteFunc(slices.Clone(pairs), func(c pair) bool {
		return !p.overFloor(c) || *c.cosine < p.call.RelatedFloor || c.old.Project != m.Project || !memory.SameUser(m, c.old)
	})
	if len(related) == 0 {
		return nil
	}
	return new(slices.MinFunc(related, nearestFirst))
}

func (p *planner) eligible(old *memory.Memory) bool {
	return old.State() == memory.Active && p.call.Caller.MayRead(old)
}

func (p *planner) overFloor(c pair) bool {
	return c.cosine != nil && p.call.Floor != nil && *c.cosine >= *p.call.Floor
}

// cosine compares the two texts as wholes: their first windows.
func (p *planner) cosine(embedding memory.Embedding, old *memory.Memory) *float64 {
	other := p.snapshot.Embedding(old.ID)
	if embedding == nil || other == nil {
		return nil
	}
	return new(math.Round(vec.Cosine(embedding[0], other[0])*1e6) / 1e6)
}

func nearestFirst(a, b pair) int {
	closeness := func(c pair) float64 {
		if c.cosine == nil {
			return math.Inf(-1)
		}
		return *c.cosine
	}
	return cmp.Or(cmp.Compare(closeness(b), closeness(a)), memory.NewestFirst(a.old, b.old))
}

func includes(pairs []pair, old *memory.Memory) bool {
	return slices.ContainsFunc(pairs, func(c pair) bool { return c.old.ID == old.ID })
}
