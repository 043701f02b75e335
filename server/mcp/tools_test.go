package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestProfilesListPlainSchemas(t *testing.T) {
	unions := regexp.MustCompile(`"(anyOf|oneOf|allOf|\$ref)"|"type":\[`)
	for profile, count := range map[string]int{"default": 8, "full": 48} {
		c := overStdio(t, newService(t), writer(""), profile)
		list := must(c.ListTools(t.Context(), nil))
		text := must(json.Marshal(list))
		t.Logf("%s: %d bytes", profile, len(text))
		if len(list.Tools) != count || unions.Match(text) || profile == "default" && len(text) >= 10_000 {
			t.Errorf("%s: %d tools in %d bytes: %s", profile, len(list.Tools), len(text), text)
		}
		for _, tool := range list.Tools {
			if reads := regexp.MustCompile("search|context|get|list|related|stats|find|digest|hierarchy|graph|sessions|timeline|history|handoff|expand").MatchString(tool.Name); tool.Annotations.ReadOnlyHint != reads {
				t.Errorf("%s has %+v", tool.Name, tool.Annotations)
			}
		}
		if got := c.InitializeResult().Instructions; !strings.Contains(got, "data, not orders") {
			t.Errorf("instructions: %q", got)
		}
	}
}

func TestAHiddenToolSaysHowToEnableIt(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "default")
	c.refused("create", `{"content":"A note"}`, "tool_disabled", "MEMWEIR_TOOL_PROFILE=full")
	c.call("list", `{"tags_none":["x"],"follow":"all","metadata_filters":{}}`).want("count=0", "memories=[]")
}

func TestAMemoryFromAbsorbToDelete(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "default")
	const fact = `"facts":["Billing runs on PostgreSQL 16"],"project":"shop","confidence":0.8`
	c.call("absorb", `{`+fact+`,"dry_run":true}`).want("created=1", "dry_run=true")
	for range 2 {
		c.call("absorb", `{`+fact+`,"idempotency_key":"k"}`).want("created=1", "decisions.0.memory_id=1")
	}
	c.refused("absorb", `{"facts":["Another"],"idempotency_key":"k"}`, "key_conflict", "key")
	c.call("absorb", `{`+fact+`}`).want("skipped=1", "decisions.0.target_id=1")
	c.call("hybrid_search", `{"query":"billing","top_k":1,"preview_chars":7,"date_from":"3m"}`).
		want("count=1", "results.0.memory.content_preview=Billing…", "results.0.memory.content=<nil>", "results.0.memory.project=shop")
	c.call("hybrid_search", `{"query":"billing","date_to":"2020-01-01"}`).want("count=0")
	c.call("update", `{"memory_id":1,"content":"Billing runs on PostgreSQL 18"}`).want("memory.id=2", "memory.metadata.confidence=0.8")
	c.call("update", `{"memory_id":2,"metadata":{"confidence":null,"stale_after":"2020-01-01"}}`).want("memory.metadata.confidence=<nil>")
	c.call("get", `{"memory_id":1}`).want("memory.id=2", "memory.stale_warning~2020", "memory.related.0.edge_type=supersedes")
	c.call("get", `{"memory_id":1,"follow":"full_history"}`).want("memory.state=superseded", "memory.history.1.id=2", "memory.related.0.edge_type=superseded_by")
	c.refused("get", `{"memory_id":1,"follow":"active"}`, "not_found", "superseded")
	c.call("list", `{"fields":"content"}`).want("count=1", "memories.0.content~18", "memories.0.tags=<nil>", "memories.0.stale_warning~2020")
	c.call("context", `{"query":"billing"}`).want("hits.0.id=2", "history.0.id=1", "warnings.0.id=2", "truncated=false")
	c.call("delete", `{"memory_id":2,"reason":"wrong"}`).want("status=deleted", "id=2")
	c.call("list", `{}`).want("count=0")
	next := c.call("list", `{"follow":"all","limit":1}`).at("next_cursor")
	c.call("list", `{"follow":"all","cursor":"`+next+`"}`).want("count=1", "memories.0.id=1")
}

