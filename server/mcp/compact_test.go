package mcp

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func compactClient(t *testing.T) client {
	session := newSession(t)
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() {
		out.CloseWithError(ServeStdio(t.Context(), session, Options{Profile: fullProfile, Output: compactOutput}, in, out))
	}()
	return connect(t, &sdk.IOTransport{Reader: fromServer, Writer: toServer})
}

// says checks that a call gives one text with these parts, and nothing else.
func (c client) says(tool, arguments string, parts ...string) string {
	c.t.Helper()
	result := must(c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: "memory_" + tool, Arguments: json.RawMessage(arguments)}))
	got := result.Content[0].(*sdk.TextContent).Text
	if result.IsError || result.StructuredContent != nil || len(result.Content) != 1 {
		c.t.Fatalf("%s %s: %s, in %+v", tool, arguments, got, result)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			c.t.Errorf("%s %s: want %q in\n%s", tool, arguments, part, got)
		}
	}
	return got
}

func TestCompactOutputKeepsWhatAnAgentActsOn(t *testing.T) {
	c := compactClient(t)
	c.says("absorb", `{"facts":["Billing runs on PostgreSQL 16"],"dry_run":true}`, "nothing is stored")
	c.says("absorb", `{"facts":["Billing runs on PostgreSQL 16"],"tags":["db"]}`, "Fact 1: stored as #1")
	c.says("absorb", `{"facts":["Billing runs on PostgreSQL 16"],"tags":["db"]}`, "Fact 1: skipped; memory #1")
	c.says("absorb", `{"facts":["Billing runs on PostgreSQL 17"],"metadata":{"supersedes":1,"stale_after":"2020-01-01"}}`, "stored as #2; supersedes #1")
	c.says("create", `{"content":"The ledger is\n\tin MySQL","metadata":{"section":"Ops"},"suggest_similar":false}`, `{"memory":"#3 20`)
	c.says("link", `{"from_id":3,"to_id":2,"edge_type":"contradicts"}`, "linked")
	c.says("hybrid_search", `{"query":"billing"}`, "<memories>", "[conflicts with newer #3; stale since 2020-01-01]: Billing runs on PostgreSQL 17\n",
		"The ledger is in MySQL", "memory_resolve")
	c.says("hybrid_search", `{"query":"billing","fields":["state"]}`, `"state":"active"`)
	c.says("hybrid_search", `{"query":"ledger","content_mode":"full"}`, "The ledger is\n  | \tin MySQL")
	c.says("graph", `{"memory_id":3}`, "<memories>", "conflicts with #2; contradicts #2]: The ledger", "MySQL: in #3 (1 in all)")
	c.says("hybrid_search", `{"query":"billing","project":"nowhere"}`, "There is no project nowhere.")
	c.says("context", `{"query":"billing"}`, "[superseded by #2]: Billing runs on PostgreSQL 16\n")
	c.says("context", `{"query":"billing","format":"json"}`, `"hits":[`)
	c.refused("context", `{"query":"billing","budget_tokens":5}`, "bad_request", "too small")
	c.says("list", `{"limit":1,"preview_chars":8}`, "1 of 2. For more, cursor: ", "Cut: #3. Read them with memory_list ids.")
	c.says("list", `{"ids":"#1 #3"}`, "PostgreSQL 16", "The ledger is\n  | \tin MySQL")
	c.says("get", `{"memory_id":1,"follow":"full_history"}`, "superseded by #2", `"tags":["db"]`, "another version", "#2 supersedes #1")
	c.says("related", `{"memory_id":3}`, "#3 contradicts #2")
	c.says("digest", `{"topic":"billing"}`, "conflicts with #3", "[superseded; ")
	c.says("hierarchy", `{}`, "Section Ops (1)\n#3: The ledger")
	c.says("store_document", `{"document_key":"guide.md","content":"# Guide\n\nThe gate is blue."}`, `"document_key":"guide.md"`)
	c.says("get_document", `{"document_key":"guide.md"}`, "Guide: The gate is blue.", "version 1")
	c.says("get_document", `{"document_key":"guide.md","content_mode":"full"}`, "# Guide\n  | \n  | The gate is blue.")
	c.says("create_batch", `{"entries":[{"content":"Disks are mirrored"},{"content":"Disks are mirrored"}]}`, ": Disks are mirrored")
	c.says("find_duplicates", `{}`, "[cluster 1]: Disks are mirrored")
}

func TestJSONOutputMarksHitsAndShowsTheMatch(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "default")
	c.call("absorb", `{"facts":["`+strings.Repeat("The team went over the open tickets and nothing stood out. ", 20)+`The spare key is in the blue locker."]}`)
	c.call("hybrid_search", `{"query":"where is the spare key"}`).want("results.0.memory.content_preview~blue locker", "results.0.relevant=true", "note=<nil>")
	const unanswered = `"query":"team banana bread recipe flour oven"`
	c.call("hybrid_search", `{`+unanswered+`}`).want("results.0.relevant=false", "note~Nothing clearly matches")
	c.call("hybrid_search", `{`+unanswered+`,"only_relevant":true}`).want("count=0")
	c.call("context", `{`+unanswered+`}`).want("hits.0.relevant=false", "note~Nothing clearly matches")
	c.call("context", `{"query":"spare key","format":"text","budget_tokens":150}`).want("text~blue locker", "ids=[1]", "cut=[1]", "hits=<nil>")
	c.call("list", `{"ids":[1]}`).want("memories.0.content~blue locker")
}
