package mcp

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

const compactPreviewChars = 80

func (c call) filter() service.Filter {
	return service.Filter{
		Project: c.text("project"), Type: c.text("type"), Subject: c.text("subject"), Metadata: c.metadata("metadata_filters"),
		TagsAny: c.list("tags_any"), TagsAll: c.list("tags_all"), TagsNone: c.list("tags_none"),
		From: valueOr(c.arguments, "date_from", time.Time{}), To: valueOr(c.arguments, "date_to", time.Time{}),
		AsOf: valueOr(c.arguments, "as_of", time.Time{}), AllStates: c.text("follow") == "all",
	}
}

func (c call) searchRequest(usualLimit int) service.SearchRequest {
	return service.SearchRequest{Query: c.text("query"), Limit: c.count("limit", c.count("top_k", usualLimit)), Filter: c.filter()}
}

func (c call) hybridSearch(ctx context.Context) (any, error) {
	request := c.searchRequest(10)
	request.SemanticWeight, request.MinScore = optional[float64](c.arguments, "semantic_weight"), optional[float64](c.arguments, "min_score")
	request.Rerank = c.flag("rerank")
	return c.search(ctx, request, func(hit corpus.Hit) any { return hit.Score })
}

func (c call) semanticSearch(ctx context.Context) (any, error) {
	request := c.searchRequest(5)
	request.SemanticWeight, request.MinCosine = new(1.0), optional[float64](c.arguments, "min_score")
	return c.search(ctx, request, func(hit corpus.Hit) any { return hit.Cosine })
}

func (c call) search(ctx context.Context, request service.SearchRequest, score func(corpus.Hit) any) (any, error) {
	l, err := c.layout("preview")
	if err != nil {
		return nil, err
	}
	found, err := c.service.Search(ctx, c.Caller, c.Store, request)
	if err != nil {
		return nil, err
	}
	results, err := mapEach(found.Hits, func(hit corpus.Hit) (object, error) {
		shown, err := c.follow(ctx, l, hit.Memory, found.Conflicts[hit.Memory.ID])
		return object{"score": score(hit), "memory": shown}, err
	})
	return withNote(object{"count": len(results), "results": results, "embedding_model": found.Model, "reranked": found.Reranked}, found.Note), err
}

func (c call) contextPack(ctx context.Context) (any, error) {
	filled, err := c.service.Context(ctx, c.Caller, c.Store, service.ContextRequest{
		Query: c.text("query"), Limit: c.count("limit", 0), BudgetChars: c.count("budget_chars", 0),
		PreviewChars: c.count("preview_chars", 0), Filter: c.filter(),
	})
	answer := struct {
		service.ContextPack
		Advice string `json:"advice,omitempty"`
	}{ContextPack: filled}
	if len(filled.Warnings) > 0 {
		answer.Advice = "Read the warnings before you rely on the hits. memory_resolve settles a conflict, given its two ids and the side to keep."
	}
	return answer, err
}

// follow shows a memory, with its versions if the call asks for them.
func (c call) follow(ctx context.Context, l layout, m *memory.Memory, open []corpus.Conflict) (object, error) {
	shown, err := l.show(m, open)
	if err != nil || c.text("follow") != "full_history" {
		return shown, err
	}
	versions, err := c.service.Versions(ctx, c.Caller, c.Store, m.ID)
	if err != nil {
		return nil, err
	}
	shown["history"], err = l.showAll(versions)
	return shown, err
}

func (c call) listMemories(ctx context.Context) (any, error) {
	l, err := c.layout("preview")
	if err != nil {
		return nil, err
	}
	return c.page(ctx, func(m *memory.Memory, open []corpus.Conflict) (object, error) { return c.follow(ctx, l, m, open) })
}

