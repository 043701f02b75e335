package service_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func (c client) wantFilled(want int) {
	c.Helper()
	filled, err := c.svc.FillVectors(c.Context(), "default")
	if c.check(err); filled != want {
		c.Errorf("filled in %d vectors, want %d", filled, want)
	}
}

func TestVectorsAreFilledInOnceThereIsAModel(t *testing.T) {
	path := servicetest.Database(t)
	without := clientAt(t, path, nil)
	facts := []string{nightlyDump}
	for i := range 65 { // more than one batch
		facts = append(facts, fmt.Sprint(i))
	}
	without.remember("", facts...)
	without.wantFilled(0)
	if got := without.search("dump", api.Filter{}); got.EmbeddingModel != "none" || got.Unscored != 66 || len(got.Results) != 1 || got.Results[0].Cosine != nil {
		t.Fatalf("got %+v", got)
	}

	with := clientAt(t, path, modeltest.Embedder(t))
	with.wantFilled(66)
	with.wantFilled(0)
	with.wantFirst("backups", nightlyDump)
	if got := without.search("dump", api.Filter{}); got.Unscored != 0 {
		t.Errorf("%d are still unscored", got.Unscored)
	}
}

func TestMaintainFillsInAfterTheModelArrives(t *testing.T) {
	embedder := &switchedEmbedder{Embedder: modeltest.Embedder(t)}
	embedder.off.Store(true)
	c := newClient(t, host.Options{Embedder: embedder})
	c.remember("", nightlyDump)
	c.wantFilled(0)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	defer cancel()
	upkeep.Go(func() { c.svc.Maintain(ctx) })
	embedder.off.Store(false)
	for c.search("dump", api.Filter{}).Unscored > 0 {
		c.check(ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
	c.wantFirst("backups", nightlyDump)
}

type renamedEmbedder struct{ host.Embedder }

func (renamedEmbedder) Name() string { return "another-model" }

func TestAnotherModelsVectorsAreNeverMixedIn(t *testing.T) {
	path, embedder := servicetest.Database(t), modeltest.Embedder(t)
	right, wrong := clientAt(t, path, embedder), clientAt(t, path, renamedEmbedder{embedder})
	right.remember("", "The logo must be blue")
	_, err := try(wrong, api.Search, api.SearchRequest{Query: "logo", Limit: 1})
	if api.CodeOf(err) != "store_degraded" {
		t.Errorf("got %v", err)
	}
	wrong.remember("", nightlyDump)
	wrong.wantFilled(0)
	right.wantLive(2, 1)
	right.wantFilled(1)
}
