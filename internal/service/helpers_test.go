package service_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// A client uses the store "default" as one caller, and fails the test on any error.
type client struct {
	*testing.T
	svc    *service.Service
	caller memory.Caller
}

func newClient(t *testing.T, options host.Options) client {
	return client{T: t, svc: servicetest.New(t, options), caller: memory.Admin()}
}

// clientAt is a process of its own on the database at path.
func clientAt(t *testing.T, path string, embedder host.Embedder) client {
	return newClient(t, host.Options{Embedder: embedder,
		Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}}})
}

func (c client) as(agent string) client {
	c.caller = memory.Caller{Agent: agent, Role: memory.RoleWrite, AllStores: true}
	return c
}

func (c client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// try runs an operation, and leaves its error to the test.
func try[Request, Reply any](c client, op api.Typed[Request, Reply], request Request) (Reply, error) {
	return op.Call(c.Context(), c.svc.As(c.caller, "default"), request)
}

func must[Request, Reply any](c client, op api.Typed[Request, Reply], request Request) Reply {
	c.Helper()
	reply, err := try(c, op, request)
	c.check(err)
	return reply
}

func (c client) absorb(request api.AbsorbRequest) api.Absorbed {
	c.Helper()
	return must(c, api.Absorb, request)
}

func (c client) remember(metadata string, facts ...string) api.Absorbed {
	c.Helper()
	return c.absorb(api.AbsorbRequest{Facts: facts, Filing: api.Filing{Metadata: memory.StoredMetadata(metadata)}})
}

func (c client) search(query string, filter api.Filter) api.Found {
	c.Helper()
	return must(c, api.Search, api.SearchRequest{Query: query, Limit: 10, Filter: filter})
}

func (c client) wantFirst(query, content string) {
	c.Helper()
	if hits := c.search(query, api.Filter{}).Results; len(hits) == 0 {
		c.Errorf("%q finds nothing", query)
	} else if hits[0].Content != content {
		c.Errorf("%q finds %.80q first, want %.80q", query, hits[0].Content, content)
	}
}

func (c client) wantListed(request api.ListRequest, total int, want ...int64) {
	c.Helper()
	result, err := try(c, api.List, request)
	c.check(err)
	if got := api.Each(result.Memories, func(m api.ListedMemory) int64 { return m.ID }); !slices.Equal(got, want) || result.Total != total {
		c.Errorf("%+v lists %v of %d, want %v of %d", request, got, result.Total, want, total)
	}
}

func (c client) wantLive(newestFirst ...int64) {
	c.Helper()
	c.wantListed(api.ListRequest{Limit: 100}, len(newestFirst), newestFirst...)
}

func idsOf(memories []api.Memory) (ids []int64) {
	for _, m := range memories {
		ids = append(ids, m.ID)
	}
	return ids
}

func blamedField(err error) string {
	if invalid, ok := errors.AsType[*memory.InvalidError](err); ok {
		return invalid.Field
	}
	return ""
}

// A switchedEmbedder is the real model, which a test can turn off.
type switchedEmbedder struct {
	host.Embedder
	off     atomic.Bool
	queries atomic.Int64
}

func (e *switchedEmbedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	if e.queries.Add(1); e.off.Load() {
		return nil, errors.New("the embedder is down")
	}
	return e.Embedder.EmbedQuery(ctx, text)
}

func (e *switchedEmbedder) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	if e.off.Load() {
		return nil, model.ErrUnavailable
	}
	return e.Embedder.EmbedDocuments(ctx, texts)
}
