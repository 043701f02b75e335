package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// UsualDuplicateThreshold is the least cosine of a pair, if a request gives none.
	UsualDuplicateThreshold = 0.85
	// maxCompared bounds the memories of one request, as each is held against all.
	maxCompared = 20_000
	// alikeEach is how many of its nearest each memory is paired with. Clusters grow by chains of pairs.
	alikeEach = 5
	// usualCrowd stands for a pair's other candidates, which in a cluster are the same fact again.
	usualCrowd = 0.3
	// maxJudgedPairs bounds the judge's work in one request.
	maxJudgedPairs = 200
)

// A DuplicatesRequest looks for live memories that say the same.
type DuplicatesRequest struct {
	Threshold *float64
	Limit     int // of clusters
	// Unjudged goes by cosine alone. Otherwise the judge takes out the pairs that only look alike.
	Unjudged bool
	Filter
}

// Duplicates are clusters of memories, the closest first.
type Duplicates struct {
	Clusters []Cluster
	// Total counts the clusters beyond the limit too.
	Total int
	// Candidates counts the pairs that reached the threshold, and Judged those that a model read.
	Candidates, Judged int
	// ByLLM says that the judge is an LLM.
	ByLLM bool
}

// A Cluster is memories of one scope, oldest first, and the pairs that join them, the closest first.
type Cluster struct {
	Memories []*memory.Memory
	Pairs    []AlikePair
}

// An AlikePair is two memories that seem to say the same.
type AlikePair struct {
	Old, New   *memory.Memory
	Similarity float64
	Answer     judge.Answer // zero if no model read it
}

// Duplicates changes nothing. It leaves out the pairs that someone chose to keep apart.
func (s *Service) Duplicates(ctx context.Context, caller memory.Caller, storeName string, request DuplicatesRequest) (Duplicates, error) {
	return read(ctx, s, caller, storeName, request.check, func(_ *openStore, snapshot *corpus.Snapshot) (Duplicates, error) {
		accept, err := request.resolve(snapshot, caller)
		if err != nil {
			return Duplicates{}, err
		}
		pairs, err := alikePairs(ctx, snapshot, accept, *cmp.Or(request.Threshold, new(UsualDuplicateThreshold)))
		if err != nil {
			return Duplicates{}, err
		}
		result := Duplicates{Candidates: len(pairs), ByLLM: s.judges.Remote != nil}
		if !request.Unjudged {
			pairs, result.Judged = s.withoutLookalikes(ctx, pairs)
		}
		clusters := clustersOf(pairs)
		result.Clusters, result.Total = clusters[:min(len(clusters), request.Limit)], len(clusters)
		return result, nil
	})
}

func (r DuplicatesRequest) check(st *openStore) error {
	if r.Limit < 1 || r.Limit > 1000 {
		return memory.Invalid("limit", "must be from 1 to 1000")
	}
	if r.AllStates || !r.AsOf.IsZero() {
		return memory.Invalid("filter", "duplicates are sought among the memories that are live now")
	}
	if err := absorb.CheckThreshold("threshold", r.Threshold); err != nil {
		return err
	}
	return r.Filter.check(st)
}

// alikePairs returns each pair once, the closest first.
func alikePairs(ctx context.Context, snapshot *corpus.Snapshot, accept func(*memory.Memory) bool, least float64) (pairs []AlikePair, _ error) {
	var compared []*memory.Memory
	for m := range snapshot.All() {
		if accept(m) {
			compared = append(compared, m)
		}
	}
	if len(compared) > maxCompared {
		return nil, memory.Invalid("filter", "%d memories pass it, and at most %d are compared at once; narrow it by project, tag or date", len(compared), maxCompared)
	}
	for _, m := range compared {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		earlier := func(other *memory.Memory) bool { return other.ID < m.ID && accept(other) }
		for _, hit := range snapshot.Alike(m, snapshot.Embedding(m.ID), alikeEach, earlier) {
			if hit.Score >= least && !slices.ContainsFunc(snapshot.Between(m.ID, hit.Memory.ID), memory.Link.Settles) {
				pairs = append(pairs, AlikePair{Old: hit.Memory, New: m, Similarity: hit.Score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b AlikePair) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return pairs, nil
}

// withoutLookalikes has the judge read the closest pairs. One that it does not read stays.
func (s *Service) withoutLookalikes(ctx context.Context, pairs []AlikePair) (_ []AlikePair, judged int) {
	if s.judges.batch() == nil || len(pairs) == 0 {
		return pairs, 0
	}
	asked := make([]judge.Pair, min(len(pairs), maxJudgedPairs))
	for i := range asked {
		asked[i] = judge.Pair{Old: pairs[i].Old.Content, New: pairs[i].New.Content, Cosine: &pairs[i].Similarity, Crowd: new(usualCrowd)}
	}
	answers, _ := s.judges.askPromptly(ctx, asked)
	for i, answer := range answers {
		// The learned judge gives no confidence for a text that is too long for it.
		unread := answer.Provisional || answer.Verdict == judge.Failed || s.judges.Remote == nil && answer.Verdict == judge.Unrelated && answer.Confidence == 0
		if !unread {
			pairs[i].Answer, judged = answer, judged+1
		}
	}
	return slices.DeleteFunc(pairs, func(p AlikePair) bool {
		const likely = 0.5 // that they overlap, though each has a detail of its own
		return !slices.Contains([]judge.Verdict{"", judge.Duplicate, judge.Restates}, p.Answer.Verdict) && p.Answer.Doubt < likely
	}), judged
}

// clustersOf joins the pairs that share a memory. Clusters come in the order of their first pairs.
func clustersOf(pairs []AlikePair) (clusters []Cluster) {
	parent := map[int64]int64{}
	var root func(id int64) int64
	root = func(id int64) int64 {
		if up, joined := parent[id]; joined {
			parent[id] = root(up)
			return parent[id]
		}
		return id
	}
	for _, p := range pairs {
		if a, b := root(p.Old.ID), root(p.New.ID); a != b {
			parent[max(a, b)] = min(a, b)
		}
	}
	places := map[int64]int{}
	for _, p := range pairs {
		if _, begun := places[root(p.Old.ID)]; !begun {
			places[root(p.Old.ID)], clusters = len(clusters), append(clusters, Cluster{})
		}
		c := &clusters[places[root(p.Old.ID)]]
		c.Pairs, c.Memories = append(c.Pairs, p), append(c.Memories, p.Old, p.New)
	}
	for i, c := range clusters {
		slices.SortFunc(c.Memories, func(a, b *memory.Memory) int { return memory.NewestFirst(b, a) })
		clusters[i].Memories = slices.Compact(c.Memories)
	}
	return clusters
}
