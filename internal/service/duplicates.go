package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// maxCompared bounds the memories of one request, as each is held against all.
	maxCompared = 20_000
	// alikeEach is how many of its nearest each memory is paired with. Clusters grow by chains of pairs.
	alikeEach = 5
	// usualCrowd stands for a pair's other candidates, which in a cluster are the same fact again.
	usualCrowd = 0.3
	// maxJudgedPairs bounds the judge's work in one request.
	maxJudgedPairs = 200
)

// findDuplicates changes nothing. It leaves out documents, sections, turns, and the pairs that someone chose to keep apart.
func findDuplicates(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.DuplicatesRequest) (api.Duplicates, error) {
	r.AllStates, r.AsOf = false, time.Time{}
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Duplicates{}, err
	}
	mergeable := func(m *memory.Memory) bool { return m.Document == "" && !m.IsSection() && !m.IsRecord() && accept(m) }
	pairs, err := alikePairs(ctx, snapshot, mergeable, *r.Threshold)
	if err != nil {
		return api.Duplicates{}, err
	}
	found := api.Duplicates{Candidates: len(pairs), ByLLM: c.Judges.Remote != nil}
	if *r.Judge {
		pairs, found.Judged = withoutLookalikes(ctx, c, snapshot, pairs)
	}
	clusters := clustersOf(pairs)
	found.Total = len(clusters)
	found.Clusters = api.Each(pageOf(clusters, r.Offset, r.Limit), func(pairs []api.AlikePair) api.Cluster { return showCluster(c, snapshot, pairs) })
	return found, nil
}

func showCluster(c host.Call, snapshot *corpus.Snapshot, pairs []api.AlikePair) api.Cluster {
	var members []*memory.Memory
	for _, p := range pairs {
		members = append(members, snapshot.Get(p.Old), snapshot.Get(p.New))
	}
	slices.SortFunc(members, func(a, b *memory.Memory) int { return memory.NewestFirst(b, a) })
	members = slices.CompactFunc(members, (*memory.Memory).Same)
	ids := api.Each(members, func(m *memory.Memory) int64 { return m.ID })
	return api.Cluster{IDs: ids, Similarity: pairs[0].Similarity, Memories: showEach(c, members), Pairs: pairs}
}

// alikePairs returns each pair once, the closest first.
func alikePairs(ctx context.Context, snapshot *corpus.Snapshot, accept func(*memory.Memory) bool, least float64) (pairs []api.AlikePair, _ error) {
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
				pairs = append(pairs, api.AlikePair{Old: hit.Memory.ID, New: m.ID, Similarity: hit.Score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b api.AlikePair) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return pairs, nil
}

// withoutLookalikes has the judge read the closest pairs. One that it does not read stays.
func withoutLookalikes(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, pairs []api.AlikePair) (kept []api.AlikePair, judged int) {
	if c.Judges.Batch() == nil || len(pairs) == 0 {
		return pairs, 0
	}
	answers, _ := c.Judges.AskPromptly(ctx, api.Each(pageOf(pairs, 0, maxJudgedPairs), func(p api.AlikePair) judge.Pair {
		return judge.Pair{Old: snapshot.Get(p.Old).Passage(), New: snapshot.Get(p.New).Passage(), Cosine: &p.Similarity, Crowd: new(usualCrowd)}
	}))
	for i, answer := range answers {
		const likely = 0.5 // that they overlap, though each has a detail of its own
		// The learned judge gives no confidence for a text that is too long for it.
		tooLong := c.Judges.Remote == nil && answer.Verdict == judge.Unrelated && answer.Confidence == 0
		same, p := answer.Verdict == judge.Duplicate || answer.Verdict == judge.Restates, pairs[i]
		switch {
		case answer.Provisional || answer.Verdict == judge.Failed || tooLong:
			kept = append(kept, p)
			continue
		case answer.Doubt >= likely || same && answer.Doubt > 0:
			p.Verdict, p.Confidence = "similar", answer.Doubt
		case same:
			p.Verdict, p.Confidence, p.Reason = "duplicate", answer.Confidence, answer.Reason
		}
		if judged++; p.Verdict != "" {
			kept = append(kept, p)
		}
	}
	return append(kept, pairs[len(answers):]...), judged
}

// clustersOf groups the pairs that share a memory. Clusters come in the order of their first pairs.
func clustersOf(pairs []api.AlikePair) (clusters [][]api.AlikePair) {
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
		if a, b := root(p.Old), root(p.New); a != b {
			parent[max(a, b)] = min(a, b)
		}
	}
	places := map[int64]int{}
	for _, p := range pairs {
		if _, begun := places[root(p.Old)]; !begun {
			places[root(p.Old)], clusters = len(clusters), append(clusters, nil)
		}
		clusters[places[root(p.Old)]] = append(clusters[places[root(p.Old)]], p)
	}
	return clusters
}
