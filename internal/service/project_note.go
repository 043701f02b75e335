package service

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// projectNote explains why nothing was found if the filter's project does not exist, and is otherwise "".
// It goes only by what the caller may read, so a hidden project looks like none.
func projectNote(c host.Call, snapshot *corpus.Snapshot, project string, found int) string {
	if found > 0 || project == "" || slices.Contains(c.Projects, project) {
		return ""
	}
	known := func(m *memory.Memory) bool { return m.State() != memory.Purged && c.Caller.MayRead(m) }
	for m := range (filter{Project: project, AllStates: true}).narrow(c.Caller, snapshot).All() {
		if known(m) && inProject(m, project) {
			return ""
		}
	}
	projects := snapshot.WhereReadable(c.Caller).Projects(func(m *memory.Memory) bool { return m.Project != "" && known(m) })
	const mostNamed = 3
	note := fmt.Sprintf("There is no project %s.", project)
	if near := memory.NearNames(project, projects); len(near) > 0 {
		note += fmt.Sprintf(" Did you mean %s?", strings.Join(near[:min(len(near), mostNamed)], " or "))
	}
	return note
}
