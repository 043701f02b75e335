package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

const compactPreviewChars = 80

type searchArguments struct {
	searchRequest
	view
}

// A searchRequest leaves preview_chars to the view, and states to follow.
type searchRequest struct {
	api.SearchRequest `without:"preview_chars,state"`
}

func (s Session) hybridSearch(ctx context.Context, a searchArguments) (any, error) {
	return s.search(ctx, a, func(hit api.Hit) any { return hit.Score })
}

func (s Session) semanticSearch(ctx context.Context, a searchArguments) (any, error) {
	a.Limit, a.SemanticWeight = cmp.Or(a.Limit, 5), new(1.0)
	return s.search(ctx, a, func(hit api.Hit) any { return hit.Cosine })
}

func (s Session) search(ctx context.Context, a searchArguments, score func(api.Hit) any) (any, error) {
	l, err := a.layout("preview")
	if err != nil {
		return nil, err
	}
	a.AllStates, a.SearchRequest.PreviewChars = a.Follow == "all", l.previewChars
	found, err := api.Search.Call(ctx, s.Client, a.SearchRequest)
	if err != nil {
		return nil, err
	}
	if s.inLines(l) {
		return foundLines(found, l), nil
	}
	results := []object{}
	for _, hit := range found.Results {
		shown, err := s.show(ctx, l, hit.Memory, hit.Conflicts)
		if err != nil {
			return nil, err
		}
		if shown["content_preview"] != nil {
			shown["content_preview"] = hit.Preview
		}
		result := object{"score": score(hit), "relevant": hit.Relevant, "memory": shown}
		for side, turns := range map[string][]api.Memory{"before": hit.Before, "after": hit.After} {
			if len(turns) > 0 {
				result[side] = api.Each(turns, func(m api.Memory) object { return l.show(m, nil) })
			}
		}
		results = append(results, result)
	}
	answer := object{"count": len(results), "results": results, "embedding_model": found.EmbeddingModel, "reranked": found.Reranked}
	return with(with(answer, "note", found.Verdict()), "hint", found.Hint), nil
}

// show is the layout's, with the memory's versions if the call asks for them.
func (s Session) show(ctx context.Context, l layout, m api.Memory, rivals []api.Rival) (object, error) {
	shown := l.show(m, rivals)
	if !l.withHistory {
		return shown, nil
	}
	history, err := api.GetHistory.Call(ctx, s.Client, api.HistoryRequest{ID: m.ID, VersionsOnly: true})
	shown["history"] = api.Each(history.Versions, func(version api.Memory) object { return l.show(version, nil) })
	return shown, err
}

func (s Session) contextPack(ctx context.Context, request api.ContextRequest) (any, error) {
	if s.compact && request.Format == "" {
		request.Format = api.FormatText
	}
	filled, err := api.GetContext.Call(ctx, s.Client, request)
	if filled.Text != nil {
		return s.textPack(request, filled)
	}
	answer := struct {
		api.Pack
		Advice string `json:"advice,omitempty"`
	}{Pack: filled}
	if len(filled.Warnings) > 0 {
		answer.Advice = "Read the warnings before you rely on the hits. memory_resolve settles a conflict, given its two ids and the side to keep."
	}
	return answer, err
}

func (s Session) textPack(request api.ContextRequest, filled api.Pack) (any, error) {
	switch {
	case !s.compact:
		answer := object{"text": filled.Text, "ids": filled.IDs, "cut": filled.Cut, "omitted": filled.Omitted}
		return with(with(answer, "note", filled.Note), "hint", filled.Hint), nil
	case *filled.Text == "":
		return nil, memory.Invalid("budget", "has no room for a pack. %s", filled.Note)
	case filled.Hint != "" && prompt.SizeOf(*filled.Text+"\n"+filled.Hint).Within(prompt.Size{Chars: request.BudgetChars, Tokens: request.BudgetTokens}):
		return text(*filled.Text + "\n" + filled.Hint), nil
	}
	return text(*filled.Text), nil
}

type listArguments struct {
	api.ListRequest `without:"state,counted,task,with_images,per_thread"`
	view
}

func (s Session) list(ctx context.Context, a listArguments) (any, error) {
	mode := "preview"
	if len(a.IDs) > 0 {
		mode, a.Limit = "full", cmp.Or(a.Limit, min(len(a.IDs), 1000))
	}
	l, err := a.layout(mode)
	if err != nil {
		return nil, err
	}
	a.AllStates = a.Follow == "all"
	return s.page(ctx, a.ListRequest, l, func(m api.ListedMemory) (object, error) { return s.show(ctx, l, m.Memory, m.Conflicts) })
}