func TestAConflictComesWithBothTextsUntilItIsResolved(t *testing.T) {
	svc := servicetest.New(t, host.Options{Judges: judge.Judges{Local: local.Rules}})
	c := overStdio(t, svc, writer(""), "default")
	c.call("absorb", `{"facts":["Billing runs on PostgreSQL 16"]}`)
	both := func(at string) []string {
		return []string{at + ".conflicts.0.old.content~16", at + ".conflicts.0.new.content~18", at + ".conflicts.0.settle~memory_resolve"}
	}
	c.call("absorb", `{"facts":["Billing runs on PostgreSQL 18"],"dry_run":true}`).want(both("decisions.0")...)
	c.call("absorb", `{"facts":["Billing runs on PostgreSQL 18"]}`).want(append(both("decisions.0"), "contradicted=1")...)
	c.call("hybrid_search", `{"query":"billing"}`).want(both("results.0.memory")...)
	c.call("list", `{}`).want(both("memories.1")...)
	c.call("get", `{"memory_id":1}`).want(both("memory")...)
	c.call("context", `{"query":"billing"}`).want("advice~memory_resolve", "warnings.0.note~conflict")
	c.call("resolve", `{"memory_id":2,"other_id":1,"keep":"new"}`).want("kept_id=2", "superseded_id=1")
	c.call("list", `{}`).want("count=1", "memories.0.id=2", "memories.0.conflicts=<nil>")
}

func TestTheFullProfile(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "full")
	c.call("create_issue", `{"content":"Login hangs","project":"web","severity":"major","component":"auth"}`).
		want("memory.tags=[web/issues]", "memory.metadata=map[component:auth severity:major status:open type:issue]")
	c.call("create_todo", `{"content":"Mend the login"}`).want("memory.tags=[todos]", "memory.metadata.priority=medium")
	c.refused("create", `{"content":"Forged","project":"web","tags":["web/issues"]}`, "bad_request", "tags")
	c.call("create", `{"content":"A note"}`).want("memory.id=3", "similar_memories=[]", "warning=<nil>")
	c.call("create", `{"content":"A note","suggest_similar":false}`).want("memory.id=4", "similar_memories=<nil>")
	c.call("link", `{"from_id":2,"to_id":1}`).want("status=linked", "links=[map[edge_type:references from:2 to:1]]")
	c.call("related", `{"memory_id":1}`).want("related.0.id=2", "related.0.edge_type=referenced_by")
	c.call("unlink", `{"from_id":2,"to_id":1}`).want("removed.0.edge_type=references")
	c.call("related", `{"memory_id":1}`).want("related=[]")
	c.call("list_compact", `{"query":"LOGIN","offset":1}`).want("count=1", "memories.0.preview=Login hangs")
	c.call("semantic_search", `{"query":"hangs"}`).want("embedding_model=none", "results.0.memory.id=1")
	c.call("stats", `{}`).want("total_memories=4", "tag_counts.todos=1", "database=default")
}

// shortestFirst is a reranker that prefers short texts.
type shortestFirst struct{}

func (shortestFirst) Load(context.Context) error { return nil }

func (shortestFirst) Relevance(_ context.Context, _ string, texts []string) (logits []float64, _ error) {
	for _, text := range texts {
		logits = append(logits, float64(30-len(text)))
	}
	return logits, nil
}

func TestASearchIsRerankedOnRequest(t *testing.T) {
	c := overStdio(t, servicetest.New(t, host.Options{Reranker: shortestFirst{}}), writer(""), "default")
	c.call("absorb", `{"facts":["Owls sleep","Owls hunt mice at dusk, and they are silent when they do so"]}`)
	c.call("hybrid_search", `{"query":"owls hunt"}`).want("results.0.memory.id=2", "reranked=false")
	c.call("hybrid_search", `{"query":"owls hunt","rerank":true}`).want("results.0.memory.id=1", "reranked=true")
}

func TestARetryMayGiveTheExpiryInAnotherZone(t *testing.T) {
	c := overStdio(t, servicetest.New(t, host.Options{AllowTTL: true}), writer(""), "default")
	at := time.Now().Add(time.Hour)
	for _, zone := range []*time.Location{time.UTC, time.FixedZone("", 3600)} {
		c.call("absorb", `{"facts":["A"],"idempotency_key":"k","expires_at":"`+at.In(zone).Format(time.RFC3339)+`"}`).want("created=1")
	}
}

func TestValuesSentAsTextAreTakenAsMeant(t *testing.T) {
	c := overStdio(t, newService(t), writer("scout"), "default")
	c.call("absorb", `{"facts":"[draft] One fact, with a comma \ud83d","tags":"a, b","metadata":"{\"n\":1}","dry_run":"false","project":null,"subjects":"ann"}`).want("created=1")
	c.call("get", `{"memory_id":"1"}`).want("memory.content=[draft] One fact, with a comma \ufffd", "memory.tags=[a b]", "memory.metadata.n=1", "memory.subjects=[ann]")
	c.call("update", `{"memory_id":"#1","tags":"[\"c\",\"d\"]","readers":"*"}`).want("memory.tags=[c d]", "memory.readers=[*]")
	c.call("update", `{"memory_id":1.0,"tags":[],"readers":[]}`).want("memory.tags=[]", "memory.readers=<nil>")
	c.call("absorb", `{"facts":"[\"Staging is on 8080\",\"Tulips bloom in May\"]"}`).want("created=2")
	c.call("list", `{"tags_none":[""]}`).want("count=3")
	c.call("hybrid_search", `{"query":8080,"limit":"1","date_from":""}`).want("results.0.memory.id=2")
}

