package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	lockWait      = 30 * time.Second
	minHashPrefix = 4
)

// List returns the file's entries in order. The error for a missing file is fs.ErrNotExist.
func List(path string) ([]Entry, error) {
	records, err := load(path)
	entries := make([]Entry, len(records))
	for i, r := range records {
		entries[i] = r.Entry
	}
	return entries, err
}

// Create adds a new token to the file, which it makes if need be. The token cannot
// be read back later. A bad grant is a *memory.InvalidError.
func Create(path string, grant Grant) (token string, err error) {
	token, added, err := issue(grant)
	if err != nil {
		return "", err
	}
	err = locked(path, func() error {
		records, err := load(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return save(path, append(records, added))
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// Revoke removes the one entry that has this label, or whose hash starts with these
// four or more digits. No match, or several, is a *memory.InvalidError.
func Revoke(path, hashPrefixOrLabel string) (revoked Entry, err error) {
	if _, err := load(path); err != nil { // a mistyped path gets no directory or lock file
		return Entry{}, err
	}
	err = locked(path, func() error {
		records, err := load(path)
		if err != nil {
			return err
		}
		i, err := find(api.Each(records, func(r record) Entry { return r.Entry }), hashPrefixOrLabel)
		if err != nil {
			return err
		}
		revoked = records[i].Entry
		return save(path, slices.Delete(records, i, i+1))
	})
	return revoked, err
}

// Bootstrap makes the tokens file with a first token, which it keeps at tokenPath.
// If the tokens file exists it does nothing, so a revoked token stays revoked.
func Bootstrap(path, tokenPath string, grant Grant) (created bool, err error) {
	if !missing(path) {
		return false, nil
	}
	token, first, err := issue(grant)
	if err != nil {
		return false, err
	}
	err = locked(path, func() error {
		if !missing(path) {
			return nil
		}
		// The tokens file comes last: killed before it, the next start begins again.
		if err := keepToken(tokenPath, token); err != nil {
			return fmt.Errorf("save the first token: %w", err)
		}
		created = true
		return save(path, []record{first})
	})
	return created && err == nil, err
}

func keepToken(path, token string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return writePrivate(path, []byte(token+"\n"))
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func issue(grant Grant) (token string, r record, err error) {
	grant.Role = cmp.Or(grant.Role, memory.RoleWrite)
	if len(grant.Stores) == 0 {
		return "", record{}, memory.Invalid("stores", "a token needs at least one store")
	}
	if err := checkGrant(grant); err != nil {
		return "", record{}, err
	}
	if expired(grant, time.Now()) || grant.ExpiresAt.Year() >= 9999 {
		return "", record{}, memory.Invalid("expires_at", "must be in the future, and before the year 9999")
	}
	grant.Stores = slices.Compact(slices.Sorted(slices.Values(grant.Stores)))
	token = NewSecret()
	raw, err := memory.EncodeJSON(grant)
	return token, record{Entry{HashOf(token), grant}, raw}, err
}

// ErrNoMatch is the error of a name that fits no token.
var ErrNoMatch = memory.Invalid("token", "none matches; give a label, or %d or more digits of a hash, as `memweir token list` shows them", minHashPrefix)

// find does not quote the name, which could be a token given by mistake.
func find(entries []Entry, name string) (int, error) {
	var index int
	var matches []string
	for i, r := range entries {
		if name != "" && r.Label == name || len(name) >= minHashPrefix && strings.HasPrefix(r.Hash, name) {
			index, matches = i, append(matches, r.ShortHash())
		}
	}
	switch len(matches) {
	case 0:
		return 0, ErrNoMatch
	case 1:
		return index, nil
	}
	return 0, memory.Invalid("token", "%d match; give one of the hashes %s", len(matches), strings.Join(matches, ", "))
}

func save(path string, records []record) error {
	data := format(records)
	if len(data) > maxFileBytes {
		return inFile(path, errTooLarge)
	}
	return inFile(path, writePrivate(path, data))
}

// locked runs an edit under a lock that other processes respect, and that dies with its holder.
func locked(path string, edit func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return inFile(path, err)
	}
	if err := checkParents(path); err != nil {
		return inFile(path, err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return inFile(path, fmt.Errorf("take the lock for editing: %w", err))
	}
	defer lock.Close()
	return edit()
}
