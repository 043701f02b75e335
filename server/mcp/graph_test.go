package mcp

import "testing"

func TestTheGraphHasEachTextOnceWithItsWarnings(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), "full")
	c.call("create", `{"content":"Ana Lima owns PAY-123"}`)
	c.call("create", `{"content":"Nobody owns PAY-123"}`)
	c.call("link", `{"from_id":2,"to_id":1,"edge_type":"contradicts"}`)
	c.call("graph", `{"entity":"pay-123","depth":1}`).want("nodes.0.label=PAY-123", "nodes.1.memory_id=2", "nodes.1.label=Nobody owns PAY-123",
		"nodes.1.conflict_ids.0=1", "edges.2.type=contradicts", "truncated=false")
	c.call("graph", `{"memory_id":1,"limit":1}`).want("nodes.0.id=memory:1", "truncated=true")
	c.refused("graph", `{"memory_id":9}`, "not_found", "9")
}