func (s Session) listCompact(ctx context.Context, request api.ListRequest) (any, error) {
	return s.page(ctx, request, layout{previewChars: compactPreviewChars}, func(m api.ListedMemory) (object, error) {
		shown := object{"id": m.ID, "preview": clip(m.Content, compactPreviewChars), "tags": m.Tags, "created_at": m.CreatedAt}
		return withWarnings(shown, m.Memory, m.Conflicts), nil
	})
}

func (s Session) page(ctx context.Context, request api.ListRequest, l layout, show func(api.ListedMemory) (object, error)) (any, error) {
	if request.Limit = cmp.Or(request.Limit, 20); request.Containing == "*" { // this tool's spelling of no query
		request.Containing = ""
	}
	page, err := api.List.Call(ctx, s.Client, request)
	if err != nil {
		return nil, err
	}
	if s.inLines(l) {
		return pageLines(page, l), nil
	}
	memories := make([]object, len(page.Memories))
	for i, m := range page.Memories {
		if memories[i], err = show(m); err != nil {
			return nil, err
		}
	}
	answer := with(object{"count": len(memories), "total": page.Total, "memories": memories}, "note", page.Note)
	return with(answer, "next_cursor", string(page.NextCursor)), nil
}

type getArguments struct {
	api.MemoryRequest
	view
}

func (s Session) get(ctx context.Context, a getArguments) (any, error) {
	l, err := a.layout("full")
	if err != nil {
		return nil, err
	}
	follow := map[string]string{"": "latest", "latest": "latest", "active": "active"}[a.Follow]
	found, err := api.Get.Call(ctx, s.Client, api.GetRequest{ID: a.ID, Follow: follow})
	if follow == "active" && errors.Is(err, api.ErrNotFound) {
		return nil, fmt.Errorf(`%w; follow "all" shows one that is not live`, err)
	} else if err != nil {
		return nil, err
	}
	if s.compact && len(l.fields) == 0 {
		return s.getLines(ctx, found, l)
	}
	shown, err := s.show(ctx, l, found.Memory, found.Conflicts)
	if err == nil && l.wants("related") {
		shown["related"], err = s.relations(ctx, found.ID)
	}
	return object{"memory": shown}, err
}

func (s Session) getLines(ctx context.Context, m api.LinkedMemory, l layout) (_ any, err error) {
	var history api.History
	if l.withHistory {
		if history, err = api.GetHistory.Call(ctx, s.Client, api.HistoryRequest{ID: m.ID, VersionsOnly: true}); err != nil {
			return nil, err
		}
	}
	relations, err := api.ListLinks.Call(ctx, s.Client, api.MemoryRequest{ID: m.ID})
	return memoryLines(m, l, history.Versions, relations.Links), err
}

func (s Session) related(ctx context.Context, request api.MemoryRequest) (any, error) {
	if s.compact {
		relations, err := api.ListLinks.Call(ctx, s.Client, request)
		return asLines(relationLines(relations.Links)), err
	}
	related, err := s.relations(ctx, request.ID)
	return object{"id": request.ID, "related": related}, err
}

// reversed names each type of link as its target sees it. The other types read the same both ways.
var reversed = map[memory.LinkType]memory.LinkType{
	memory.LinkSupersedes: "superseded_by", memory.LinkReferences: "referenced_by", memory.LinkImplements: "implemented_by",
	memory.LinkExtends: "extended_by", memory.LinkSupports: "supported_by",
}

func (s Session) relations(ctx context.Context, id int64) ([]object, error) {
	relations, err := api.ListLinks.Call(ctx, s.Client, api.MemoryRequest{ID: id})
	return api.Each(relations.Links, func(r api.Relation) object {
		edge := r.Type
		if name, directed := reversed[edge]; directed && r.To == id {
			edge = name
		}
		shown := object{"id": r.Other.ID, "score": r.Cosine, "edge_type": edge, "state": r.Other.State, "preview": clip(r.Other.Content, compactPreviewChars)}
		return withWarnings(shown, r.Other, nil)
	}), err
}

func (s Session) stats(ctx context.Context, request api.None) (any, error) {
	counts, err := api.GetStats.Call(ctx, s.Client, request)
	return object{
		"total_memories": counts.Active, "tag_counts": counts.Tags, "monthly_counts": counts.Months, "database": counts.Store,
		"import_pending": 0, // an import's memories appear all at once, so a reader never has part of one
		"project_counts": counts.Projects, "type_counts": counts.Types,
		"superseded": counts.Superseded, "deleted": counts.Deleted, "expired": counts.Expired, "stale": counts.Stale, "conflicts": counts.Conflicts,
	}, err
}
