// Package spool keeps observations on disk from the hook that makes them until a store has them.
//
// An entry is one file, which appears by a rename and goes only once the store has answered. Its observations have
// ids, so any process may deliver it at any time, and again after a kill.
package spool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// MaxEntries bounds a spool. Beyond it the oldest go.
	MaxEntries = 2000
	// batchEntries keeps a request well within api.MaxBodyBytes.
	batchEntries = 32

	entrySuffix, partialSuffix = ".json", ".partial"
	abandonedAfter             = time.Minute
)

// A Spool is a folder, private to the user, of what one store is yet to get.
type Spool struct{ Dir string }

// An Entry is a request with at most one observation.
type Entry struct {
	// Caller is the agent that sends it to a local store. A server goes by the token.
	Caller  string             `json:"caller,omitempty"`
	Request api.ObserveRequest `json:"request"`

	path string
}

// Clients gives the client through which an entry's caller writes.
type Clients func(caller string) api.Client

// Add takes no lock, and does not wait for the disk.
func (s Spool) Add(e Entry) error {
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(s.Dir, fmt.Sprintf("%020d-%s", time.Now().UnixNano(), rand.Text()))
	if err := os.WriteFile(path+partialSuffix, data, 0o600); err != nil {
		return errors.Join(err, remove(path+partialSuffix))
	}
	if err := os.Rename(path+partialSuffix, path+entrySuffix); err != nil {
		return err
	}
	paths := s.list(entrySuffix)
	return remove(paths[:max(0, len(paths)-MaxEntries)]...)
}

// Pending reports whether there is anything to deliver.
func (s Spool) Pending() bool { return len(s.list(entrySuffix)) > 0 }

// list returns paths, the oldest first. A spool without a folder is empty.
func (s Spool) list(suffix string) (paths []string) {
	files, _ := os.ReadDir(s.Dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == suffix {
			paths = append(paths, filepath.Join(s.Dir, file.Name()))
		}
	}
	return paths
}

// Deliver sends what the spool holds now. An entry that the store finds malformed is dropped; any other failure leaves it.
func (s Spool) Deliver(ctx context.Context, as Clients) error {
	for _, path := range s.list(partialSuffix) {
		if olderThan(path, abandonedAfter) {
			_ = os.Remove(path) // the next delivery tries again
		}
	}
	for _, session := range bySession(s.list(entrySuffix)) {
		for batch := range slices.Chunk(session, batchEntries) {
			if err := send(ctx, as(batch[0].Caller), batch); err != nil {
				return err
			}
		}
	}
	return nil
}

// bySession reads the entries, and groups them in their order.
func bySession(paths []string) (sessions [][]Entry) {
	places := map[[2]string]int{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil { // another process has delivered it
			continue
		}
		e := Entry{path: path}
		if json.Unmarshal(data, &e) != nil { // torn by a power cut
			_ = os.Remove(path)
			continue
		}
		key := [2]string{e.Caller, e.Request.Session}
		if _, known := places[key]; !known {
			places[key], sessions = len(sessions), append(sessions, nil)
		}
		sessions[places[key]] = append(sessions[places[key]], e)
	}
	return sessions
}

func send(ctx context.Context, client api.Client, batch []Entry) error {
	request := batch[0].Request
	request.Observations, request.EndedAt = nil, batch[len(batch)-1].Request.EndedAt
	for _, e := range batch {
		request.Observations = append(request.Observations, e.Request.Observations...)
	}
	_, err := api.Observe.Call(ctx, client, request)
	switch malformed := api.CodeOf(err) == api.BadRequest && !needsStore(err); {
	case malformed && len(batch) > 1:
		half := len(batch) / 2
		if err := send(ctx, client, batch[:half]); err != nil {
			return err
		}
		return send(ctx, client, batch[half:])
	case err != nil && !malformed:
		return err
	}
	return remove(api.Each(batch, func(e Entry) string { return e.path })...)
}

// needsStore tells a client that cannot choose among a token's stores from a bad entry.
func needsStore(err error) bool {
	invalid, found := errors.AsType[*memory.InvalidError](err)
	return found && invalid.Field == "--store"
}

func remove(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func olderThan(path string, age time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > age
}
