package mcp

import "testing"

func TestUpdateMovesAMemory(t *testing.T) {
	c := overStdio(t, newService(t), writer("ana"), "full")
	c.call("create_todo", `{"content": "Fix the door", "project": "home"}`)
	c.call("update", `{"memory_id": 1, "metadata": {"project": "work"}}`).want("memory.project=home", "warnings~the field project")
	c.call("update", `{"memory_id": 1, "project": "work"}`).want("memory.id=1", "memory.project=work", "memory.tags=[work/todos]", "moved.from=home")
	c.call("update", `{"memory_id": 1, "project": "", "tags": ["door"]}`).want("memory.project=work")
	c.call("update", `{"memory_id": 1, "clear_project": true}`).want("memory.tags=[door todos]")
	c.refused("update", `{"memory_id": 1, "project": "home", "clear_project": true}`, "bad_request", "cannot be given with project")
}
