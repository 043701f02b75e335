package mcp

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/api"
)

const scopesHelp = "List the users (subjects), agents and runs (threads) of the memories that you can read, with their counts"

var scopeParams = []param{
	{name: "kind", field: "scope_kind", help: "Only this kind"},
	{name: "query", help: "Only names that contain this text"},
	{name: "limit", help: "Default 200"},
}

var subjectTools = []tool{
	{name: "memory_list_scopes", effect: reads, handler: handle(Session.listScopes), help: scopesHelp + ".", params: scopeParams},
	{
		name: "memory_list_scopes_page", effect: reads, handler: handle(Session.listScopes), help: scopesHelp + ", in pages.",
		params: slices.Concat(scopeParams, []param{cursor}),
	},
}

type scopesArguments struct {
	api.SubjectsRequest
	ScopeKind string `json:"scope_kind" enum:"user,agent,run"`
}

// listScopes answers as AgentMemory does, whose users, agents and runs may also be ids in metadata.
func (s Session) listScopes(ctx context.Context, a scopesArguments) (any, error) {
	a.Kind, a.MetadataIDs = map[string]string{"user": api.KindSubject, "agent": api.KindAgent, "run": api.KindThread}[a.ScopeKind], true
	found, err := api.ListSubjects.Call(ctx, s.Client, a.SubjectsRequest)
	items := func(kind string, scopes []api.Scope) []object {
		return api.Each(scopes, func(s api.Scope) object {
			return object{"kind": kind, "value": s.Name, "count": s.Count, "last_seen_at": s.LastSeenAt}
		})
	}
	return object{
		"items":       api.OrEmpty(slices.Concat(items("user", found.Subjects), items("agent", found.Agents), items("run", found.Threads))),
		"totals":      object{"users": found.Totals.Subjects, "agents": found.Totals.Agents, "runs": found.Totals.Threads},
		"next_cursor": found.NextCursor,
	}, err
}
