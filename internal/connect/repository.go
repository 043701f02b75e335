package connect

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

const maxProjectChars = 64

var notInName = regexp.MustCompile(`[^a-z0-9_-]+`)

// RepositoryRoot returns the top of the git working tree that holds an absolute path, or "".
func RepositoryRoot(dir string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Project names the project of the repository that holds an absolute path, or is "".
// A linked worktree has its repository's.
func Project(dir string) string {
	root := RepositoryRoot(dir)
	if root == "" {
		return ""
	}
	if link, err := os.ReadFile(filepath.Join(root, ".git")); err == nil {
		gitDir := absolute(root, strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
		if common, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
			root = absolute(gitDir, strings.TrimSpace(string(common)))
			if root = strings.TrimSuffix(root, ".git"); strings.HasPrefix(filepath.Base(root), ".") {
				root = filepath.Dir(root)
			}
		}
	}
	return projectName(filepath.Base(root))
}

// projectName keeps folders apart, by a digest, where it has to drop their letters.
func projectName(folder string) string {
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(folder), "-"), "-")
	if name != "" && len(name) <= maxProjectChars && !strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII }) {
		return name
	}
	digest := fmt.Sprintf("-%.4x", sha256.Sum256([]byte(folder)))
	return strings.TrimPrefix(name[:min(len(name), maxProjectChars-len(digest))]+digest, "-")
}
