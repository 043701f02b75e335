package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// search finds memories by meaning and by keyword. It refuses a bad request before admission, as version 1 promises.
func search(ctx context.Context, c host.Call, r api.SearchRequest) (api.Found, error) {
	began := time.Now()
	if err := checkSearch(c, r); err != nil {
		return api.Found{}, err
	}
	leave, err := c.AdmitRead()
	if err != nil {
		return api.Found{}, err
	}
	defer leave()
	snapshot, vector, err := snapshotAndVector(ctx, c, r.Query)
	if err != nil {
		return api.Found{}, err
	}
	snapshot = forFilter(c, snapshot, r.Filter)
	r.AllStates = r.AllStates || r.State != ""
	accept, err := filter(r.Filter).acceptance(c.Caller, snapshot)
	if err != nil {
		return api.Found{}, err
	}
	accept = onlyInState(r.State, accept)
	found := api.Found{Results: []api.Hit{}, EmbeddingModel: "none", Unscored: snapshot.CountUnscored(c.Caller)}
	if vector != nil {
		found.EmbeddingModel = cmp.Or(snapshot.Head().Model, c.Embedder.Name())
	}
	query := corpus.Query{Text: r.Query, Vector: vector, Limit: r.Limit, VectorWeight: r.SemanticWeight, Accept: filter(r.Filter).withoutSections(accept)}
	query.Subject, query.OnlyRelevant, query.BeyondModel = cmp.Or(c.Caller.Subject, r.Subject), r.OnlyRelevant, beyondModel(snapshot, r.Query)
	if mention, dated := dates.InQuery(r.Query, began); dated {
		query.During, query.Recap = &mention.Range, !corpus.HasTopic(strings.Replace(r.Query, mention.Phrase, " ", 1))
	}
	if r.Rerank {
		query.Relevance = func(texts []string) []float64 {
			logits := relevance(ctx, c, r.Query, texts)
			found.Reranked = logits != nil
			return logits
		}
	}
	previews := previewer{c.Host, snapshot, r.Query, vector}
	shown := filter{AsOf: r.AsOf}.accept(c.Caller, memory.Condition{}) // A neighbour need not pass the other filters.
	for _, hit := range filter(r.Filter).narrow(c.Caller, snapshot).Search(query) {
		if strongEnough(r, hit) {
			found.Count++
			before, after := snapshot.Around(hit.Memory, r.Neighbours, shown)
			found.Results = append(found.Results, api.Hit{Rank: found.Count, Score: hit.Score, Cosine: hit.Cosine, Relevant: hit.Relevant,
				Preview:      previews.preview(hit.Memory, r.PreviewChars),
				ListedMemory: showListed(c, snapshot, hit.Memory), Before: showEach(c, before), After: showEach(c, after)})
		}
	}
	found.Hint = modelHint(c, snapshot, r.Query, slices.ContainsFunc(found.Results, func(hit api.Hit) bool { return hit.Relevant }))
	found.Note, found.TookMS = projectNote(c, snapshot, r.Project, found.Count), int(time.Since(began).Milliseconds())
	return found, nil
}

func checkSearch(c host.Call, r api.SearchRequest) error {
	switch {
	case strings.TrimSpace(r.Query) == "":
		return memory.Invalid("query", "must not be blank")
	case r.Rerank && c.Reranker == nil:
		return memory.Invalid("rerank", "is turned off, as MEMWEIR_RERANK_MODEL is none")
	}
	return checkFilter(c, r.Filter)
}

func strongEnough(r api.SearchRequest, hit corpus.Hit) bool {
	return (r.MinScore == nil || hit.Score >= *r.MinScore) && (r.MinCosine == nil || hit.Cosine != nil && *hit.Cosine >= *r.MinCosine)
}

// snapshotAndVector embeds the query while the freshness probe is under way.
func snapshotAndVector(ctx context.Context, c host.Call, query string) (*corpus.Snapshot, []int16, error) {
	var snapshot *corpus.Snapshot
	c.ChooseEmbedder()
	probed := make(chan error, 1)
	go func() {
		var err error
		snapshot, err = c.Snapshot(ctx)
		probed <- err
	}()
	vector := c.QueryVector(ctx, query)
	if err := <-probed; err != nil {
		return nil, nil, err
	}
	if c.FollowModel(snapshot) {
		vector = c.QueryVector(ctx, query)
	}
	return snapshot, vector, c.CheckModel(snapshot, vector)
}
