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

// once keeps the first model that opens.
type once[T any] struct {
	name     string
	open     func(context.Context) (*T, error)
	cooldown time.Duration // after a failure, before the next attempt

	loading chan struct{}              // holds a value while one load works
	model   atomic.Pointer[T]          // set once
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
	if o.model.Load() != nil {
		return nil
	}
	earlier := o.failure.Load()
	select {
	case o.loading <- struct{}{}:
		defer func() { <-o.loading }()
	case <-ctx.Done():
		return o.unavailable(ctx.Err())
	}
	if o.model.Load() != nil {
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

// loaded never waits.
func (o *once[T]) loaded() (*T, error) {
	if loaded := o.model.Load(); loaded != nil {
		return loaded, nil
	}
	if failure := o.failure.Load(); failure != nil {
		return nil, failure.err
	}
	return nil, o.unavailable(errors.New("not loaded yet"))
}
