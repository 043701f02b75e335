package mcp

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

type updateArguments struct {
	api.UpdateRequest
	// ClearProject stands for the empty project, since an empty argument counts as not given.
	ClearProject bool `json:"clear_project"`
}

func (s Session) update(ctx context.Context, arguments updateArguments) (any, error) {
	if arguments.ClearProject && arguments.Project != nil {
		return nil, memory.Invalid("clear_project", "cannot be given with project")
	} else if arguments.ClearProject {
		arguments.Project = new("")
	}
	change, err := api.Update.Call(ctx, s.Client, arguments.UpdateRequest)
	answer := object{"memory": showWhole(change.Memory)}
	if change.Moved != nil {
		answer["moved"] = change.Moved
	}
	return withRemarks(answer, change.Redacted, change.Warnings), err
}

func (s Session) delete(ctx context.Context, request api.DeleteRequest) (any, error) {
	change, err := api.Delete.Call(ctx, s.Client, request)
	return withRemarks(object{"status": "deleted", "id": request.ID}, change.Redacted, change.Warnings), err
}

func (s Session) resolve(ctx context.Context, request api.ResolveRequest) (any, error) {
	change, err := api.Resolve.Call(ctx, s.Client, request)
	answer := object{"status": "resolved", "keep": request.Keep}
	if m := change.Memory; m.SupersededBy != 0 {
		answer["kept_id"], answer["superseded_id"] = m.SupersededBy, m.ID
	}
	return answer, err
}

type edge struct {
	From int64           `json:"from"`
	To   int64           `json:"to"`
	Type memory.LinkType `json:"edge_type"`
}

func (s Session) link(ctx context.Context, request api.LinkRequest) (any, error) {
	change, err := api.Link.Call(ctx, s.Client, request)
	between := slices.DeleteFunc(change.Memory.Links, func(l memory.Link) bool { return l.Other(request.From) != request.To })
	return object{"status": "linked", "links": api.Each(between, func(l memory.Link) edge { return edge{l.From, l.To, l.Type} })}, err
}

func (s Session) unlink(ctx context.Context, request api.UnlinkRequest) (any, error) {
	change, err := api.Unlink.Call(ctx, s.Client, request)
	removed := api.Each(change.Unlinked, func(typ memory.LinkType) edge { return edge{request.From, request.To, typ} })
	return object{"status": "unlinked", "removed": removed}, err
}
