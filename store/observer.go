package store

import "time"

// An Observer hears of a store's work. Its methods are called concurrently, and must not block.
type Observer interface {
	// Ran reports one round trip, and the number of rows that came back.
	Ran(write bool, rows int, took time.Duration, err error)
	// Swept reports one sweep. One that failed may still have removed something.
	Swept(swept Swept, err error)
}

// WithObserver returns the same store, reporting to o.
func (s *Store) WithObserver(o Observer) *Store {
	observed := *s
	observed.observer = o
	return &observed
}

type unobserved struct{}

func (unobserved) Ran(bool, int, time.Duration, error) {}
func (unobserved) Swept(Swept, error)                  {}
