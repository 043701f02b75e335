package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// MigrateFile migrates the store in the SQLite file at path, if it is of an older format, after copying
// it to path.format-N.bak. It returns the copy's path, or "" if it made none. Without a copy it changes
// nothing. It is safe to interrupt and to race, and leaves a missing or unusable store for its user to report.
func (s *Store) MigrateFile(ctx context.Context, path string) (copyPath string, err error) {
	if _, found, err := s.outdated(ctx); errors.Is(err, ErrRefused) {
		return "", nil
	} else if !found {
		return "", err
	}
	// Concurrent migrations wait here, so that none copies a store which another has begun to change.
	// The lock's file stays: removing it would let a waiter and a newcomer lock different files.
	lock := flock.New(path + ".migration.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", fmt.Errorf("wait for another migration: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	v, found, err := s.outdated(ctx)
	if !found {
		return "", err
	}
	if v.Format == v.Ready { // or else the copy is there already, and the store is half changed
		copyPath = fmt.Sprintf("%s.format-%d.bak", path, v.Ready)
		if err := s.copyTo(ctx, copyPath); err != nil {
			return "", fmt.Errorf("copy it to %s before migrating it: %w", copyPath, err)
		}
	}
	return copyPath, s.migrate(ctx)
}

// copyTo replaces the file at path with the whole database as of one commit, durably and for its owner alone.
func (s *Store) copyTo(ctx context.Context, path string) error {
	partial := path + ".partial"
	defer os.Remove(partial)
	// SQLite fills an empty file and keeps its mode. This also empties what a killed run has left.
	if err := os.WriteFile(partial, nil, 0o600); err != nil {
		return err
	}
	if _, err := s.write(ctx, `VACUUM INTO ?1`, partial); err != nil {
		return asNotApplied(err)
	}
	if err := syncPath(partial, os.O_RDWR); err != nil {
		return err
	}
	if err := os.Rename(partial, path); err != nil || runtime.GOOS == "windows" { // which cannot sync a folder
		return err
	}
	return syncPath(filepath.Dir(path), os.O_RDONLY)
}

func syncPath(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
