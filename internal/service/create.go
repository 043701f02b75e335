package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// create asks no judge, and skips a duplicate only by the request's own Similarity, or if it is a section. It does
// retire the targets that its metadata names. An issue or a todo gets its typed tag.
func create(ctx context.Context, c host.Call, r api.CreateRequest) (api.Created, error) {
	if err := memory.CheckContent("content", r.Content); err != nil {
		return api.Created{}, err
	}
	storeText := storeAsGiven
	if r.Infer {
		storeText = infer
	}
	created, err := storeText(ctx, c, api.AbsorbRequest{Key: r.Key, Facts: []string{r.Content}, Filing: r.Filing, Similarity: r.Similarity, CodeState: r.CodeState})
	if err != nil {
		return api.Created{}, err
	}
	if created.Memory, err = showWritten(ctx, c, int64(created.Decision.MemoryID)); err != nil {
		return api.Created{}, err
	}
	created.Suggestions = suggestionsFor(created.Memory.Memory)
	if r.Similarity != (api.Similarity{}) && !r.Infer { // With infer, the rule is for the facts.
		created.Deduplication = deduplication(ctx, c, r.Similarity, created.Decision.Similar)
	}
	if r.SuggestSimilar {
		if created.SimilarMemories, err = similarTo(ctx, c, created.Memory.Memory, r.SimilarityThreshold); err != nil {
			created.Warning = "the memory is stored, but the search for similar ones failed: " + string(api.CodeOf(err))
		}
	}
	return created, nil
}

func storeAsGiven(ctx context.Context, c host.Call, r api.AbsorbRequest) (api.Created, error) {
	absorbed, err := runAbsorb(ctx, c, absorbRequest{r, true})
	if err != nil {
		return api.Created{}, err
	}
	return api.Created{Decision: absorbed.Decisions[0]}, nil
}

// suggestionsFor returns nil if the first word announces no type, or if the memory has a typed tag already.
func suggestionsFor(m api.Memory) *api.Suggestions {
	typ, project := memory.SuggestedType(m.Content), string(m.Project)
	if typ == "" || slices.Contains(m.Tags, memory.TypedTag(m.Metadata.Type(), project)) {
		return nil
	}
	return &api.Suggestions{Type: typ, Tags: []string{memory.TypedTag(typ, project)}}
}

// deduplication takes the request's rule, and what it found, which may be nil.
func deduplication(ctx context.Context, c host.Call, rule api.Similarity, found *api.Similar) api.Deduplication {
	d := api.Deduplication{DedupHit: new(found != nil && found.Action == api.Skip), DedupThreshold: rule.DedupThreshold}
	if found != nil {
		existing, _ := showWritten(ctx, c, found.ID) // its text is "" if it cannot be read any more
		d.SimilarExisting = &api.SimilarExisting{Side: api.Side{ID: found.ID, Content: existing.Content}, Score: found.Score}
	}
	if *d.DedupHit {
		d.DedupScore, d.DedupThreshold = &found.Score, &found.Threshold
	}
	return d
}

// similarTo never returns a nil list. leastCosine may be nil.
func similarTo(ctx context.Context, c host.Call, m api.Memory, leastCosine *float64) ([]api.Hit, error) {
	const most, queryChars, usualCosine = 5, 1000, 0.7
	found, err := search(ctx, c, api.SearchRequest{
		Query: fmt.Sprintf("%.*s", queryChars, m.Content), Limit: most + 1, SemanticWeight: new(1.0), MinCosine: cmp.Or(leastCosine, new(usualCosine)),
	})
	others := slices.DeleteFunc(api.OrEmpty(found.Results), func(hit api.Hit) bool { return hit.ID == m.ID })
	return others[:min(len(others), most)], err
}
