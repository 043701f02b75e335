package mcp

import (
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestDuplicatesAreFoundAndMerged(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "full")
	c.call("create", `{"content": "Tea is served cold", "tags": ["a"], "metadata": {"user_id": "ana"}}`)
	c.call("create", `{"content": "tea is served cold.", "dedup": true, "metadata": {"user_id": "ana"}}`).
		want("dedup_hit=true", "dedup_score=1", "dedup_threshold=0.92", "memory.id=1")
	c.call("create", `{"content": "tea is served cold.", "on_similar": "warn", "tags": ["b"], "metadata": {"user_id": "ana"}}`).
		want("similar_existing.id=1", "memory.id=2")
	c.call("find_duplicates", `{"user_id": "bo"}`).want("total=0")
	c.call("find_duplicates", `{"user_id": "ana"}`).want("clusters.0.ids.1=2", "pairs.0.memory_a.id=1", "pairs.0.similarity_score=1")
	c.refused("find_duplicates", `{"min_similarity": 85}`, "bad_request", "min_similarity")
	c.refused("merge", `{"source_id": 2}`, "bad_request", "target_id")
	c.call("merge", `{"target_id": 1, "source_id": 2, "merge_strategy": "replace"}`).
		want("merged=true", "source_id=2", "updated_memory.content=tea is served cold.", "updated_memory.tags.1=b")
	c.call("create", `{"content": "Tea has lemon", "metadata": {"user_id": "ana"}}`)
	c.call("merge", `{"ids": ["#3", 4], "content": "Tea is served cold, with lemon"}`).want("updated_memory.id=5")
}

func TestAnAgentSettlesWhatTheJudgeCouldNotRuleOut(t *testing.T) {
	unsure := func(judge.Pair) judge.Answer { return judge.Answer{Verdict: judge.Unrelated, Doubt: 0.1} }
	c := overStdio(t, servicetest.New(t, host.Options{Judges: judge.Judges{Local: unsure}}), writer(""), "")
	c.call("absorb", `{"facts": ["Flags live in a file", "Flags come from a service"]}`).
		want("decisions.1.near.0.content=Flags live in a file", "settle_near~memory_resolve")
	c.call("resolve", `{"memory_id": 2, "other_id": 1, "keep": "new"}`).want("superseded_id=1")
}
