package service

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// projectNote explains an empty result if the filter's project does not exist, and is otherwise "".
// It goes only by what the caller may read, so a hidden project looks like none. It reads every memory.
func (f Filter) projectNote(st *openStore, snapshot *corpus.Snapshot, caller memory.Caller) string {
	if f.Project == "" || slices.Contains(st.projects, f.Project) {
		return ""
	}
	projects := map[string]bool{}
	for m := range snapshot.All() {
		switch {
		case m.State() == memory.Purged || !caller.MayRead(m):
		case f.inProject(m):
			return ""
		case m.Project != "":
			projects[m.Project] = true
		}
	}
	const mostNamed = 3
	note := fmt.Sprintf("There is no project %s.", f.Project)
	if near := memory.NearNames(f.Project, slices.Collect(maps.Keys(projects))); len(near) > 0 {
		note += fmt.Sprintf(" Did you mean %s?", strings.Join(near[:min(len(near), mostNamed)], " or "))
	}
	return note
}
