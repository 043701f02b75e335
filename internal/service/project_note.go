package service

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// projectNote explains why nothing was found if the filter's project does not exist, and is otherwise "".
// It goes only by what the caller may read, so a hidden project looks like none. It reads every memory.
func projectNote(c host.Call, snapshot *corpus.Snapshot, project string, found int) string {
	if found > 0 || project == "" || slices.Contains(c.Projects, project) {
		return ""
	}
	projects := map[string]bool{}
	for m := range snapshot.All() {
		switch {
		case m.State() == memory.Purged || !c.Caller.MayRead(m):
		case inProject(m, project):
			return ""
		case m.Project != "":
			projects[m.Project] = true
		}
	}
	const mostNamed = 3
	note := fmt.Sprintf("There is no project %s.", project)
	if near := memory.NearNames(project, slices.Collect(maps.Keys(projects))); len(near) > 0 {
		note += fmt.Sprintf(" Did you mean %s?", strings.Join(near[:min(len(near), mostNamed)], " or "))
	}
	return note
}
