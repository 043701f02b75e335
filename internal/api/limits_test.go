package api

import (
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

// A tag cannot name a constant, so each repeats its value.
func TestTheLimitsInTagsAreThoseOfTheConstants(t *testing.T) {
	type limits struct{ count, chars, value float64 }
	none := Unbounded.Max
	tags := limits{memory.MaxTags, memory.MaxTagChars, none}
	want := map[string]limits{
		"facts": {MaxFacts, memory.MaxContentChars, none}, "content": {none, memory.MaxContentChars, none},
		"source": {none, memory.MaxSourceChars, none}, "context": {none, memory.MaxContextChars, none},
		"tags": tags, "tags_any": tags, "tags_all": tags, "tags_none": tags,
		"messages": {MaxMessages, none, none}, "ids": {memory.MaxNamedTargets, none, none}, "ttl_seconds": {none, none, memory.MaxTTL.Seconds()},
	}
	seen := map[string]bool{}
	for _, op := range Operations {
		for _, f := range op.Fields {
			limit, known := want[f.Name]
			if op == StoreDocument.Operation && f.Name == "content" { // The service bounds a document, in bytes.
				limit.chars = none
			}
			if op == List.Operation && f.Name == "ids" { // They may fill a page.
				limit.count = 1000
			}
			if got := (limits{f.Count.Max, f.Chars.Max, f.Range.Max}); known && got != limit {
				t.Errorf("%s of %s has the limits %+v, want %+v", f.Name, op.Name, got, limit)
			}
			if f.Name == "ttl_seconds" && f.Range.Min != memory.MinTTL.Seconds() {
				t.Errorf("ttl_seconds of %s starts at %v", op.Name, f.Range.Min)
			}
			seen[f.Name] = true
		}
	}
	for name := range want {
		if !seen[name] {
			t.Errorf("no operation has the field %s", name)
		}
	}
}

func TestEachOperationHasANameAndARouteOfItsOwn(t *testing.T) {
	taken := map[string]bool{}
	for _, op := range Operations {
		for _, key := range []string{op.Name, op.Method + " " + op.Path} {
			if taken[key] {
				t.Errorf("two operations have %s", key)
			}
			taken[key] = true
		}
	}
}
