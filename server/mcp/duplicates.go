package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

var similarityParams = []param{
	{name: "dedup", help: "Store nothing if a memory reaches dedup_threshold, and return that one"},
	{name: "dedup_threshold", help: "A cosine; default 0.92"},
	{name: "on_similar", help: "What to do if a memory reaches on_similar_threshold"},
	{name: "on_similar_threshold", help: "A cosine; default 0.8"},
}

var duplicateTools = []tool{
	{
		name: "memory_find_duplicates", effect: reads, handler: handle(Session.findDuplicates),
		help: "Find clusters of memories that say the same, for memory_merge. It changes nothing.",
		params: []param{
			{name: "threshold", help: "The same as min_similarity"},
			{name: "min_similarity", help: "The least cosine; default 0.85", field: "threshold"}, limit("10"),
			{name: "use_llm", field: "judge", help: "Have the judge take out pairs that only look alike; default true"},
			{name: "project"}, {name: "tags_any", entries: soughtNames}, {name: "subject"}, {name: "subject_only"},
			{name: "metadata_filters", field: "metadata", help: "Metadata fields that must match"},
			{name: "user_id", help: "Only memories with this metadata.user_id"},
			{name: "agent_id", help: "Only memories with this metadata.agent_id"},
		},
	},
	{
		name: "memory_merge", effect: changes, handler: handle(Session.merge),
		help: "Replace memories with one new one that has all their tags. They move to history. Give ids, or target_id and source_id.",
		params: []param{
			{name: "ids", help: "Where metadata differs, the first one's wins"},
			{name: "target_id", help: "Its metadata wins"}, {name: "source_id"},
			{name: "content", help: "The new text, with every detail that is to stay. Without it the texts are joined"},
			{name: "merge_strategy", field: "strategy",
				help: "Whether the source's text goes after the target's (the default), before it, or in its place"},
			key,
		},
	},
}

type duplicatesArguments struct {
	api.DuplicatesRequest `without:"offset"`
	UserID                string `json:"user_id"`
	AgentID               string `json:"agent_id"`
}

func (s Session) findDuplicates(ctx context.Context, a duplicatesArguments) (_ any, err error) {
	a.Limit = cmp.Or(a.Limit, 10)
	if a.Metadata, err = a.Metadata.With(given(map[string]string{"user_id": a.UserID, "agent_id": a.AgentID})); err != nil {
		return nil, err
	}
	found, err := api.FindDuplicates.Call(ctx, s.Client, a.DuplicatesRequest)
	if err != nil {
		return nil, err
	}
	if s.compact {
		return clusterLines(found), nil
	}
	sides, pairs := map[int64]object{}, []api.AlikePair{}
	clusters := api.Each(found.Clusters, func(cluster api.Cluster) object {
		pairs = append(pairs, cluster.Pairs...)
		return object{"ids": cluster.IDs, "similarity": cluster.Similarity, "memories": api.Each(cluster.Memories, func(m api.Memory) object {
			sides[m.ID] = object{"id": m.ID, "preview": clip(m.Content, usualPreviewChars), "tags": m.Tags}
			return sides[m.ID]
		})}
	})
	slices.SortStableFunc(pairs, func(a, b api.AlikePair) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return object{
		"clusters": clusters, "total": found.Total, "total_candidates": found.Candidates, "analyzed": found.Judged, "llm_available": found.ByLLM,
		"pairs": api.Each(pairs[:min(len(pairs), a.Limit)], func(p api.AlikePair) object { return duplicatePair(p, sides) }),
	}, nil
}

// duplicatePair has memora's fields. Those named llm_ are the judge's, whichever it is.
func duplicatePair(p api.AlikePair, sides map[int64]object) object {
	action := map[string]string{"similar": "review", "duplicate": "merge"}[p.Verdict]
	shown := given(map[string]string{"llm_verdict": p.Verdict, "llm_reasoning": p.Reason, "suggested_action": action})
	shown["memory_a"], shown["memory_b"], shown["similarity_score"] = sides[p.Old], sides[p.New], p.Similarity
	if p.Confidence > 0 {
		shown["llm_confidence"] = p.Confidence
	}
	return shown
}

type mergeArguments struct {
	api.MergeRequest
	TargetID int64 `json:"target_id"`
	SourceID int64 `json:"source_id"`
}

func (s Session) merge(ctx context.Context, a mergeArguments) (any, error) {
	answer := given(map[string]int64{"target_id": a.TargetID, "source_id": a.SourceID})
	if len(answer) == 1 || (len(answer) == 0) == (a.IDs == nil) {
		return nil, memory.Invalid("ids", "give these, or else both target_id and source_id")
	}
	if a.IDs == nil {
		a.IDs = []int64{a.TargetID, a.SourceID}
	}
	change, err := api.Merge.Call(ctx, s.Client, a.MergeRequest)
	answer["merged"], answer["superseded_ids"], answer["updated_memory"] = true, a.IDs, showWhole(change.Memory)
	return withRemarks(answer, change.Redacted, change.Warnings), err
}
