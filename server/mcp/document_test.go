package mcp

import "testing"

func TestDocumentToolsAnswerAsMemorasDo(t *testing.T) {
	c := overStdio(t, newService(t), writer("scout"), "full")
	c.call("store_document", `{"document_key": "plan", "content": "# Plan\n\nWe move in May.\n\n1. Pack the boxes\n2. Hire a van\n", "project": "house"}`).
		want("document_key=plan", "version=1", "root_id=1", "fragment_count=3", "node_map.section_chunk.0=2", "node_map.plan_item.1=4")
	c.call("store_document", `{"document_key": "plan", "content": "# Plan\n\nWe move in June.\n", "project": "house", "version": 5}`).
		want("version=5", "superseded=1", "retired=2")
	c.call("store_document", `{"document_key": "plan", "content": "# Plan\n\nWe move in July.\n", "project": "house", "version": 1}`).
		want("version=6", "warnings.0~version 5 already")
	c.call("get_document", `{"document_key": "plan", "preview_chars": 7}`).want("version=6", "fragment_count=1", "fragments.0.content_preview=We move…")
	c.call("get_document", `{"document_key": "plan", "version": 1, "node_kinds": ["plan_item"], "content_mode": "full"}`).
		want("fragment_count=2", "root.content~2. Hire a van", "fragments.1.metadata.ordinal=2", "fragments.1.metadata.document_version=1", "fragments.1.metadata.document_key=plan")
	c.refused("get_document", `{"document_key": "plan", "version": 3}`, "not_found", "latest is 6")
	c.refused("store_document", `{"document_key": " ", "content": "x"}`, "bad_request", "document_key")
	c.refused("delete", `{"memory_id": 6}`, "protected_fragment", "change the file")
	c.call("delete_document", `{"document_key": "plan"}`).want("deleted_roots=1", "deleted_fragments=1", "deleted_ids.1=6", "total_deleted=2")
	c.refused("delete_document", `{"document_key": "plan"}`, "not_found", "plan")
}
