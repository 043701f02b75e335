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

	const twoClaims, oneChanged = "Maya leads the billing team, and her desk is on the second floor", "Maya's desk is on the fifth floor"
	run("absorb", twoClaims)
	wantContains(t, run("absorb", oneChanged), "open conflict with #3")
	wantFirst(t, server, "where does Maya sit", oneChanged)
	settle := regexp.MustCompile(`review resolve .* --keep old`).FindString(run("review"))
	wantContains(t, run(strings.Fields(settle)...), "superseded by #3")
	wantFirst(t, server, "where does Maya sit", twoClaims)

	run("purge", "4")
	if exported := run("export"); strings.Contains(exported, "fifth floor") {
		t.Errorf("the purged text is still in:\n%s", exported)
	}
}
