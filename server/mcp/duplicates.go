package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

var someIDs = kind{object{"type": "array", "items": anID.schema}, readIDs}

var similarityParams = []param{
	{name: "dedup", kind: aFlag, help: "Store nothing if a memory reaches dedup_threshold, and return that one"},
	{name: "dedup_threshold", kind: aNumber, help: "A cosine; default 0.92"},
	{name: "on_similar", kind: oneOf(absorb.Warn, absorb.Skip, absorb.MergeMetadata), help: "What to do if a memory reaches on_similar_threshold"},
	{name: "on_similar_threshold", kind: aNumber, help: "A cosine; default 0.8"},
}

var duplicateTools = []tool{
	{
		name: "memory_find_duplicates", effect: reads, run: call.findDuplicates,
		help: "Find clusters of memories that say the same, for memory_merge. It changes nothing.",
		params: []param{
			{name: "min_similarity", kind: aNumber, help: "The least cosine; default 0.85", serviceName: "threshold"},
			{name: "threshold", kind: aNumber, help: "The same as min_similarity"}, limit("10"),
			{name: "use_llm", kind: aFlag, help: "Have the judge take out pairs that only look alike; default true"},
			{name: "project", kind: aText}, {name: "tags_any", kind: someNames}, {name: "subject", kind: aText},
			{name: "metadata_filters", kind: anObject, help: "Metadata fields that must match"},
			{name: "user_id", kind: aText, help: "Only memories with this metadata.user_id"},
			{name: "agent_id", kind: aText, help: "Only memories with this metadata.agent_id"},
		},
	},
	{
		name: "memory_merge", effect: changes, run: call.merge,
		help: "Replace memories with one new one that has all their tags. They move to history. Give ids, or target_id and source_id.",
		params: []param{
			{name: "ids", kind: someIDs, help: "Where metadata differs, the first one's wins"},
			{name: "target_id", kind: anID, help: "Its metadata wins"}, {name: "source_id", kind: anID},
			{name: "content", kind: aText, help: "The new text, with every detail that is to stay. Without it the texts are joined"},
			{name: "merge_strategy", kind: oneOf(service.MergeAppend, service.MergePrepend, service.MergeReplace), serviceName: "strategy",
				help: "Whether the source's text goes after the target's (the default), before it, or in its place"},
			key,
		},
	},
}

func readIDs(field string, raw json.RawMessage) (any, error) {
	var items []json.RawMessage
	if json.Unmarshal([]byte(unquote(raw)), &items) != nil {
		return nil, memory.Invalid(field, "must be a list of ids, such as [7, 12]")
	}
	return mapEach(items, func(item json.RawMessage) (int64, error) {
		id, err := readID(field, item)
		value, _ := id.(int64)
		return value, err
	})
}

func (c call) similarity() absorb.Similarity {
	return absorb.Similarity{
		Dedup: optional[bool](c.arguments, "dedup"), DedupThreshold: optional[float64](c.arguments, "dedup_threshold"),
		OnSimilar: absorb.OnSimilar(c.text("on_similar")), OnSimilarThreshold: optional[float64](c.arguments, "on_similar_threshold"),
	}
}

func (c call) findDuplicates(ctx context.Context) (any, error) {
	request := service.DuplicatesRequest{
		Threshold: cmp.Or(optional[float64](c.arguments, "min_similarity"), optional[float64](c.arguments, "threshold")),
		Limit:     c.count("limit", 10), Unjudged: !valueOr(c.arguments, "use_llm", true), Filter: c.filter(),
	}
	fields := request.Metadata.Fields()
	maps.Copy(fields, c.pick("user_id", "agent_id"))
	var err error
	if request.Metadata, err = memory.NewMetadata(fields); err != nil {
		return nil, err
	}
	found, err := c.service.Duplicates(ctx, c.Caller, c.Store, request)
	if err != nil {
		return nil, err
	}
	clusters, pairs := []object{}, []service.AlikePair{}
	for i, shown := range view.NewDuplicates(found).Clusters {
		sides, _ := mapEach(found.Clusters[i].Memories, func(m *memory.Memory) (object, error) { return duplicateSide(m), nil })
		clusters = append(clusters, object{"ids": shown.IDs, "similarity": shown.Similarity, "memories": sides})
		pairs = append(pairs, found.Clusters[i].Pairs...)
	}
	slices.SortStableFunc(pairs, func(a, b service.AlikePair) int { return cmp.Compare(b.Similarity, a.Similarity) })
	shownPairs, _ := mapEach(pairs[:min(len(pairs), request.Limit)], func(p service.AlikePair) (object, error) { return duplicatePair(p), nil })
	return object{
		"clusters": clusters, "total": found.Total, "pairs": shownPairs,
		"total_candidates": found.Candidates, "analyzed": found.Judged, "llm_available": found.ByLLM,
	}, nil
}

func duplicateSide(m *memory.Memory) object {
	return object{"id": m.ID, "preview": clip(m.Content, usualPreviewChars), "tags": append([]string{}, m.Tags...)}
}

// duplicatePair has memora's fields. Those named llm_ are the judge's, whichever it is.
func duplicatePair(p service.AlikePair) object {
	shown := object{"memory_a": duplicateSide(p.Old), "memory_b": duplicateSide(p.New), "similarity_score": p.Similarity}
	switch {
	case p.Answer.Doubt > 0:
		shown["llm_verdict"], shown["llm_confidence"], shown["suggested_action"] = "similar", p.Answer.Doubt, "review"
	case p.Answer.Verdict != "":
		shown["llm_verdict"], shown["llm_reasoning"], shown["suggested_action"] = "duplicate", p.Answer.Reason, "merge"
		if p.Answer.Confidence > 0 {
			shown["llm_confidence"] = p.Answer.Confidence
		}
	}
	return shown
}

func (c call) merge(ctx context.Context) (any, error) {
	ids, ends := valueOr[[]int64](c.arguments, "ids", nil), c.pick("target_id", "source_id")
	if len(ends) == 1 || (len(ends) == 0) == (ids == nil) {
		return nil, memory.Invalid("ids", "give these, or else both target_id and source_id")
	}
	if ids == nil {
		ids = []int64{c.id("target_id"), c.id("source_id")}
	}
	changed, err := c.service.Merge(ctx, c.Caller, c.Store, service.MergeRequest{
		Key: c.key(), IDs: ids, Content: optional[string](c.arguments, "content"), Strategy: service.MergeStrategy(c.text("merge_strategy")),
	})
	if err != nil {
		return nil, err
	}
	shown, err := layout{}.show(changed.Memory, changed.Conflicts)
	answer := object{"merged": true, "superseded_ids": ids, "updated_memory": shown}
	maps.Copy(answer, ends)
	return withRemarks(answer, changed.Redacted, changed.Warnings), err
}
