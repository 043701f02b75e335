package smoke

import (
	"regexp"
	"strings"
	"testing"
)

func TestFactsThatChange(t *testing.T) {
	const before, after, query = "Staging listens on port 8080", "Staging now listens on port 8443", "which port does staging use"
	machine := newMachine(t)
	server := serve(t, machine)
	run := func(args ...string) string {
		t.Helper()
		out, err := machine.Run(args...)
		check(t, err)
		return out
	}

	absorb(t, server, "before", before)
	var first struct {
		CreatedAt string `json:"created_at"`
	}
	check(t, machine.RunJSON(&first, "get", "1"))
	wantContains(t, run("absorb", "--dry-run", "--project", "smoke", after), "supersedes #1")
	wantFirst(t, server, query, before)
	absorb(t, server, "after", after)
	wantFirst(t, server, query, after)
	wantContains(t, run("history", "#1"), "#2 superseded #1")
	wantContains(t, run("search", "--as-of", first.CreatedAt, query), before)

	wantContains(t, run("restore", "1"), "live        #2")
	run("delete", "2")
	wantFirst(t, server, query, before)

	run("absorb", "Maya works on the billing service")
	run("absorb", "Maya works on the search service")
	wantFirst(t, server, "Maya works on the billing service", "Maya works on the search service")
	settle := regexp.MustCompile(`review resolve .* --keep old`).FindString(run("review"))
	wantContains(t, run(strings.Fields(settle)...), "superseded by #3")
	wantFirst(t, server, "what does Maya work on", "Maya works on the billing service")

	run("purge", "4")
	if exported := run("export"); strings.Contains(exported, "search service") {
		t.Errorf("the purged text is still in:\n%s", exported)
	}
}
