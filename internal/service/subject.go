package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// listSubjects counts the memories that the caller may read by subject, agent and thread. Its cursor is an offset into the three lists together.
func listSubjects(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.SubjectsRequest) (api.Inventory, error) {
	offset, err := parseNumberCursor[int](r.Cursor)
	if err != nil {
		return api.Inventory{}, err
	}
	subjects, agents, threads := scopeTally{}, scopeTally{}, scopeTally{}
	for m := range withActivity(c, snapshot).All() { // A session counts once, so that a subject with nothing else is known.
		if m.State() == memory.Purged || m.Is(memory.TypeObservation) || !c.Caller.MayRead(m) {
			continue
		}
		var user, agent, run string
		if r.MetadataIDs {
			user, agent, run = m.Metadata.UserID(), m.Metadata.Text("agent_id"), m.Metadata.Text("run_id")
		}
		subjects.add(m, m.Subjects, user)
		agents.add(m, []string{m.Owner}, agent)
		threads.add(m, []string{m.Metadata.Thread()}, run)
	}
	var inventory api.Inventory
	before := 0 // before counts the names of the kinds so far
	page := func(kind string, tally scopeTally) (_ []api.Scope, total int) {
		all := tally.matching(r.Query)
		if r.Kind != "" && r.Kind != kind {
			return []api.Scope{}, len(all)
		}
		from, to := min(max(offset-before, 0), len(all)), min(max(offset+r.Limit-before, 0), len(all))
		before += len(all)
		return api.OrEmpty(all[from:to]), len(all)
	}
	inventory.Subjects, inventory.Totals.Subjects = page(api.KindSubject, subjects)
	inventory.Agents, inventory.Totals.Agents = page(api.KindAgent, agents)
	inventory.Threads, inventory.Totals.Threads = page(api.KindThread, threads)
	if before > offset+r.Limit {
		inventory.NextCursor = numberCursor(offset + r.Limit)
	}
	return inventory, nil
}

// A scopeTally counts memories by one kind of name.
type scopeTally map[string]api.Scope

// add counts m once under each of its names and the id in its metadata. An empty one is none.
func (t scopeTally) add(m *memory.Memory, names []string, id string) {
	for _, name := range names {
		t.count(m, name)
	}
	if !slices.Contains(names, id) {
		t.count(m, id)
	}
}

func (t scopeTally) count(m *memory.Memory, name string) {
	if name == "" {
		return
	}
	scope := t[name]
	switch {
	case m.IsRoot():
	case m.State() == memory.Active:
		scope.Count++
	default:
		scope.Retired++
	}
	if scope.Name = name; m.CreatedAt.After(scope.LastSeenAt) {
		scope.LastSeenAt = m.CreatedAt
	}
	t[name] = scope
}

// matching returns the scopes whose name has the text, in the inventory's order.
func (t scopeTally) matching(text string) []api.Scope {
	part := strings.ToLower(text)
	all := slices.DeleteFunc(slices.Collect(maps.Values(t)), func(s api.Scope) bool { return !strings.Contains(strings.ToLower(s.Name), part) })
	slices.SortFunc(all, func(a, b api.Scope) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return all
}
