package model

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// ErrUnavailable means that there is no model right now. The text says why.
var ErrUnavailable = errors.New("model unavailable")

// once keeps the first model that opens, for as long as its files are intact.
type once[T any] struct {
	name     string
	open     func(context.Context) (*T, error)
	cooldown time.Duration // after a failure, before the next attempt

	loading chan struct{}              // holds a value while one load works
	model   atomic.Pointer[T]          // nil until it is loaded
	failure atomic.Pointer[failedLoad] // the latest
}

type failedLoad struct {
	err error
	at  time.Time
}

func newOnce[T any](name string, cooldown time.Duration, open func(context.Context) (*T, error)) *once[T] {
	return &once[T]{name: name, open: open, cooldown: cooldown, loading: make(chan struct{}, 1)}
}

// load shares one attempt among concurrent calls. During the cooldown it returns the last failure.
func (o *once[T]) load(ctx context.Context) error {
	if o.current() != nil {
		return nil
	}
	earlier := o.failure.Load()
	select {
	case o.loading <- struct{}{}:
		defer func() { <-o.loading }()
	case <-ctx.Done():
		return o.unavailable(ctx.Err())
	}
	if o.current() != nil {
		return nil
	}
	if failure := o.failure.Load(); failure != earlier || failure != nil && time.Since(failure.at) < o.cooldown {
		return failure.err
	}
	return o.attempt(ctx)
}

func (o *once[T]) attempt(ctx context.Context) error {
	loaded, err := o.open(ctx)
	if err == nil {
		o.model.Store(loaded)
		return nil
	}
	err = o.unavailable(err)
	if ctx.Err() == nil { // One caller's giving up is no failure for the others.
		o.failure.Store(&failedLoad{err, time.Now()})
	}
	return err
}

func (o *once[T]) unavailable(cause error) error {
	return fmt.Errorf("%w: %s: %w", ErrUnavailable, o.name, cause)
}

// current returns the model, if any. One whose files have been written to is dropped, and loaded again in the background.
func (o *once[T]) current() *T {
	loaded := o.model.Load()
	if files, ok := any(loaded).(interface{ intact() bool }); loaded == nil || !ok || files.intact() {
		return loaded
	}
	if o.model.CompareAndSwap(loaded, nil) {
		go func() { _ = o.load(context.Background()) }() // loaded reports a failure
	}
	return nil
}

// loaded never waits.
func (o *once[T]) loaded() (*T, error) {
	if loaded := o.current(); loaded != nil {
		return loaded, nil
	}
	if failure := o.failure.Load(); failure != nil {
		return nil, failure.err
	}
	return nil, o.unavailable(errors.New("not loaded yet"))
}
