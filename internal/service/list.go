package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// list puts the boosted memories first, and the rest newest first. It has documents' roots, sessions and observations only if asked for that type.
func list(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ListRequest) (page api.Page, _ error) {
	cursor, err := parseCursor(r.Cursor)
	if err != nil {
		return page, err
	}
	r.AllStates = r.AllStates || r.State != ""
	wanted := map[int64]bool{}
	for _, id := range r.IDs {
		wanted[id], r.AllStates = true, true
	}
	missing := maps.Clone(wanted)
	if len(wanted) > 0 || memory.IsActivityType(r.Type) {
		snapshot = withActivity(c, snapshot)
	}
	accept, err := listAcceptance(c, snapshot, r)
	if err != nil {
		return page, err
	}
	var rest []*memory.Memory
	for m := range filter(r.Filter).narrow(c.Caller, snapshot).All() {
		listed := wanted[m.ID] || len(wanted) == 0 && (!m.IsRoot() || r.Type == memory.TypeDocumentRoot)
		if listed && accept(m) {
			delete(missing, m.ID)
			rest = append(rest, m)
		}
	}
	if r.PerThread {
		rest = newestOfEachThread(rest)
	}
	page.Total = len(rest)
	rest = slices.DeleteFunc(rest, cursor.covers)
	slices.Reverse(rest) // nearly in order by now
	slices.SortFunc(rest, memory.BoostedFirst)
	shown := pageOf(rest, r.Offset, r.Limit)
	if len(rest)-r.Limit > r.Offset {
		page.NextCursor = api.NullString(cursor.after(rest[:r.Offset+r.Limit]).String())
	}
	page.Memories = api.Each(shown, func(m *memory.Memory) api.ListedMemory { return showListed(c, snapshot, m) })
	page.Note = cmp.Or(projectNote(c, snapshot, r.Project, page.Total), missingNote(missing))
	return page, nil
}

// listAcceptance is the request's filter, with the conditions that only a list has.
func listAcceptance(c host.Call, snapshot *corpus.Snapshot, r api.ListRequest) (func(*memory.Memory) bool, error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return nil, err
	}
	counted, err := countedAs(snapshot, r.Counted)
	if err != nil {
		return nil, err
	}
	contains, part := containing(r.Containing), strings.ToLower(r.Containing)
	return onlyInState(r.State, func(m *memory.Memory) bool {
		return accept(m) && counted(m) && (!r.WithImages || len(m.Images) > 0) &&
			(r.Task == "" || m.TaskType() == r.Task || r.Task == api.AnyTask && m.TaskType() != "") &&
			(contains(m) || r.PerThread && strings.Contains(strings.ToLower(m.Metadata.Thread()), part))
	}), nil
}

// newestOfEachThread returns them in no order.
func newestOfEachThread(memories []*memory.Memory) []*memory.Memory {
	newest := map[[4]string]*memory.Memory{}
	for _, m := range memories {
		thread := [4]string{m.Metadata.Thread(), m.Project, m.Owner, strings.Join(m.Subjects, "\x00")}
		if other := newest[thread]; thread[0] != "" && (other == nil || memory.NewestFirst(m, other) < 0) {
			newest[thread] = m
		}
	}
	return slices.Collect(maps.Values(newest))
}

// missingNote names the ids that were asked for in vain. It does not tell a hidden memory from none.
func missingNote(missing map[int64]bool) string {
	if len(missing) == 0 {
		return ""
	}
	names := api.Each(slices.Sorted(maps.Keys(missing)), func(id int64) string { return fmt.Sprintf("#%d", id) })
	return "Not found: " + strings.Join(names, " ") + "."
}

// containing returns the test of whether a memory has the text, in any letter case.
func containing(text string) func(*memory.Memory) bool {
	part := strings.ToLower(text)
	return func(m *memory.Memory) bool { return part == "" || strings.Contains(strings.ToLower(m.Content), part) }
}

func pageOf[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return rest[:min(limit, len(rest))]
}
