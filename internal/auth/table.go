package auth

import (
	"bytes"
	"cmp"
	"log/slog"
	"sync"
	"time"
)

const (
	reloadInterval = time.Second
	// missInterval lets a token work as soon as it is made, and bounds the reads that wrong ones cause.
	missInterval = 10 * time.Millisecond
)

// A Table is a tokens file that follows changes. It is safe for concurrent use.
type Table struct {
	path string
	log  *slog.Logger

	mu      sync.Mutex       // guards the rest; held over a reload, so that no lookup outruns a revocation
	grants  map[string]Grant // by hash, from the last good file
	entries []Entry          // the same, in order
	content []byte           // of that file
	checked time.Time
	problem string // why the file is being refused, as last logged
}

// Open reads a tokens file. The error for a missing one is fs.ErrNotExist. A nil log discards.
func Open(path string, log *slog.Logger) (*Table, error) {
	table := &Table{path: path, log: cmp.Or(log, slog.New(slog.DiscardHandler))}
	if _, err := table.reload(); err != nil {
		return nil, err
	}
	return table, nil
}

// current returns the grants by hash, as the file had them at most that long ago. A nil table has none.
func (t *Table) current(maxAge time.Duration) map[string]Grant {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.checked) >= maxAge {
		t.report(t.reload())
	}
	return t.grants
}

// inForce returns the entries of the file as it is now, or else of the last good one. A nil table has none.
func (t *Table) inForce() []Entry {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.report(t.reload())
	return t.entries
}

// reload compares content, since an edit can leave both size and modification time as they were.
func (t *Table) reload() (changed bool, err error) {
	t.checked = time.Now()
	content, err := read(t.path)
	if err != nil || t.grants != nil && bytes.Equal(content, t.content) {
		return false, err
	}
	records, err := parse(content)
	if err != nil {
		return false, inFile(t.path, err)
	}
	t.content, t.grants, t.entries = content, make(map[string]Grant, len(records)), nil
	for _, r := range records {
		t.grants[r.Hash], t.entries = r.Grant, append(t.entries, r.Entry)
	}
	return true, nil
}

func (t *Table) report(changed bool, err error) {
	switch {
	case err == nil && (changed || t.problem != ""):
		t.problem = ""
		t.log.Info("tokens reloaded", "path", t.path, "tokens", len(t.grants))
	case err != nil && err.Error() != t.problem:
		t.problem = err.Error()
		t.log.Warn("tokens not reloaded; the last good ones stay in force", "error", t.problem)
	}
}
