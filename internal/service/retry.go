package service

import "errors"

// A Retry is what an error's reply adds when the outcome of a write is unknown.
type Retry struct {
	// Retry is "same_key": send the request again under the same idempotency key.
	Retry string `json:"retry,omitempty"`
	// Key is that key: the caller's, or the one that the write was given for want of one. An operation that takes no key has none.
	Key string `json:"idempotency_key,omitempty"`
}

// RetryOf returns the zero Retry unless err leaves a write's outcome unknown.
func RetryOf(err error) Retry {
	if !errors.Is(err, ErrOutcomeUnknown) {
		return Retry{}
	}
	keyed, _ := errors.AsType[keyedError](err)
	return Retry{Retry: "same_key", Key: keyed.key}
}

// WithKey makes RetryOf name that key, for a caller that derives the keys of its writes from one.
func WithKey(err error, key string) error {
	if !errors.Is(err, ErrOutcomeUnknown) {
		return err
	}
	return keyedError{key, err}
}

type keyedError struct {
	key string
	error
}

func (e keyedError) Unwrap() error { return e.error }
