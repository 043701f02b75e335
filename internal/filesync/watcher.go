package filesync

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A pass starts once the files have been still for settleTime, or longestDelay after the first change.
	settleTime   = 300 * time.Millisecond
	longestDelay = 3 * time.Second
)

// A watcher learns of the changes that come after one pass has begun.
type watcher struct {
	notify  *fsnotify.Watcher // nil if the system gave none
	named   map[string]bool   // the sync's paths, and the ignore files above them
	walked  map[string]bool
	missing bool  // one of the paths does not exist
	trouble error // why some directory is not watched
}

func newWatcher(paths []string) *watcher {
	w := &watcher{named: map[string]bool{}, walked: map[string]bool{}}
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		w.giveUp(err)
	}
	for _, given := range paths {
		s, err := resolve(given)
		if err != nil {
			w.missing = true
			continue
		}
		target, _ := filepath.EvalSymlinks(s.path) // "" if it has just gone
		for _, path := range slices.Concat([]string{s.path, target}, ignoreFilesAbove(s.path)) {
			if path != "" {
				w.named[path] = true
				w.watch(filepath.Dir(path)) // A file's own watch would end when an editor replaces it.
			}
		}
	}
	return w
}

func (w *watcher) add(dir string) {
	w.walked[dir] = true
	w.watch(dir)
}

// watch passes over a directory that is gone or closed to us, which the walk reports.
func (w *watcher) watch(dir string) {
	if w.notify == nil {
		return
	}
	if err := w.notify.Add(dir); err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrPermission) {
		w.giveUp(err)
	}
}

func (w *watcher) giveUp(cause error) {
	w.trouble = fmt.Errorf("cannot watch for changes, and looks every %v instead: %w", pollTime, cause)
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
	}
}

// await returns when changes have settled, when the context ends, or after the pause unless that is 0.
func (w *watcher) await(ctx context.Context, pause time.Duration) {
	var events chan fsnotify.Event
	var lost chan error
	if w.notify != nil {
		events, lost = w.notify.Events, w.notify.Errors
	}
	var settled, deadline <-chan time.Time
	if pause > 0 {
		deadline = time.After(pause)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-deadline:
			return
		case <-settled:
			return
		case <-lost: // The system's queue overflowed, so anything may have changed.
		case event := <-events:
			if !w.matters(event.Name) {
				continue
			}
		}
		if settled == nil {
			deadline = time.After(longestDelay)
		}
		settled = time.After(settleTime)
	}
}

// matters reports whether a change to a path could change the next pass.
func (w *watcher) matters(path string) bool {
	switch {
	case w.named[path] || w.walked[path]:
		return true
	case !w.walked[filepath.Dir(path)]:
		return false
	case isHidden(path):
		return filepath.Base(path) == ignoreFile
	}
	info, err := os.Lstat(path)
	return isMarkdown(path) || err == nil && info.IsDir()
}
