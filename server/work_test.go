package server

import (
	"fmt"
	"testing"
)

func TestFiltersKeepFindingATagThatPassesForATypedOne(t *testing.T) {
	w := start(t, newService(t))
	w.post(absorbPath, `{"idempotency_key":"k","project":"shop","source":"test","facts":["Owls hunt"],"tags":["birds","knowledge"]}`).want(t, 200, "")
	if got := fmt.Sprint(w.post(searchPath, `{"query":"owls","tags_any":["knowledge"]}`).column("tags")); got != "[[birds knowledge]]" {
		t.Errorf("version 1 finds %s", got)
	}
	w.user("writer").expect("GET /memories?tags_any=knowledge", "", 200, `"total":1`)
}

func tourWork(u user) {
	u.expect("POST /sections", `{"content":"Gardens","section":"Home","subsection":"Garden","project":"home"}`, 201, `"tags":["home/sections"]`)
	u.expect("POST /memories", `{"content":"TODO: mow the lawn","project":"home"}`, 201, `"suggestions":{"type":"todo","tags":["home/todos"]}`)
	u.expect("POST /memories/batch", `{"entries":[{"content":"Mow"},{"content":"Rake","system_tags":[]}]}`, 400, "invalid_batch", "entries[1]")
	batch := u.expect("POST /memories/batch", `{"entries":[{"content":"Prune the roses","metadata":{"type":"todo","section":"Home"}}]}`, 200, `"status":"open"`)
	todo := fmt.Sprint("POST /memories/", batch.body["memories"].([]any)[0].(object)["id"])
	u.expect(todo+"/boost", "", 200, `"boost":0.5`)
	u.expect(todo+"/boost", `{"boost_amount":-0.25}`, 200, `"boost":0.25`)
	u.expect(todo+"/close", `{"reason":"done"}`, 200, `"status":"closed"`)
	u.as("reader").expect("POST /digest", `{"topic":"roses","include_related_hops":0}`, 200, "Prune the roses")
	u.as("reader").expect("GET /hierarchy?path=Home&compact=false", "", 200, `"path":["Home","Garden"]`, `"count":2`)
}
