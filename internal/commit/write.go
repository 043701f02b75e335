package commit

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A Write holds its key in a queue, from Begin to End. Slow work, such as embedding, goes between Begin and Do.
type Write struct {
	queue   *Queue
	receipt store.Receipt // without its response
	// plannedOn is the head on which Do last planned it, and which so lacked its receipt.
	plannedOn store.Head
	landed    bool
}

// A Plan returns a write's change and its result. It may run many times, and must not block.
type Plan[T any] func(*corpus.Snapshot) (store.Change, T, error)

// NewReceipt identifies a caller's request. One without a key gets a key
// that could be sent, so that it can be retried if its outcome is unknown.
func NewReceipt(key string, caller memory.Caller, operation string, request any) (store.Receipt, error) {
	text, err := memory.EncodeJSON([]any{operation, request})
	if key == "" {
		key = uuid.NewString()
	}
	return store.Receipt{Key: ReceiptKey(caller, key), Caller: caller.Agent, RequestHash: fmt.Sprintf("%x", sha256.Sum256(text))}, err
}

// ReceiptKey returns what a caller's key is stored as. A subject's has a prefix with a slash, which no key that is sent has.
func ReceiptKey(caller memory.Caller, key string) string {
	if caller.Subject == "" {
		return key
	}
	return KeyPrefix(caller.Subject) + key
}

// KeyPrefix returns what the stored keys of a subject's tokens start with.
func KeyPrefix(subject string) string { return fmt.Sprintf("%.16x/", sha256.Sum256([]byte(subject))) }

// Begin takes the receipt's key, or for the zero receipt a fresh one that no caller can send. The caller must call End.
func (q *Queue) Begin(receipt store.Receipt) (*Write, error) {
	if q.store.ReadOnly() {
		return nil, api.ErrReadOnly
	}
	if receipt.Key == "" {
		receipt.Key = "~" + uuid.NewString()
	}
	if _, running := q.keys.LoadOrStore(receipt.Key, true); running {
		return nil, fmt.Errorf("a request with this idempotency key is %w", api.ErrInProgress)
	}
	return &Write{queue: q, receipt: receipt}, nil
}

// End releases the key.
func (w *Write) End() { w.queue.keys.Delete(w.receipt.Key) }

// Key returns the key of the write's receipt.
func (w *Write) Key() string { return w.receipt.Key }

// Step returns the receipt for a further commit of the same request, under another key.
func (w *Write) Step(key string) store.Receipt {
	receipt := w.receipt
	receipt.Key = key
	return receipt
}

// sentKey returns the key as the caller knows it.
func (w *Write) sentKey() string { return w.Key()[strings.IndexByte(w.Key(), '/')+1:] }

// Landed reports whether Do wrote the receipt, rather than found it.
func (w *Write) Landed() bool { return w.landed }

// Do plans the write against the store's head and lands it, planning again after
// each lost race. It returns the result in the key's receipt, whoever wrote that.
// Once queued, a write runs to its end even if ctx does not.
func Do[T any](ctx context.Context, w *Write, plan Plan[T]) (result T, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	planned := map[string][]memory.Decision{} // by response: after a lost reply, an earlier plan may be the one that landed
	receipt, err := w.queue.submit(fair.Caller(ctx), w.receipt, w.plannedOn, func(snapshot *corpus.Snapshot) (store.Change, string, error) {
		w.plannedOn = snapshot.Head()
		if last := snapshot.LastID(); last >= snapshot.Head().NextID {
			return store.Change{}, "", fmt.Errorf("%w: its next id would overwrite one up to %d; export it, and import that into a new store", store.ErrDamaged, last)
		}
		change, result, err := plan(snapshot)
		if err != nil {
			return change, "", err
		}
		response, err := memory.EncodeJSON(result)
		salted := store.Salted(string(response))
		planned[salted] = change.Decisions
		return change, salted, err
	})
	if errors.Is(err, store.ErrOutcomeUnknown) && api.KeyPattern.MatchString(w.sentKey()) {
		return result, api.OutcomeUnknown(err, w.sentKey())
	} else if err != nil {
		return result, err
	}
	result, err = ResultIn[T](receipt, w)
	if decisions, own := planned[receipt.Response]; own && err == nil {
		w.landed = true
		w.queue.decided(decisions)
	}
	return result, err
}

// Internal is Do for a step of the process's own, under a fresh key.
func Internal[T any](ctx context.Context, q *Queue, plan Plan[T]) (result T, err error) {
	w, err := q.Begin(store.Receipt{})
	if err != nil {
		return result, err
	}
	defer w.End()
	return Do(ctx, w, plan)
}

// ResultIn returns the result in the receipt of the write's key, unless that is another request's.
func ResultIn[T any](receipt store.Receipt, w *Write) (result T, err error) {
	if receipt.Caller != w.receipt.Caller || receipt.RequestHash != w.receipt.RequestHash {
		return result, api.ErrKeyConflict
	}
	err = json.Unmarshal([]byte(receipt.Response), &result)
	return result, err
}