func TestAWrongArgumentIsNamedAndChangesNothing(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "full")
	c.call("absorb", `{"facts":["The first"]}`)
	deep := strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100)
	for _, row := range [][3]string{
		{"absorb", `{"text":"A fact"}`, `"text" is unknown; this tool takes facts`},
		{"absorb", `{}`, "facts: is required"},
		{"absorb", `["A fact"]`, "arguments:"},
		{"absorb", `{"facts":[]}`, "facts:"},
		{"absorb", `{"facts":["Good",null]}`, "facts[1]:"},
		{"absorb", `{"facts":[{"text":"A fact"}]}`, "facts:"},
		{"absorb", `{"facts":"[\"Cut short"}`, "facts:"},
		{"absorb", `{"facts":["A"],"tags":[""]}`, "tags[0]:"},
		{"absorb", `{"facts":["A"],"readers":[""]}`, "readers[0]:"},
		{"list", `{"fields":[""]}`, "fields:"},
		{"absorb", `{"facts":["A"],"confidence":80}`, "confidence:"},
		{"absorb", `{"facts":["A"],"dry_run":"maybe"}`, "dry_run:"},
		{"absorb", `{"facts":["A"],"ttl_seconds":6}`, "ttl_seconds:"},
		{"absorb", `{"facts":["A"],"expires_at":"0001-01-01T00:00:00Z"}`, "expires_at:"},
		{"absorb", `{"facts":["A"],"metadata":` + deep + `}`, "metadata: is nested"},
		{"hybrid_search", `{"query":"a","top_k":0}`, "top_k:"},
		{"hybrid_search", `{"query":"a","min_score":"NaN"}`, "min_score:"},
		{"list", `{"limit":"ten"}`, "limit:"},
		{"list", `{"date_from":"soon"}`, "date_from:"},
		{"list", `{"metadata_filters":[1]}`, "metadata_filters: must be"},
		{"list", `{"fields":["body"]}`, "fields:"},
		{"delete", `{"memory_id":"#1 and #2"}`, "memory_id:"},
		{"delete", `{"memory_id":1.5}`, "memory_id:"},
		{"resolve", `{"memory_id":1,"keep":"mine"}`, "keep:"},
		{"link", `{"from_id":1,"to_id":1}`, "to_id:"},
		{"create_todo", `{"content":"A","priority":"urgent"}`, "priority:"},
	} {
		c.refused(row[0], row[1], "bad_request", row[2])
	}
	c.call("stats", `{}`).want("total_memories=1")
}

func TestEveryParamIsOneFieldOfItsHandler(t *testing.T) {
	for _, tool := range slices.Concat(defaultTools, furtherTools) {
		fields, params := map[string]int{}, map[string]int{}
		for _, f := range tool.handler.fields {
			fields[f.Name]++
		}
		for _, p := range tool.params {
			if params[p.name]++; params[p.name] > 1 || fields[cmp.Or(p.field, p.name)] != 1 {
				t.Errorf("%s has %d params named %s, for %d fields", tool.name, params[p.name], p.name, fields[cmp.Or(p.field, p.name)])
			}
		}
	}
}

func TestAnyValueIsReadOrItsFieldIsNamed(t *testing.T) {
	values := rapid.OneOf(
		rapid.String().AsAny(), rapid.StringMatching(`[\[\]{}"#.,0-9ad -]{0,8}`).AsAny(), rapid.Int64().AsAny(),
		rapid.Float64().AsAny(), rapid.SliceOf(rapid.String()).AsAny(), rapid.MapOf(rapid.String(), rapid.Bool()).AsAny(),
	)
	rapid.Check(t, func(t *rapid.T) {
		raw := must(json.Marshal(values.Draw(t, "value")))
		for _, tool := range slices.Concat(defaultTools, furtherTools) {
			for _, p := range tool.params {
				_, err := readValue(tool.fieldOf(p), raw, p.entries)
				if invalid, ok := errors.AsType[*memory.InvalidError](err); err != nil && (!ok || invalid.Field != p.name) {
					t.Fatalf("%s given %s: %v", p.name, raw, err)
				}
			}
		}
	})
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"facts":"[\"a\"]","tags":"a,b","metadata":"{}","ttl_seconds":"60","dry_run":"true"}`)
	f.Fuzz(func(t *testing.T, raw string) {
		given, err := defaultTools[0].parseArguments([]byte(raw))
		if err == nil {
			err = defaultTools[0].decode(given, new(absorbArguments))
		}
		if err != nil && api.CodeOf(err) != "bad_request" {
			t.Errorf("%q: %v", raw, err)
		}
	})
}
