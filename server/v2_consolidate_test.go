package server

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// tourConsolidation needs an LLM, and so has a server of its own.
func tourConsolidation(t *testing.T, tourist user) {
	model, _ := servicetest.ScriptedLLM(t, chat.OpenAI, servicetest.Answering(servicetest.Obliging))
	u := start(t, servicetest.New(t, host.Options{LLM: model})).user("writer")
	u.succeeded = tourist.succeeded
	for range 2 {
		u.expect("POST /memories", `{"content":"The lift takes 8 people"}`, 201)
	}
	u.expect("POST /enrich", `{"limit":1}`, 200, `{"enriched":[1],"failed":[],"remaining":1,"last_id":1}`)
	u.as("reader").expect("POST /consolidate", "", 403)
	proposal := u.expect("POST /consolidate", "", 200, `"ids":[2,1]`, `"remaining":0`).body["proposals"].([]any)[0].(object)
	u.expect("POST /consolidate/apply", `{"ids":[2,1],"content":"The lift takes people"}`, 409, "drops the number")
	delete(proposal, "sources")
	u.expect("POST /consolidate/apply", string(must(json.Marshal(proposal))), 200, fmt.Sprintf(`"id":3,"content":%q`, proposal["content"]))
	u.expect("POST /memories/3/unmerge", "", 200, `"state":"deleted"`)
}
