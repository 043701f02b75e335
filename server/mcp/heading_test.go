package mcp

import "testing"

func TestAHitComesWithItsHeading(t *testing.T) {
	c := overStdio(t, newService(t), writer("ann"), "full")
	c.call("absorb", `{"facts":["Restarts every night"],"metadata":{"heading_path":["Runbook","Staging"]}}`)
	c.call("context", `{"query":"staging"}`).want("hits.0.preview=Runbook > Staging: Restarts every night")
	c.call("hybrid_search", `{"query":"staging"}`).want("results.0.memory.heading=Runbook > Staging")
	c.call("list_compact", `{}`).want("memories.0.heading=Runbook > Staging")
	c.call("list", `{"fields":["content"]}`).want("memories.0.heading=Runbook > Staging")
	c.call("list", `{"fields":["tags"]}`).want("memories.0.heading=<nil>")
}
