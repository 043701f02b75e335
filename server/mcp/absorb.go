package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// file fills in what a write over MCP leaves out, and adds fields to its metadata.
func (s Session) file(filing *api.Filing, fields object) (err error) {
	filing.Source, filing.DefaultProjects = cmp.Or(filing.Source, "mcp"), s.Origin.DefaultProjects
	if filing.Hints == nil {
		filing.Hints = s.Origin.Hints
	}
	filing.Metadata, err = filing.Metadata.With(fields)
	return err
}

type absorbArguments struct {
	api.AbsorbRequest
	Confidence *float64 `json:"confidence" range:"0..1"`
}

// absorbed adds memora's fields to the reply.
type absorbed struct {
	api.Absorbed
	Decisions    []decision `json:"decisions"`
	Contradicted int        `json:"contradicted"`
	// SettleNear says what to do about the decisions' near memories, if there are any.
	SettleNear string `json:"settle_near,omitempty"`
}

const settleNear = `If a fact makes one of its near memories untrue or needless, call memory_resolve with the fact's memory_id, ` +
	`that one's id as other_id, and keep "new". Otherwise do nothing.`

type decision struct {
	api.FactDecision
	// TargetID is the memory that the fact replaced, contradicts, is linked to or repeats.
	TargetID  int64      `json:"target_id,omitempty"`
	Conflicts []conflict `json:"conflicts"`
}

func (s Session) absorb(ctx context.Context, a absorbArguments) (any, error) {
	if err := s.file(&a.Filing, given(map[string]*float64{"confidence": a.Confidence})); err != nil {
		return nil, err
	}
	reply, err := api.Absorb.Call(ctx, s.Client, a.AbsorbRequest)
	if s.compact {
		return absorbedLines(reply), err
	}
	answer := absorbed{Absorbed: reply}
	for _, d := range reply.Decisions {
		answer.Decisions = append(answer.Decisions, decision{d, targetOf(d), raised(d, a.DryRun)})
		answer.Contradicted += min(len(d.Conflicts), 1)
		if len(d.Near) > 0 && !a.DryRun {
			answer.SettleNear = settleNear
		}
	}
	return answer, err
}

func targetOf(d api.FactDecision) int64 {
	switch {
	case len(d.Supersedes) > 0:
		return d.Supersedes[0]
	case len(d.Conflicts) > 0:
		return d.Conflicts[0].Old.ID
	case d.Action == api.ActionSkipped:
		return int64(d.MemoryID)
	}
	return cmp.Or(d.SupersededBy, d.RelatedTo)
}

func raised(d api.FactDecision, dryRun bool) []conflict {
	return api.Each(d.Conflicts, func(pair api.FactConflict) conflict {
		shown := newConflict(pair.New, pair.Old, "")
		if dryRun {
			shown.Settle = "Nothing is stored yet. After a real absorb, memory_resolve settles it."
		}
		return shown
	})
}

type createArguments struct {
	api.CreateRequest `without:"suggest_similar"`
	Suggest           *bool `json:"suggest_similar"`
}

func (s Session) create(ctx context.Context, a createArguments) (any, error) {
	a.SuggestSimilar = a.Suggest == nil || *a.Suggest
	return s.store(ctx, a.CreateRequest, nil)
}

type taskArguments struct {
	api.CreateRequest
	Status       string `json:"status"`
	ClosedReason string `json:"closed_reason"`
	Category     string `json:"category"`
	Severity     string `json:"severity"`
	Component    string `json:"component"`
	Priority     string `json:"priority"`
}

func (s Session) createIssue(ctx context.Context, a taskArguments) (any, error) {
	return s.createTask(ctx, memory.TypeIssue, a)
}

func (s Session) createTodo(ctx context.Context, a taskArguments) (any, error) {
	return s.createTask(ctx, memory.TypeTodo, a)
}

func (s Session) createTask(ctx context.Context, typ string, a taskArguments) (any, error) {
	return s.store(ctx, a.CreateRequest, a.Metadata.AsTask(typ, given(map[string]string{
		"status": a.Status, "closed_reason": a.ClosedReason, "category": a.Category, "severity": a.Severity, "component": a.Component, "priority": a.Priority,
	})))
}

func (s Session) store(ctx context.Context, request api.CreateRequest, fields object) (any, error) {
	if err := s.file(&request.Filing, fields); err != nil {
		return nil, err
	}
	created, err := api.Create.Call(ctx, s.Client, request)
	answer := withRemarks(fieldsOf(created.Deduplication), created.Decision.Redacted, slices.Concat(created.Decision.Warnings, created.Warnings))
	if created.Extraction != nil {
		answer["extraction"], answer["decisions"] = created.Extraction, created.Decisions
	}
	if answer["memory"] = showWhole(created.Memory); request.SuggestSimilar {
		answer["similar_memories"] = api.Each(created.SimilarMemories, func(hit api.Hit) object {
			return withWarnings(object{"id": hit.ID, "score": hit.Cosine, "preview": clip(hit.Content, usualPreviewChars)}, hit.Memory, nil)
		})
	}
	if created.Suggestions != nil {
		answer["suggestions"] = created.Suggestions
	}
	return with(answer, "warning", created.Warning), err
}
