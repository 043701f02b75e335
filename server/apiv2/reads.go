package apiv2

import (
	"context"
	"net/http"
	"slices"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

func (a api) stores(r *request) (any, error) {
	return struct {
		Stores []string    `json:"stores"`
		Role   memory.Role `json:"role"`
		Agent  string      `json:"agent,omitempty"`
		Shared bool        `json:"shared"`
	}{orEmpty(a.service.Stores(r.Caller)), r.Caller.Role, r.Caller.Agent, r.Caller.Shared}, nil
}

type healthResponse struct {
	Status   string   `json:"status"`
	Store    string   `json:"store"`
	Version  string   `json:"version"`
	ReadOnly bool     `json:"read_only"`
	Projects []string `json:"projects"`
	Reason   string   `json:"reason,omitempty"`
	Detail   string   `json:"detail,omitempty"`
}

func (a api) health(r *request) (any, error) {
	h, err := a.service.Health(r.ctx(), r.Caller, r.Store)
	if err != nil {
		return nil, err
	}
	if h.Status != service.StatusOK {
		r.status = http.StatusServiceUnavailable
	}
	if err := wire.JSON(r.echo, r.status, healthResponse{h.Status, r.Store, a.version, h.ReadOnly, h.Projects, h.Reason, h.Detail}); err != nil {
		return nil, err
	}
	return nil, h.Err // the response has gone, so this reaches only the log
}

func (a api) stats(r *request) (any, error) { return a.service.Stats(r.ctx(), r.Caller, r.Store) }

func (a api) search(r *request) (any, error) {
	o := r.body(slices.Concat([]string{"query", "limit", "semantic_weight", "min_score", "min_cosine", "rerank"}, filterFields)...)
	o.Require("query")
	return call(r, a.service.Search, service.SearchRequest{
		Query: o.String("query", anyText), Limit: o.Int("limit", limitRange, 10), Filter: readFilter(o),
		SemanticWeight: o.Float("semantic_weight"), MinScore: o.Float("min_score"), MinCosine: o.Float("min_cosine"), Rerank: o.Bool("rerank"),
	}, view.NewFound)
}

func (a api) contextPack(r *request) (any, error) {
	o := r.body(slices.Concat([]string{"query", "limit", "budget_chars", "preview_chars"}, filterFields)...)
	chars := strictjson.Range{Min: 1, Max: 1_000_000}
	return call(r, a.service.Context, service.ContextRequest{
		Query: o.String("query", anyText), Limit: o.Int("limit", limitRange, 0), Filter: readFilter(o),
		BudgetChars: o.Int("budget_chars", chars, 0), PreviewChars: o.Int("preview_chars", chars, 0),
	}, asIs)
}

func (a api) list(r *request) (any, error) {
	return call(r, a.service.List, readPage(r.query), view.NewPage)
}

func (a api) get(r *request) (any, error) {
	get, at := a.service.Get, readDate(r.query, "as_of", dates.End)
	switch follows := r.query.Has("follow"); {
	case follows && r.query.String("follow", anyText) != "latest":
		return nil, memory.Invalid("follow", "must be latest, or left out")
	case follows && r.query.Has("as_of"):
		return nil, memory.Invalid("follow", "cannot be given with as_of")
	case follows:
		get = a.service.GetLatest
	case r.query.Has("as_of"):
		get = func(ctx context.Context, caller memory.Caller, store string, id int64) (service.Linked, error) {
			return a.service.GetAsOf(ctx, caller, store, id, at)
		}
	}
	return call(r, get, r.id("id"), view.NewLinked)
}

func (a api) history(r *request) (any, error) {
	return call(r, a.service.HistoryPage, service.HistoryRequest{
		ID: r.id("id"), Limit: r.query.Int("limit", strictjson.Range{Min: 1, Max: service.MaxHistoryPage}, 0), Cursor: r.query.String("cursor", someText),
	}, view.NewHistory)
}

func (a api) links(r *request) (any, error) {
	return call(r, a.service.Related, r.id("id"), func(related []service.Relation) map[string]any {
		return map[string]any{"links": view.Relations(related)}
	})
}

func (a api) conflicts(r *request) (any, error) {
	return call(r, a.service.Conflicts, readPage(r.query), func(page service.ConflictList) map[string]any {
		return map[string]any{"conflicts": view.Conflicts(page.Conflicts), "total": page.Total}
	})
}
