package mcp

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

func (c call) key() string { return c.text("idempotency_key") }

func (c call) sharing() service.Sharing {
	return service.Sharing{Readers: c.list("readers"), Writers: c.list("writers"), Subjects: c.list("subjects")}
}

// filing returns the part of a request that all new memories have, with extra among its metadata.
func (c call) filing(extra object) (service.AbsorbRequest, error) {
	fields := object{}
	maps.Copy(fields, c.metadata("metadata").Fields())
	maps.Copy(fields, extra)
	metadata, err := memory.NewMetadata(fields)
	return service.AbsorbRequest{
		Key: c.key(), Project: c.text("project"), Source: valueOr(c.arguments, "source", "mcp"), Tags: c.list("tags"), Metadata: metadata,
		Hints: valueOr(c.arguments, "hints", c.Hints), Sharing: c.sharing(),
		Lifetime: service.Lifetime{TTLSeconds: optional[int64](c.arguments, "ttl_seconds"), ExpiresAt: valueOr(c.arguments, "expires_at", time.Time{})},
	}, err
}

// pick returns those of the named arguments that were given.
func (c call) pick(names ...string) object {
	picked := maps.Clone(c.arguments)
	maps.DeleteFunc(picked, func(name string, _ any) bool { return !slices.Contains(names, name) })
	return picked
}

func (c call) update(ctx context.Context) (any, error) {
	changed, err := c.service.Update(ctx, c.Caller, c.Store, service.UpdateRequest{
		Key: c.key(), ID: c.id("memory_id"), Content: optional[string](c.arguments, "content"), Tags: optional[[]string](c.arguments, "tags"),
		Metadata: optional[memory.Metadata](c.arguments, "metadata"), ReplaceMetadata: c.flag("replace_metadata"), Sharing: c.sharing(),
	})
	if err != nil {
		return nil, err
	}
	return written(changed.Linked, changed.Redacted, changed.Warnings)
}

// written shows a memory as a write left it.
func written(l service.Linked, redacted, warnings []string) (object, error) {
	shown, err := layout{}.show(l.Memory, l.Conflicts)
	return withRemarks(object{"memory": shown}, redacted, warnings), err
}

// withRemarks adds the kinds of secret that a write took out, and its warnings, if there are any.
func withRemarks(answer object, redacted, warnings []string) object {
	if len(redacted) > 0 {
		answer["redacted"] = redacted
	}
	if len(warnings) > 0 {
		answer["warnings"] = warnings
	}
	return answer
}

func (c call) delete(ctx context.Context) (any, error) {
	changed, err := c.service.Delete(ctx, c.Caller, c.Store, service.DeleteRequest{Key: c.key(), ID: c.id("memory_id"), Reason: c.text("reason")})
	return withRemarks(object{"status": "deleted", "id": c.id("memory_id")}, changed.Redacted, changed.Warnings), err
}

func (c call) resolve(ctx context.Context) (any, error) {
	changed, err := c.service.Resolve(ctx, c.Caller, c.Store, service.ResolveRequest{
		Key: c.key(), ID: c.id("memory_id"), OtherID: c.id("other_id"), Keep: service.Keep(c.text("keep")),
	})
	if err != nil {
		return nil, err
	}
	answer := object{"status": "resolved", "keep": c.text("keep")}
	if kept := changed.Memory.Successor(); kept != 0 {
		answer["kept_id"], answer["superseded_id"] = kept, changed.Memory.ID
	}
	return answer, nil
}

func (c call) linkRequest() service.LinkRequest {
	return service.LinkRequest{Key: c.key(), From: c.id("from_id"), To: c.id("to_id"), Type: memory.LinkType(c.text("edge_type"))}
}

func (c call) link(ctx context.Context) (any, error) {
	changed, err := c.service.Link(ctx, c.Caller, c.Store, c.linkRequest())
	return object{"status": "linked", "links": c.between(changed.Links)}, err
}

func (c call) unlink(ctx context.Context) (any, error) {
	// Whatever makes this read fail, the write reports it in its own terms.
	before, _ := c.service.Get(ctx, c.Caller, c.Store, c.id("from_id"))
	after, err := c.service.Unlink(ctx, c.Caller, c.Store, c.linkRequest())
	left := c.between(after.Links)
	removed := slices.DeleteFunc(c.between(before.Links), func(e edge) bool { return slices.Contains(left, e) })
	return object{"status": "unlinked", "removed": removed}, err
}

type edge struct {
	From int64           `json:"from"`
	To   int64           `json:"to"`
	Type memory.LinkType `json:"edge_type"`
}

// between returns those of from_id's links that join it to to_id.
func (c call) between(links []memory.Link) []edge {
	edges := []edge{}
	for _, link := range links {
		if link.Other(c.id("from_id")) == c.id("to_id") {
			edges = append(edges, edge{link.From, link.To, link.Type})
		}
	}
	return edges
}
