package connect

import (
	"os"
	"path/filepath"
)

// ProjectDir returns the top of the git working tree around an absolute path, or else that path.
func ProjectDir(start string) string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return start
}
