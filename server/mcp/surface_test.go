package mcp

import (
	"encoding/base64"
	"testing"

	"github.com/memweir/memweir/contracts/surface"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
)

func TestToolsAreAsPromised(t *testing.T) {
	var lines []string
	for _, profile := range []string{"default", "full"} {
		for _, tool := range must(overStdio(t, newService(t), writer(""), profile).ListTools(t.Context(), nil)).Tools {
			lines = append(lines, surface.Input(profile+" "+tool.Name, tool.InputSchema)...)
		}
	}
	surface.Check(t, "tools", lines)
}

func TestToolResultsAreAsPromised(t *testing.T) {
	svc := newService(t)
	c := overStdio(t, svc, writer(""), "full")
	var lines []string
	called := map[string]bool{}
	for _, call := range [][2]string{
		{"create", `{"content":"Billing runs on PostgreSQL 16","project":"billing","tags":["db"]}`},
		{"absorb", `{"facts":["Billing runs on PostgreSQL 17"],"project":"billing","metadata":{"supersedes":1,"stale_after":"2020-01-01"}}`},
		{"create", `{"content":"Billing runs on PostgreSQL 18","project":"billing"}`},
		{"link", `{"from_id":3,"to_id":2,"edge_type":"contradicts"}`},
		{"create_issue", `{"content":"The upgrade hangs"}`},
		{"create_todo", `{"content":"Ask the vendor"}`},
		{"link", `{"from_id":4,"to_id":3,"edge_type":"supports"}`},
		{"hybrid_search", `{"query":"billing"}`},
		{"semantic_search", `{"query":"billing"}`},
		{"context", `{"query":"billing today"}`},
		{"get", `{"memory_id":2,"follow":"full_history"}`},
		{"list", `{"limit":4,"follow":"all"}`},
		{"list_compact", `{}`},
		{"related", `{"memory_id":3}`},
		{"stats", `{}`},
		{"digest", `{"topic":"billing vendor upgrade"}`},
		{"boost", `{"memory_id":5}`},
		{"close", `{"memory_id":5,"reason":"They answered"}`},
		{"unlink", `{"from_id":4,"to_id":3}`},
		{"resolve", `{"memory_id":3,"keep":"new"}`},
		{"update", `{"memory_id":5,"content":"Ask the vendor again"}`},
		{"delete", `{"memory_id":4}`},
		{"create", `{"content":"Billing runs on PostgreSQL 18","project":"billing","dedup":true}`},
		{"create", `{"content":"Billing runs on PostgreSQL 18","project":"billing","on_similar":"warn"}`},
		{"find_duplicates", `{}`},
		{"merge", `{"target_id":3,"source_id":7}`},
		{"create_section", `{"content":"Databases","section":"Ops"}`},
		{"create_batch", `{"entries":[{"content":"Disks are mirrored"}]}`},
		{"hierarchy", `{}`},
		{"upload_image", `{"memory_id":6,"caption":"The ticket","data":"` + base64.StdEncoding.EncodeToString(imagetest.PNG(1, 0)) + `"}`},
		{"store_document", `{"document_key":"guide.md","content":"# Guide\n\nThe gate is blue."}`},
		{"get_document", `{"document_key":"guide.md"}`},
		{"delete_document", `{"document_key":"guide.md"}`},
		{"create", `{"content":"Ana prefers email","subjects":["ana"],"metadata":{"thread":"t1"}}`},
		{"graph", `{}`},
		{"list_scopes", `{}`},
		{"list_scopes_page", `{"limit":1}`},
		{"experiment_create", `{"objective":"Cache the cart"}`},
		{"artifact_save", `{"name":"profile","experimentId":14}`},
		{"evidence_save", `{"kind":"log","experimentId":14}`},
		{"evidence_verify", `{"id":16,"verificationMethod":"rerun"}`},
		{"experiment_update", `{"id":14,"status":"failed"}`},
		{"experiment_expand", `{"id":14}`},
		{"experiment_get", `{"id":14}`},
		{"artifact_get", `{"id":15}`},
		{"evidence_get", `{"id":16}`},
		{"experiment_search", `{"query":"cart"}`},
		{"artifact_search", `{"query":"profile"}`},
		{"evidence_search", `{"query":"log"}`},
		{"sessions", `{}`},
		{"timeline", `{"session_id":"s-1"}`},
		{"file_history", `{"files":["src/cart.go"]}`},
		{"handoff", `{}`},
	} {
		if call[0] == "sessions" { // No tool records one.
			observeCart(t, svc.As(writer(""), "default"))
		}
		called["memory_"+call[0]] = true
		lines = append(lines, surface.Keys("memory_"+call[0], c.call(call[0], call[1]).body)...)
	}
	for _, tool := range must(c.ListTools(t.Context(), nil)).Tools {
		if !called[tool.Name] {
			t.Errorf("%s needs a call here", tool.Name)
		}
	}
	surface.Check(t, "tool-results", lines)
}
