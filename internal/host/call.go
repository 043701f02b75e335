package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A Call is an authorized caller on one store. An operation without a store has only the Host and the Caller.
type Call struct {
	*Host
	*openStore
	Caller memory.Caller
	// Embedder is the one of the Host's that serves this store, or nil. Only FollowModel changes it.
	Embedder Embedder
}

// A Handler is the logic of an operation. It takes pointers to the request, which has passed its tags, and the reply.
type Handler struct {
	Operation *api.Operation
	Run       func(ctx context.Context, c Call, request, reply any) error
}

// Handle joins an operation to its logic.
func Handle[Request, Reply any](op api.Typed[Request, Reply], run func(context.Context, Call, Request) (Reply, error)) Handler {
	return Handler{op.Operation, func(ctx context.Context, c Call, request, reply any) (err error) {
		*reply.(*Reply), err = run(ctx, c, *request.(*Request))
		return err
	}}
}

// HandleRead is Handle for logic that runs as an admitted read, on a fresh snapshot.
func HandleRead[Request, Reply any](op api.Typed[Request, Reply], run func(context.Context, Call, *corpus.Snapshot, Request) (Reply, error)) Handler {
	return Handle(op, func(ctx context.Context, c Call, request Request) (reply Reply, _ error) {
		leave, err := c.AdmitRead()
		if err != nil {
			return reply, err
		}
		defer leave()
		snapshot, err := c.Snapshot(ctx)
		if err != nil {
			return reply, err
		}
		return run(ctx, c, snapshot, request)
	})
}

// AdmitRead counts a read until leave is called, or refuses it.
func (c Call) AdmitRead() (leave func(), _ error) { return c.reads.enter() }

// BeginWrite admits a write until end is called. The operation's name and the request's JSON are what its receipt hashes.
func (c Call) BeginWrite(key, operation string, request any) (w *commit.Write, end func(), _ error) {
	receipt, err := commit.NewReceipt(key, c.Caller, operation, request)
	if err != nil {
		return nil, nil, err
	}
	return c.begin(receipt)
}

func (c Call) begin(receipt store.Receipt) (w *commit.Write, end func(), _ error) {
	leave, err := c.writes.enter()
	if err != nil {
		return nil, nil, err
	}
	if w, err = c.Queue.Begin(receipt); err != nil {
		leave()
		return nil, nil, err
	}
	return w, func() { w.End(); leave() }, nil
}

// Snapshot returns the store as of a commit no older than the call, or than the store's MaxStaleness allows.
// For a caller bound to a subject, its keyword scores go only by the memories that the caller may read.
func (c Call) Snapshot(ctx context.Context) (*corpus.Snapshot, error) {
	snapshot, err := c.Source.Snapshot(ctx)
	if err == nil && c.Caller.Subject != "" {
		snapshot = snapshot.ScoredFor(c.Caller)
	}
	return snapshot, c.Unavailable(ctx, err)
}

// Refresh is Snapshot whatever the MaxStaleness, with the receipts of those keys, each a commit.ReceiptKey.
func (c Call) Refresh(ctx context.Context, keys ...string) (corpus.Refreshed, error) {
	refreshed, err := c.Source.Refresh(ctx, keys)
	return refreshed, c.Unavailable(ctx, err)
}

// OwnSnapshot returns a snapshot with this process's writes, without a request unless none is in RAM.
func (c Call) OwnSnapshot(ctx context.Context) (*corpus.Snapshot, error) {
	if snapshot := c.Source.Cached(); snapshot != nil {
		return snapshot, nil
	}
	return c.Snapshot(ctx)
}

// Find returns a memory, and makes one that the caller may not read look like none at all.
func (c Call) Find(snapshot *corpus.Snapshot, id int64) (*memory.Memory, error) {
	if !c.Sees(snapshot, id) {
		return nil, fmt.Errorf("memory %d: %w", id, api.ErrNotFound)
	}
	return snapshot.Get(id), nil
}

// Sees reports whether the memory exists and the caller may read it.
func (c Call) Sees(snapshot *corpus.Snapshot, id int64) bool {
	m := snapshot.Get(id)
	return m != nil && c.Caller.MayRead(m)
}

// ReadableEdits leaves out the labels of the revisions that the caller could not read. The edits are in order.
func (c Call) ReadableEdits(snapshot *corpus.Snapshot, edits []memory.Edit) (shown []memory.Edit) {
	var then memory.Memory
	for _, edit := range slices.Backward(edits) {
		if then.ID != edit.ID {
			then = *snapshot.Get(edit.ID)
		}
		if edit.Access != nil {
			then.Access = *edit.Access
		}
		if c.Caller.MayRead(&then) {
			shown = append(shown, edit)
		}
	}
	slices.Reverse(shown)
	return shown
}

// CheckTTL refuses the field, which gives a memory a lifetime, unless that is turned on.
func (c Call) CheckTTL(field string) error {
	if c.AllowTTL {
		return nil
	}
	return memory.Invalid(field, "expiry is off here (MEMWEIR_ALLOW_TTL=1 turns it on); metadata.stale_after warns without deleting")
}

// CheckLLM refuses the field, which asks for an LLM's work, unless there is one.
func (c Call) CheckLLM(field string) error {
	if c.LLM != nil {
		return nil
	}
	return memory.Invalid(field, "needs an LLM, and none is configured; set MEMWEIR_LLM_MODEL, with MEMWEIR_LLM_API_KEY or MEMWEIR_LLM_BASE_URL")
}
