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
	if _, found, err := s.outdated(ctx); !found {
		return "", err
	}
	// Concurrent migrations wait here, so that none copies a store which another has begun to change.
	// The lock's file stays: removing it would let a waiter and a newcomer lock different files.
	lock := flock.New(path + ".migration.lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", fmt.Errorf("wait for another migration: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	outdated, found, err := s.outdated(ctx)
	if !found {
		return "", err
	}
	if !outdated.begun { // or else the copy is there already, and the store is half changed
		copyPath = fmt.Sprintf("%s.format-%d.bak", path, outdated.from)
		if err := s.copyTo(ctx, copyPath); err != nil {
			return "", fmt.Errorf("copy it to %s before migrating it: %w", copyPath, err)
		}
	}
	return copyPath, s.migrate(ctx)
}

// outdated reports whether the store awaits a migration. It fails only if a later look might tell.
func (s *Store) outdated(ctx context.Context) (outdated outdatedError, found bool, err error) {
	if len(s.migrations) == 0 {
		return outdated, false, nil
	}
	_, err = s.Head(ctx)
	if outdated, found = errors.AsType[outdatedError](err); errors.Is(err, ErrRefused) {
		err = nil
	}
	return outdated, found, err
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
