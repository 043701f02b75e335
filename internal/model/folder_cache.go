package model

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// keptFolders is how many of the user's own model folders have a cache at a time.
const keptFolders = 8

// folderCache returns the cache of a user's own model folder, which itself is never written to, or "" if there can be none.
func folderCache(dir, modelsDir string) string {
	absolute, err := filepath.Abs(dir)
	if err != nil || modelsDir == "" {
		return ""
	}
	parent, sum := filepath.Join(modelsDir, ".folders"), sha256.Sum256([]byte(absolute))
	cache := filepath.Join(parent, fmt.Sprintf("%x", sum[:8]))
	if _, err := os.Stat(cache); err == nil {
		return cache
	}
	removeOldest(parent, keptFolders-1)
	if os.MkdirAll(parent, 0o755) != nil || os.MkdirAll(cache, 0o700) != nil { //nolint:gosec // Other users may share the models directory.
		return ""
	}
	return cache
}

// removeOldest leaves the entries of dir that were written last. What it cannot remove does no harm.
func removeOldest(dir string, keep int) {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(keep, len(infos)):] {
		_ = os.RemoveAll(filepath.Join(dir, info.Name()))
	}
}
