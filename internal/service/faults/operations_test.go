package faults

import (
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
	"github.com/memweir/memweir/store"
)

const (
	claim   = `{"claim_key":"db"}`
	oldFact = "Billing runs on PostgreSQL 16"
	newFact = "Billing runs on PostgreSQL 18"
	keyFact = "The key is under the mat"
)

// An operation is one row of the fault matrix.
type operation struct {
	name     string
	embedder seeded
	// prepare runs on a store that holds oldFact. It may be nil.
	prepare func(world)
	// run returns what must be reported alike by every run that succeeds.
	run func(worker) (string, error)
	// cleansUp marks an operation that goes on after its commit, and may fail then.
	cleansUp bool
}

var operations = []operation{
	{name: "absorb", embedder: small, run: func(w worker) (string, error) {
		result, err := w.absorb("key", claim, newFact, keyFact)
		return fmt.Sprintf("%+v", result.Decisions), err
	}},
	{name: "store document", embedder: small, prepare: storeRunbook, run: func(w worker) (string, error) {
		stored, err := w.storeDocument("key", "runbook.md", newRunbook)
		return fmt.Sprint(stored.Version, stored.Added, stored.Unchanged, stored.Superseded, stored.Retired, stored.NodeMap), err
	}},
	{name: "delete document", embedder: small, prepare: storeRunbook, run: func(w worker) (string, error) {
		deleted, err := api.DeleteDocument.Call(w.t.Context(), w.As(admin, name), api.DeleteDocumentRequest{Key: "key", DocumentKey: "runbook.md"})
		return fmt.Sprint(deleted), err
	}},
	{name: "image", embedder: small, run: func(w worker) (string, error) {
		result, err := api.AddImage.Call(w.t.Context(), w.As(admin, name), api.AddImageRequest{Key: "key", ID: 1, Data: imagetest.PNG(1, memory.ChunkBytes)})
		return fmt.Sprint(result.Image, result.Changed), err
	}},
	importing(store.Append),
	importing(store.Merge),
	importing(store.Replace),
	{name: "undo", embedder: small, prepare: func(w world) { w.worker().mustImport(store.Replace, newFact, keyFact) },
		run: func(w worker) (string, error) {
			result, err := api.UndoImport.Call(w.t.Context(), w.As(admin, name), api.UndoRequest{Key: "key"})
			return fmt.Sprint(result.Displaced), err
		}},
	{name: "sweep", embedder: small, prepare: leaveRubbish, run: func(w worker) (string, error) {
		_, err := api.Sweep.Call(w.t.Context(), w.As(admin, name), api.SweepRequest{ImportAgeSeconds: new(0), UndoWindowSeconds: new(0)})
		return "", err
	}},
	{name: "reembed", embedder: seeded{"successor", 4}, cleansUp: true, prepare: func(w world) { w.worker().remember("", keyFact) },
		run: func(w worker) (string, error) {
			result, err := w.Reembed(w.t.Context(), name, nil)
			return fmt.Sprint(result.To, result.Embedded+result.Kept), err
		}},
}

func importing(strategy store.Strategy) operation {
	return operation{name: string(strategy), embedder: small, run: func(w worker) (string, error) {
		report, err := w.importFacts("key", strategy, oldFact, newFact, keyFact)
		return fmt.Sprintf("%+v", report), err
	}}
}

// leaveRubbish leaves a displaced generation, and the staged row of an importer that died.
func leaveRubbish(w world) {
	w.worker().mustImport(store.Replace, newFact)
	ctx := w.t.Context()
	dead := w.worker().conn
	staging, err := store.New(dead, false).BeginImport(ctx, store.Replace, time.Hour)
	check(w.t, err)
	check(w.t, staging.Stage(ctx, memory.Records{Memories: []*memory.Memory{{ID: 1, Content: keyFact, CreatedAt: time.Now()}}}))
	check(w.t, staging.Flush(ctx))
	staging.Published() // stops its heartbeat, and tells the database nothing
	w.expireLeases()
}

// start fills the store, and returns a warm worker for the operation.
func (op operation) start(w world) worker {
	actor := w.workerWith(op.embedder)
	if op.prepare == nil {
		actor.remember(claim, oldFact)
		return actor
	}
	w.worker().remember(claim, oldFact)
	op.prepare(w)
	actor.live()
	return actor
}
