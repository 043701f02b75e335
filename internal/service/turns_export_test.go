package service

import (
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/store"
)

// WritePlannedIn sends the default store an empty write, whose plan takes that long and ends with outcome.
func (s *Service) WritePlannedIn(caller, key string, planning time.Duration, outcome error) error {
	_, err := s.stores["default"].writer.submit(caller, store.Receipt{Key: key}, store.Head{}, func(*corpus.Snapshot) (store.Change, string, error) {
		time.Sleep(planning)
		return store.Change{}, "{}", outcome
	})
	return err
}
