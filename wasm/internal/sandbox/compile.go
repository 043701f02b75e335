package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const (
	cachePrefix   = "module-"
	cacheLifetime = 30 * 24 * time.Hour // since the last use
)

// load compiles and inspects a module. The cache only ever saves time: a damaged entry is dropped.
func load(code []byte, cacheDir string, replies io.Writer) (*guest, error) {
	entry := cacheEntry(cacheDir, code)
	g, err := compile(code, entry)
	if err != nil && entry != "" {
		os.RemoveAll(entry)
		g, err = compile(code, "")
	}
	if err != nil {
		return nil, fmt.Errorf("the module does not compile; build it again, as WebAssembly 2.0 that starts with at most %d MiB of memory: %w", maxMemoryBytes>>20, err)
	}
	g.replies = replies
	wasi_snapshot_preview1.MustInstantiate(context.Background(), g.runtime)
	g.hooks, err = inspect(g.module, g.runtime.Module(wasi_snapshot_preview1.ModuleName))
	return g, err
}

func compile(code []byte, cacheEntry string) (*guest, error) {
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(maxMemoryBytes / pageBytes).WithDebugInfoEnabled(false)
	if cacheEntry != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheEntry)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	runtime := wazero.NewRuntimeWithConfig(context.Background(), config)
	module, err := runtime.CompileModule(context.Background(), code)
	return &guest{runtime: runtime, module: module}, err
}

// cacheEntry returns the directory for the module's native code, or "" if there is none to trust.
func cacheEntry(cacheDir string, code []byte) string {
	entry := filepath.Join(cacheDir, fmt.Sprintf("%s%x", cachePrefix, sha256.Sum256(code)))
	if cacheDir == "" || !makePrivate(cacheDir) || !makePrivate(entry) {
		return ""
	}
	_ = os.Chtimes(entry, time.Time{}, time.Now()) // at worst it is compiled again
	dropUnused(cacheDir)
	return entry
}

func makePrivate(dir string) bool {
	if os.MkdirAll(dir, 0o700) != nil {
		return false
	}
	info, err := os.Stat(dir)
	return err == nil && onlyOursToWrite(info)
}

func dropUnused(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir) // unreadable: nothing to drop
	for _, entry := range entries {
		sha, ours := strings.CutPrefix(entry.Name(), cachePrefix)
		info, err := entry.Info()
		if ours && len(sha) == 2*sha256.Size && err == nil && time.Since(info.ModTime()) > cacheLifetime {
			os.RemoveAll(filepath.Join(cacheDir, entry.Name()))
		}
	}
}
