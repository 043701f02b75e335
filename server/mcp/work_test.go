package mcp

import "testing"

func TestTheToolsForWorkHaveMemorasShapes(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "full")
	c.call("create_section", `{"content":"Storage","section":"Ops","subsection":"Disk","project":"shop"}`).
		want("memory.metadata.type=section", "memory.tags=[shop/sections]")
	c.call("create_batch", `{"entries":[{"content":"Disks are mirrored","metadata":{"section":"Ops"}},{"content":"Order spares","metadata":{"type":"todo"}}]}`).
		want("count=2", "memories.0.source=mcp", "memories.1.status=open")
	c.call("create_batch", `{"entries":"[{\"content\":\"Sent as text\"}]"}`).want("memories.0.id=4")
	c.refused("create_batch", `{"entries":[{"content":"a"},{"content":"b","system_tags":["todos"]}]}`, "invalid_batch", "entries[1]: system_tags")
	c.call("create", `{"content":"BUG: the fan rattles","project":"shop"}`).want("suggestions.type=issue", "suggestions.tags=[shop/issues]", "memory.tags=[]")

	c.call("link", `{"from_id":3,"to_id":2}`)
	c.call("digest", `{"topic":"mirrored","seed_ids":[4]}`).
		want("memory_ids=[2 4]", "memories.0.content_preview=Disks are mirrored", "related_ids=[3]", "related_edges.0.edge_type=referenced_by", "todos=[]")
	c.refused("digest", `{"topic":"a","include_related_hops":4}`, "bad_request", "from 0 to 3")
	c.call("hierarchy", `{}`).want("count=5", "hierarchy.0.name=Ops", "hierarchy.0.count=2", "hierarchy.0.children.0.memories.0.preview=Storage")
	c.call("hierarchy", `{"include_root":true,"compact":false}`).want("hierarchy.name=root", "hierarchy.count=5", "hierarchy.memories.1.content=Sent as text")

	c.call("boost", `{"memory_id":2}`).want("boosted_by=0.5", "memory.boost=0.5")
	c.call("list", `{}`).want("memories.0.id=2")
	c.call("close", `{"memory_id":3,"reason":"bought"}`).want("memory.status=closed", "memory.metadata.closed_reason=bought")
	c.refused("close", `{"memory_id":2}`, "bad_request", "memory_id: memory 2 is no todo or issue")
}

func TestTheDefaultProfileClosesATodoInOneCall(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "default")
	c.call("absorb", `{"facts":["Order spares"],"metadata":{"type":"todo"}}`)
	c.call("context", `{"query":"spares"}`).want("hits.0.status=open")
	c.call("update", `{"memory_id":1,"metadata":{"status":"closed"}}`).want("memory.status=closed")
	c.call("list", `{"metadata_filters":{"status":"open"}}`).want("count=0")
}
