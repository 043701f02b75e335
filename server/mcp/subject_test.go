package mcp

import "testing"

func TestScopesAreListedAsAgentMemoryDoes(t *testing.T) {
	c := overStdio(t, newService(t), writer("bot"), "full")
	c.call("create", `{"content":"Likes tea","subjects":["ana"],"metadata":{"thread":"t1"}}`)
	c.call("create", `{"content":"Likes jazz","metadata":{"user_id":"bob"}}`)
	c.call("list_scopes", `{}`).want("items.0.kind=user", "items.0.value=ana", "items.2.value=bot", "items.2.count=2", "items.3.kind=run", "totals.users=2")
	c.call("list_scopes_page", `{"kind":"user","limit":1}`).want("items.0.value=ana", "next_cursor=1")
	c.call("list_scopes_page", `{"kind":"user","cursor":"1"}`).want("items.0.value=bob")
	c.refused("list_scopes", `{"kind":"thread"}`, "bad_request", "kind")
	c.call("list", `{"subject":"ana","subject_only":true}`).want("count=1")
}
