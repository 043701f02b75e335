package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// The errors of operations, besides *memory.InvalidError and the two types below.
// Their text is safe to show to the caller. That of any other error is for the operator.
var (
	ErrUnknownStore = errors.New("unknown store")
	ErrForbidden    = errors.New("forbidden")
	ErrNotWriter    = errors.New("not allowed")
	ErrRuleFailed   = errors.New("a project rule failed, so nothing was stored")
	ErrNotFound     = errors.New("not found")
	ErrBusy         = errors.New("too many requests are executing; retry shortly")
	ErrKeyConflict  = errors.New("the idempotency key was used for another request, or by another agent")
	ErrInProgress   = errors.New("in progress; retry later")
	ErrConflict     = errors.New("refused") // the store is not in a state that allows it
	ErrReadOnly     = errors.New("the store is read-only")
)

// ErrOutcomeUnknown is in the error of a write that may have landed, or may yet.
var ErrOutcomeUnknown = store.ErrOutcomeUnknown

// A ModelMismatchError means that the store's vectors cannot be compared with this process's.
type ModelMismatchError struct {
	Stored, Configured string
}

func (e *ModelMismatchError) Error() string {
	return fmt.Sprintf("the store's vectors come from %s, but this process embeds with %s", e.Stored, e.Configured)
}

// An UnavailableError means that a store could not be read. Reason and Detail are
// health's, and safe to show to any caller; the error's text is for the operator.
type UnavailableError struct {
	Store          string
	Reason, Detail string
	Err            error
}

func (e *UnavailableError) Error() string {
	return fmt.Sprintf("store %s: %v", e.Store, withInitHint(e.Err))
}

func (e *UnavailableError) Unwrap() error { return e.Err }

func withInitHint(err error) error {
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) {
		return fmt.Errorf("%w; `memweir init` creates it", err)
	}
	return err
}

// unavailable blames the store for err, unless the caller has gone.
func unavailable(ctx context.Context, st *openStore, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	reason, detail := diagnose(err)
	return &UnavailableError{Store: st.name, Reason: reason, Detail: detail, Err: err}
}

var errorCodes = []struct {
	err  error
	code string
}{
	{ErrUnknownStore, "unknown_store"},
	{ErrForbidden, "store_forbidden"},
	{ErrNotWriter, "forbidden"},
	{ErrRuleFailed, "module_failed"},
	{ErrNotFound, "not_found"},
	{ErrBusy, "admission"},
	{ErrKeyConflict, "key_conflict"},
	{ErrInProgress, "in_progress"},
	{store.ErrReplaceInProgress, "in_progress"},
	{store.ErrImportInProgress, "import_in_progress"},
	{store.ErrGenerationGone, "conflict"},
	{ErrConflict, "conflict"},
	{ErrReadOnly, "writes_unsupported"},
	{store.ErrTooLarge, "payload_too_large"},
}

// Code returns the name that every transport gives to an error.
func Code(err error) string {
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	switch {
	case errors.As(err, new(*memory.InvalidError)):
		return "bad_request"
	case errors.As(err, new(*ModelMismatchError)):
		return "store_degraded"
	case errors.As(err, new(*UnavailableError)):
		return "store_unavailable"
	}
	return "internal"
}
