package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/fair"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var keyPattern = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,128}$`)

// A write is an admitted operation that holds its key. Slow work, such as
// embedding, goes between beginWrite and commit.
type write struct {
	store   *openStore
	receipt store.Receipt // without its response
	end     func()
	// plannedOn is the head on which commit last planned it, and which so lacked its receipt.
	plannedOn store.Head
	// landed says that commit wrote the receipt, rather than found it.
	landed bool
}

// beginWrite admits a valid request. The caller must call end. A request without a key gets
// one that could be sent, so that it can be retried if its outcome is unknown.
func (s *Service) beginWrite(st *openStore, caller memory.Caller, key, operation string, request any) (*write, error) {
	if key != "" && !keyPattern.MatchString(key) {
		return nil, memory.Invalid("idempotency_key", "must be 1 to 128 of A-Z, a-z, 0-9, '.', '_', ':' and '-'")
	}
	hash, err := hashRequest(operation, request)
	if err != nil {
		return nil, err
	}
	if key == "" {
		key = NewKey()
	}
	if err := s.writes.enter(); err != nil {
		return nil, err
	}
	w, err := newWrite(st, store.Receipt{Key: key, Caller: caller.Agent, RequestHash: hash})
	if err != nil {
		s.writes.leave()
		return nil, err
	}
	release := w.end
	w.end = func() { release(); s.writes.leave() }
	return w, nil
}

// NewKey returns an idempotency key that nobody has used.
func NewKey() string { return uuid.NewString() }

// newWrite takes the receipt's key, or a fresh one that no caller can send.
func newWrite(st *openStore, receipt store.Receipt) (*write, error) {
	if st.store.ReadOnly() {
		return nil, ErrReadOnly
	}
	if receipt.Key == "" {
		receipt.Key = "~" + uuid.NewString()
	}
	if _, running := st.writer.keys.LoadOrStore(receipt.Key, true); running {
		return nil, fmt.Errorf("a request with this idempotency key is %w", ErrInProgress)
	}
	return &write{store: st, receipt: receipt, end: func() { st.writer.keys.Delete(receipt.Key) }}, nil
}

func hashRequest(operation string, request any) (string, error) {
	text, err := memory.EncodeJSON([]any{operation, request})
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

// commit plans the write against the store's head and lands it, planning again after
// each lost race. It returns the result in the key's receipt, whoever wrote that.
// Once queued, a write runs to its end even if ctx does not.
func commit[T any](ctx context.Context, w *write, plan func(*corpus.Snapshot) (store.Change, T, error)) (result T, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	planned := map[string][]memory.Decision{} // by response: after a lost reply, an earlier plan may be the one that landed
	receipt, err := w.store.writer.submit(fair.Caller(ctx), w.receipt, w.plannedOn, func(snapshot *corpus.Snapshot) (store.Change, string, error) {
		w.plannedOn = snapshot.Head()
		if last := snapshot.LastID(); last >= snapshot.Head().NextID {
			return store.Change{}, "", fmt.Errorf("%w: its next id would overwrite one up to %d; export it, and import that into a new store", store.ErrDamaged, last)
		}
		change, result, err := plan(snapshot)
		if err != nil {
			return change, "", err
		}
		response, err := memory.EncodeJSON(result)
		planned[string(response)] = change.Decisions
		return change, string(response), err
	})
	if err != nil && keyPattern.MatchString(w.receipt.Key) {
		err = WithKey(err, w.receipt.Key)
	}
	if err != nil {
		return result, writeFailure(w.store, err)
	}
	result, err = resultIn[T](receipt, w)
	if decisions, own := planned[receipt.Response]; own && err == nil {
		w.landed = true
		w.store.observer.Decided(decisions)
	}
	return result, err
}

// commitInternal is commit for a step of the service's own, under a fresh key.
func commitInternal[T any](ctx context.Context, st *openStore, plan func(*corpus.Snapshot) (store.Change, T, error)) (result T, err error) {
	w, err := newWrite(st, store.Receipt{})
	if err != nil {
		return result, err
	}
	defer w.end()
	return commit(ctx, w, plan)
}

// replay returns the write's result if its key already has a receipt.
func replay[T any](ctx context.Context, w *write) (result T, done bool, err error) {
	refreshed, err := w.store.source.Refresh(ctx, []string{w.receipt.Key})
	if err != nil {
		return result, false, unavailable(ctx, w.store, err)
	}
	receipt, done := refreshed.Receipts[w.receipt.Key]
	if done {
		result, err = resultIn[T](receipt, w)
	}
	return result, done, err
}

func resultIn[T any](receipt store.Receipt, w *write) (result T, err error) {
	if receipt.Caller != w.receipt.Caller || receipt.RequestHash != w.receipt.RequestHash {
		return result, ErrKeyConflict
	}
	err = json.Unmarshal([]byte(receipt.Response), &result)
	return result, err
}

// writeFailure names the store in an error that is for the operator.
func writeFailure(st *openStore, err error) error {
	if err != nil && Code(err) == "internal" {
		return fmt.Errorf("write to store %s: %w", st.name, withInitHint(err))
	}
	return err
}
