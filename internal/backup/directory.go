package backup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	stampLayout = "20060102T150405.000Z"
	extension   = ".jsonl.gz"
)

// ErrNone means that a store has no backup.
var ErrNone = errors.New("no backup")

func fileName(store string, at time.Time) string {
	return store + "-" + at.Format(stampLayout) + extension
}

func partialPrefix(store string) string { return ".memweir-backup." + store + ".partial-" }

func unusedName(dir, store string, now time.Time) Backup {
	for at := now.UTC().Truncate(time.Millisecond); ; at = at.Add(time.Millisecond) {
		path := filepath.Join(dir, fileName(store, at))
		if _, err := os.Lstat(path); err != nil {
			return Backup{path, at}
		}
	}
}

// list returns the regular files that have exactly a name of the store's backups, oldest first.
func list(dir, store string) (backups []Backup, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		at, err := time.Parse(stampLayout, strings.TrimSuffix(strings.TrimPrefix(entry.Name(), store+"-"), extension))
		if err == nil && entry.Type().IsRegular() && entry.Name() == fileName(store, at) {
			backups = append(backups, Backup{filepath.Join(dir, entry.Name()), at})
		}
	}
	return backups, err
}

// Newest returns the store's last backup in dir, or ErrNone.
func Newest(dir, store string) (Backup, error) {
	backups, err := list(dir, store)
	if err != nil {
		return Backup{}, err
	}
	if len(backups) == 0 {
		return Backup{}, ErrNone
	}
	return backups[len(backups)-1], nil
}

// Prune leaves keep backups of the store beside latest, or all if keep is 0.
// latest is always among them, even if the clock has gone back.
func Prune(latest Backup, store string, keep int) (removed []string, err error) {
	dir := filepath.Dir(latest.Path)
	others, err := list(dir, store)
	if err != nil || keep == 0 {
		return nil, err
	}
	others = slices.DeleteFunc(others, func(b Backup) bool { return b.At.Equal(latest.At) })
	for _, old := range others[:max(0, len(others)-(keep-1))] {
		if err := os.Remove(old.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return removed, fmt.Errorf("remove an old backup: %w", err)
		}
		removed = append(removed, old.Path)
	}
	return removed, nil
}

func notePath(dataDir, store string) string {
	return filepath.Join(dataDir, "last-backup-"+store+".json")
}

// Note records in the data directory that b is the store's last backup.
func Note(dataDir, store string, b Backup) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	return Replace(notePath(dataDir, store), append(data, '\n'))
}

// Noted returns what Note last recorded, or ErrNone.
func Noted(dataDir, store string) (b Backup, _ error) {
	data, err := os.ReadFile(notePath(dataDir, store))
	if dataDir == "" || errors.Is(err, fs.ErrNotExist) {
		return b, ErrNone
	}
	if err == nil && (json.Unmarshal(data, &b) != nil || b.At.IsZero()) {
		err = fmt.Errorf("%s is damaged", notePath(dataDir, store))
	}
	return b, err
}
