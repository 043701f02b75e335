package mcp

import (
	"context"
	"maps"

	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

const (
	mostSimilar      = 5
	usualSimilarity  = 0.7
	similarQuerySize = 1000
)

func (c call) create(ctx context.Context, extra object) (service.Created, error) {
	filing, err := c.filing(extra)
	if err != nil {
		return service.Created{}, err
	}
	filing.Similarity = c.similarity()
	return c.service.Create(ctx, c.Caller, c.Store, service.CreateRequest{Content: c.text("content"), AbsorbRequest: filing})
}

func (c call) createPlain(ctx context.Context) (any, error) {
	created, err := c.create(ctx, nil)
	if err != nil {
		return nil, err
	}
	answer, err := written(created.Linked, created.Outcome.Redacted, created.Outcome.Warnings)
	if err != nil {
		return nil, err
	}
	found, err := fieldsOf(view.NewSimilarity(c.similarity(), created.Outcome.Similar, view.TextsIn(ctx, c.service, c.Caller, c.Store)))
	if maps.Copy(answer, found); err != nil || !valueOr(c.arguments, "suggest_similar", true) {
		return answer, err
	}
	if answer["similar_memories"], err = c.similar(ctx, created); err != nil {
		answer["warning"] = "the memory is stored, but the search for similar ones failed: " + service.Code(err)
	}
	return answer, nil
}

func (c call) similar(ctx context.Context, created service.Created) ([]object, error) {
	found, err := c.service.Search(ctx, c.Caller, c.Store, service.SearchRequest{
		Query: clip(created.Memory.Content, similarQuerySize), Limit: mostSimilar + 1,
		SemanticWeight: new(1.0), MinCosine: new(valueOr(c.arguments, "similarity_threshold", usualSimilarity)),
	})
	similar := []object{}
	for _, hit := range found.Hits {
		if hit.Memory.ID != created.Memory.ID && len(similar) < mostSimilar {
			shown := object{"id": hit.Memory.ID, "score": hit.Cosine, "preview": clip(hit.Memory.Content, usualPreviewChars)}
			similar = append(similar, withWarnings(shown, hit.Memory, nil))
		}
	}
	return similar, err
}

func (c call) createIssue(ctx context.Context) (any, error) {
	return c.createTask(ctx, "issue", object{"status": "open", "severity": "minor"})
}

func (c call) createTodo(ctx context.Context) (any, error) {
	return c.createTask(ctx, "todo", object{"status": "open", "priority": "medium"})
}

// createTask lays the given metadata over the defaults in fields, and the named arguments over both.
func (c call) createTask(ctx context.Context, typ string, fields object) (any, error) {
	maps.Copy(fields, c.metadata("metadata").Fields())
	maps.Copy(fields, c.pick("status", "closed_reason", "category", "severity", "component", "priority"))
	fields["type"] = typ
	created, err := c.create(ctx, fields)
	if err != nil {
		return nil, err
	}
	return written(created.Linked, created.Outcome.Redacted, created.Outcome.Warnings)
}
