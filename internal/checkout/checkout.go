// Package checkout ties memories to the files of a repository: a write records the commit and a digest of each file that
// it names, and a read compares those digests with the files as they are now. It runs no program.
package checkout

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// One operation reads no more than this.
const (
	maxFiles      = 500
	maxFileBytes  = 4 << 20
	maxTotalBytes = 64 << 20
	maxPathBytes  = 1000
)

// Wrap returns a client for a caller that works in dir. Outside a repository it changes nothing.
func Wrap(inner api.Client, dir string) api.Client { return client{inner, dir} }

type client struct {
	inner api.Client
	dir   string
}

func (c client) Unwrap() api.Client { return c.inner }

func (c client) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	f := &files{tree: sync.OnceValue(func() hints.Tree { return hints.TreeAt(c.dir) }), digests: map[string]string{}}
	if state, texts := textsOf(request); state != nil {
		*state = f.stateOf(texts)
		if state.Repository != "" && !fitsInBody(request) {
			*state = api.CodeState{}
		}
	}
	return api.DoCheckingCode(ctx, c.inner, op, request, reply, f.changes)
}

// textsOf returns the texts that a write stores, and the place for the state of their files.
func textsOf(request any) (*api.CodeState, []string) {
	switch r := request.(type) {
	case *api.AbsorbRequest:
		return &r.CodeState, r.Facts
	case *api.CreateRequest:
		return &r.CodeState, []string{r.Content}
	case *api.UpdateRequest:
		if r.Content != nil {
			return &r.CodeState, []string{*r.Content}
		}
	case *api.BatchRequest:
		entries, _ := api.ParseBatch(r.Entries) // the operation reports a bad one
		return &r.CodeState, api.Each(entries, func(e api.BatchEntry) string { return e.Content })
	}
	return nil, nil
}

func fitsInBody(request any) bool {
	body, err := memory.EncodeJSON(request)
	return err == nil && len(body) <= api.MaxBodyBytes
}

// files are those of the tree, each read once for an operation.
type files struct {
	tree    func() hints.Tree
	digests map[string]string
	read    int64
}

// What digest returns for a file that has none.
const gone, tooLarge, unknown = "gone", "too large", "unknown"

func (f *files) stateOf(texts []string) (state api.CodeState) {
	if !f.tree().IsRepository() {
		return state
	}
	tried := map[string]bool{}
	for _, text := range texts {
		if len(text) > 4*memory.MaxContentChars { // the operation refuses it
			return api.CodeState{}
		}
		for _, mention := range entity.Find(text) {
			// A name with an extension that is not well known passes for an identifier or a host.
			if name := mention.Text; !tried[name] && len(state.Files) < maxFiles && (mention.Kind == entity.Path || strings.ContainsAny(name, "./")) {
				tried[name] = true
				if file, found := f.named(name); found {
					state.Files = append(state.Files, file)
				}
			}
		}
	}
	// Also without files: a memory that is reworded after its file has gone then loses its stamp.
	state.Commit, state.Repository = f.tree().Commit(), f.tree().ID()
	return state
}

// named looks from the top of the tree, and then from the working directory.
func (f *files) named(name string) (_ api.NamedFile, found bool) {
	spelled := strings.ReplaceAll(name, `\`, "/")
	candidates := []string{spelled}
	if !filepath.IsAbs(spelled) && !strings.HasPrefix(spelled, "./") {
		candidates = []string{filepath.Join(f.tree().Top, spelled), spelled}
	}
	for _, candidate := range candidates {
		if path, inside := f.tree().Relative(candidate); inside {
			if digest := f.digest(path); digest != gone && digest != tooLarge && digest != unknown {
				return api.NamedFile{Path: path, Named: name, Digest: digest}, true
			}
		}
	}
	return api.NamedFile{}, false
}

// changes passes over a stamp from another repository.
func (f *files) changes(stamp memory.CodeStamp) (changed []memory.FileChange) {
	if !f.tree().IsRepository() || !f.tree().Is(stamp.Repository, stamp.Commit) {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(stamp.Files)) {
		if now := f.digest(path); now != unknown && now != stamp.Files[path] {
			changed = append(changed, memory.FileChange{Path: path, Gone: now == gone})
		}
	}
	return changed
}

// digest takes a path from the top of the tree, which may be stored data.
func (f *files) digest(path string) string {
	if _, known := f.digests[path]; !known {
		f.digests[path] = f.compute(path)
	}
	return f.digests[path]
}

// compute leaves out a file of secrets, whose digest would let them be guessed.
func (f *files) compute(path string) string {
	if !filepath.IsLocal(path) || len(path) > maxPathBytes || strings.HasPrefix(path, ".git/") || secrets.IsSecretFile(path) || f.read > maxTotalBytes {
		return unknown
	}
	root, err := os.OpenRoot(f.tree().Top) // No link leads out of it.
	if err != nil {
		return unknown
	}
	defer root.Close()
	switch info, err := root.Stat(path); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && !info.Mode().IsRegular():
		return gone
	case err != nil:
		return unknown
	case info.Size() > maxFileBytes:
		return tooLarge
	}
	content, err := root.ReadFile(path)
	if err != nil {
		return unknown
	}
	f.read += int64(len(content))
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))) // as on any system
}