func (c call) listCompact(ctx context.Context) (any, error) {
	return c.page(ctx, func(m *memory.Memory, open []corpus.Conflict) (object, error) {
		shown := object{"id": m.ID, "preview": clip(m.Content, compactPreviewChars), "tags": append([]string{}, m.Tags...), "created_at": m.CreatedAt}
		return withWarnings(shown, m, open), nil
	})
}

func (c call) page(ctx context.Context, show func(*memory.Memory, []corpus.Conflict) (object, error)) (any, error) {
	containing := c.text("query")
	if containing == "*" { // this tool's spelling of no query
		containing = ""
	}
	page, err := c.service.List(ctx, c.Caller, c.Store, service.ListRequest{
		Limit: c.count("limit", 20), Offset: c.count("offset", 0), Cursor: c.text("cursor"), Containing: containing, Filter: c.filter(),
	})
	if err != nil {
		return nil, err
	}
	memories, err := mapEach(page.Memories, func(m *memory.Memory) (object, error) { return show(m, page.Conflicts[m.ID]) })
	answer := withNote(object{"count": len(memories), "total": page.Total, "memories": memories}, page.Note)
	if page.Next != "" {
		answer["next_cursor"] = page.Next
	}
	return answer, err
}

func (c call) get(ctx context.Context) (any, error) {
	l, err := c.layout("full")
	if err != nil {
		return nil, err
	}
	found, err := c.version(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := c.follow(ctx, l, found.Memory, found.Conflicts)
	if err == nil && l.wants("related") {
		shown["related"], err = c.relations(ctx, found.Memory.ID)
	}
	return object{"memory": shown}, err
}

// version returns the version of memory_id that follow asks for.
func (c call) version(ctx context.Context) (service.Linked, error) {
	id, follow := c.id("memory_id"), valueOr(c.arguments, "follow", "latest")
	if follow == "latest" {
		return c.service.GetLatest(ctx, c.Caller, c.Store, id)
	}
	found, err := c.service.Get(ctx, c.Caller, c.Store, id)
	if err == nil && follow == "active" && found.Memory.State() != memory.Active {
		err = fmt.Errorf("%w: memory %d is %s; follow \"all\" shows it", service.ErrNotFound, id, found.Memory.State())
	}
	return found, err
}

func (c call) related(ctx context.Context) (any, error) {
	related, err := c.relations(ctx, c.id("memory_id"))
	return object{"id": c.id("memory_id"), "related": related}, err
}

// reversed names each type of link as its target sees it. The other types read the same both ways.
var reversed = map[memory.LinkType]memory.LinkType{
	memory.LinkSupersedes: "superseded_by", memory.LinkReferences: "referenced_by", memory.LinkImplements: "implemented_by",
	memory.LinkExtends: "extended_by", memory.LinkSupports: "supported_by",
}

func (c call) relations(ctx context.Context, id int64) ([]object, error) {
	relations, err := c.service.Related(ctx, c.Caller, c.Store, id)
	if err != nil {
		return nil, err
	}
	return mapEach(relations, func(r service.Relation) (object, error) {
		edge := r.Link.Type
		if name, directed := reversed[edge]; directed && r.Link.To == id {
			edge = name
		}
		shown := object{"id": r.Other.ID, "score": r.Cosine, "edge_type": edge, "state": r.Other.State(), "preview": clip(r.Other.Content, compactPreviewChars)}
		return withWarnings(shown, r.Other, nil), nil
	})
}

func (c call) stats(ctx context.Context) (any, error) {
	s, err := c.service.Stats(ctx, c.Caller, c.Store)
	return object{
		"total_memories": s.Active, "tag_counts": s.Tags, "monthly_counts": s.Months, "database": c.Store,
		"import_pending": 0, // an import's memories appear all at once, so a reader never has part of one
		"project_counts": s.Projects, "type_counts": s.Types,
		"superseded": s.Superseded, "deleted": s.Deleted, "expired": s.Expired, "stale": s.Stale, "conflicts": s.Conflicts,
	}, err
}
