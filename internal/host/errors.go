package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

// storeRefusals are the store's errors whose text is written for the caller.
var storeRefusals = map[error]api.Code{
	store.ErrReplaceInProgress: api.InProgress,
	store.ErrImportInProgress:  api.ImportInProgress,
	store.ErrGenerationGone:    api.StateConflict,
	store.ErrNotMigrated:       api.StateConflict,
	store.ErrTooLarge:          api.PayloadTooLarge,
}

// Explain gives an operation's error, which may be nil, its code and the message that any caller may be told.
func (c Call) Explain(err error) error {
	if c.openStore == nil {
		return err
	}
	for refusal, code := range storeRefusals {
		if errors.Is(err, refusal) {
			return &api.Error{Code: code, Message: err.Error(), Cause: err}
		}
	}
	if api.CodeOf(err) != api.Internal {
		return err
	}
	told := api.ErrorOf(err)
	switch {
	case errors.Is(err, store.ErrOutcomeUnknown):
		told = api.OutcomeUnknown(err, told.Key)
	case errors.Is(err, store.ErrRefused), errors.Is(err, store.ErrPassing):
		told.Message = cmp.Or(diskFault(err), told.Message)
	default:
		return err
	}
	told.Cause = fmt.Errorf("write to store %s: %w", c.Name, withInitHint(err))
	return told
}

// Unavailable blames the store for the failure of a read, unless there is none or the caller has gone.
func (c Call) Unavailable(ctx context.Context, err error) error {
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	reason, detail := diagnose(err)
	return &api.Error{
		Code: api.StoreUnavailable, Message: cmp.Or(diskFault(err), "the store cannot be read; the server's log has the cause"),
		Status: api.StatusDown, Reason: reason, Detail: detail, Cause: fmt.Errorf("store %s: %w", c.Name, withInitHint(err)),
	}
}

// modelMismatch says that the store's vectors cannot be compared with this process's.
func modelMismatch(stored, configured string) error {
	cause := fmt.Errorf("the store's vectors come from %s, but this process embeds with %s", stored, configured)
	return &api.Error{
		Code: api.StoreDegraded, Message: "the store's vectors come from another model; configure the server with that one",
		Status: api.StatusDegraded, Reason: "model_mismatch", Detail: cause.Error(), Cause: cause,
	}
}

func withInitHint(err error) error {
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) {
		return fmt.Errorf("%w; `memweir init` creates it", err)
	}
	return err
}

// diskFault returns what any caller may be told of an error that a full or read-only disk caused, or "".
func diskFault(err error) string {
	for _, fault := range []error{store.ErrDiskFull, store.ErrDiskReadOnly} {
		if errors.Is(err, fault) {
			return fault.Error()
		}
	}
	return ""
}
