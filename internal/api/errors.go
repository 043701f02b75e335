package api

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

// A Code is the name that every transport gives to a kind of error.
type Code string

// The codes.
const (
	BadRequest        Code = "bad_request"
	InvalidBatch      Code = "invalid_batch"
	BadToken          Code = "bad_token"
	StoreForbidden    Code = "store_forbidden"
	Forbidden         Code = "forbidden"
	OriginForbidden   Code = "origin_forbidden"
	UnknownStore      Code = "unknown_store"
	NotFound          Code = "not_found"
	MethodNotAllowed  Code = "method_not_allowed"
	KeyConflict       Code = "key_conflict"
	InProgress        Code = "in_progress"
	ImportInProgress  Code = "import_in_progress"
	StateConflict     Code = "conflict"
	ProtectedFragment Code = "protected_fragment"
	PayloadTooLarge   Code = "payload_too_large"
	ModuleFailed      Code = "module_failed"
	Admission         Code = "admission"
	Internal          Code = "internal"
	WritesUnsupported Code = "writes_unsupported"
	StoreUnavailable  Code = "store_unavailable"
	StoreDegraded     Code = "store_degraded"
)

var statuses = map[Code]int{
	BadRequest: http.StatusBadRequest, InvalidBatch: http.StatusBadRequest, BadToken: http.StatusUnauthorized,
	StoreForbidden: http.StatusForbidden, Forbidden: http.StatusForbidden, OriginForbidden: http.StatusForbidden,
	UnknownStore: http.StatusNotFound, NotFound: http.StatusNotFound, MethodNotAllowed: http.StatusMethodNotAllowed,
	KeyConflict: http.StatusConflict, InProgress: http.StatusConflict, ImportInProgress: http.StatusConflict, StateConflict: http.StatusConflict,
	ProtectedFragment: http.StatusConflict, PayloadTooLarge: http.StatusRequestEntityTooLarge, ModuleFailed: http.StatusUnprocessableEntity, Admission: http.StatusTooManyRequests,
	Internal: http.StatusInternalServerError, WritesUnsupported: http.StatusNotImplemented,
	StoreUnavailable: http.StatusServiceUnavailable, StoreDegraded: http.StatusServiceUnavailable,
}

func codes() []string { return texts(slices.Sorted(maps.Keys(statuses))...) }

// HTTPStatus returns the status of a response with this code.
func (c Code) HTTPStatus() int { return statuses[c] }

// IsFault reports whether the cause is the operator's to find, and not the caller's.
func (c Code) IsFault() bool { return c == Internal || c == StoreUnavailable || c == StoreDegraded }

// Refusals to wrap with their details. errors.Is finds each by its code, also in a server's answer.
var (
	ErrInvalidBatch = &Error{Code: InvalidBatch, Message: "nothing was stored"}
	ErrUnknownStore = &Error{Code: UnknownStore, Message: "unknown store"}
	ErrForbidden    = &Error{Code: StoreForbidden, Message: "forbidden"}
	ErrNotWriter    = &Error{Code: Forbidden, Message: "not allowed"}
	ErrRuleFailed   = &Error{Code: ModuleFailed, Message: "a project rule failed, so nothing was stored"}
	ErrNotFound     = &Error{Code: NotFound, Message: "not found"}
	ErrBusy         = &Error{Code: Admission, Message: "too many requests are executing; retry shortly"}
	ErrKeyConflict  = &Error{Code: KeyConflict, Message: "the idempotency key was used for another request, or by another agent"}
	ErrInProgress   = &Error{Code: InProgress, Message: "in progress; retry later"}
	ErrConflict     = &Error{Code: StateConflict, Message: "refused"}     // the store is not in a state that allows it
	ErrProtected    = &Error{Code: ProtectedFragment, Message: "refused"} // only its document changes a root or a fragment
	ErrReadOnly     = &Error{Code: WritesUnsupported, Message: "the store is read-only", Writes: "unsupported"}
)

// InternalMessage is all that a caller is told of most faults.
const InternalMessage = "internal error; the server's log has the cause"

// An Error is a failure as a caller is told of it.
type Error struct {
	Code    Code   `json:"error"`
	Message string `json:"message"`

	// Only the errors that describe a store have these.
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	Writes string `json:"writes,omitempty"`

	Retry string `json:"retry,omitempty" enum:"same_key" doc:"The outcome of the write is unknown. Send it again under the same key."`
	Key   string `json:"idempotency_key,omitempty" doc:"With retry, that key: the request's, or the one that it was given for want of one."`

	// RetryAfter is the seconds that a 429 asks the caller to wait.
	RetryAfter int `json:"-"`
	// Cause is for the operator, and never leaves the process.
	Cause error `json:"-"`
}

// Error returns the cause's text if there is one. A transport sends Message instead.
func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	return e.Message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is reports whether target is an *Error with the same code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// ErrorOf returns what a caller may be told of any error. The result is the caller's to change.
func ErrorOf(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		told := *known
		if told.Cause == nil {
			told.Message = err.Error()
		} else if err != error(known) { //nolint:errorlint // It asks whether err adds anything.
			told.Cause = err
		}
		return &told
	}
	if errors.As(err, new(*memory.InvalidError)) {
		return &Error{Code: BadRequest, Message: err.Error(), Cause: err}
	}
	return &Error{Code: Internal, Message: InternalMessage, Cause: err}
}

// CodeOf returns the error's code, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return ErrorOf(err).Code
}

// OutcomeUnknown returns the error of a write that may have landed, or may yet. The key is "" if it takes none.
func OutcomeUnknown(cause error, key string) *Error {
	const message = "the outcome of the write is unknown; send it again with the same idempotency key"
	return &Error{Code: Internal, Message: message, Retry: "same_key", Key: key, Cause: cause}
}

// WithKey makes an unknown outcome name that key, for a caller that derives the keys of its writes from one.
func WithKey(err error, key string) error {
	if err == nil || ErrorOf(err).Retry == "" {
		return err
	}
	return OutcomeUnknown(err, key)
}
