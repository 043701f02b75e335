package mcp

import "testing"

func TestReadsTakeOperatorsAndNameANearProject(t *testing.T) {
	c := overStdio(t, newService(t), writer("ann"), "full")
	c.call("absorb", `{"facts":["Fix the login page"],"project":"shop-web","metadata":{"priority":5}}`)
	for tool, found := range map[string]string{"hybrid_search": "count=1", "semantic_search": "count=1", "context": "hits.0.id=1", "list": "count=1", "list_compact": "count=1"} {
		c.call(tool, `{"query":"login","project":"shop_web"}`).want("note~Did you mean shop-web?")
		c.call(tool, `{"query":"*","metadata_filters":{"priority":{"$gte":3}}}`).want(found, "note=<nil>")
		if r := c.try(tool, `{"query":"login","metadata_filters":{"priority":{"$mod":3}}}`); r.failed {
			r.want("message~$mod")
		} else {
			t.Errorf("%s: got %s", tool, r.text)
		}
	}
}
