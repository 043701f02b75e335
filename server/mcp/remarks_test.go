package mcp

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestWritesSayWhatTheyRedactDoubtAndDoNotKnow(t *testing.T) {
	svc, doubt := servicetest.NewDoubtful(t)
	c := overStdio(t, svc, writer("ana"), "full")
	for _, step := range [][4]string{
		{"create_todo", `{"content": "Fix the door", "metadata": {"status": "blocked"}}`, "warnings", "metadata.status"},
		{"update", `{"memory_id": 1, "metadata": {"status": "done"}}`, "warnings", "metadata.status"},
		{"delete", `{"memory_id": 1, "reason": "it held DB_PASSWORD=Tr1cky-Horse-42"}`, "redacted", "password"},
	} {
		if got := c.call(step[0], step[1]).at(step[2]); !strings.Contains(got, step[3]) {
			t.Errorf("%s: %s is %s", step[0], step[2], got)
		}
	}
	doubt()
	if got := c.try("absorb", `{"facts": ["A fact"]}`).at("retry"); !strings.Contains(got, "same_key") {
		t.Errorf("retry is %s", got)
	}
}
