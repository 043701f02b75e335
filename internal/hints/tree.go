package hints

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Tree is the working tree around a directory. Outside a repository, it is that directory.
type Tree struct {
	// Top and Cwd are absolute, and have no symbolic links.
	Top, Cwd string
	gitDir   string // shared by all worktrees; "" without a repository
}

// TreeAt takes a directory, which may be relative.
func TreeAt(dir string) Tree {
	cwd, _ := filepath.Abs(dir) // "" only if the working directory is gone
	t := Tree{Cwd: resolved(cwd)}
	top, gitDir, found := Repository(t.Cwd)
	if t.Top = t.Cwd; found && cwd != "" {
		t.Top, t.gitDir = top, gitDir
	}
	return t
}

// resolved follows the symbolic links of as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolved(dir), filepath.Base(path))
	}
	return path
}

// IsRepository reports whether git keeps the tree.
func (t Tree) IsRepository() bool { return t.gitDir != "" }

// Relative takes a path that is absolute or from Cwd, and returns it with slashes: from Top if it is inside, and else absolute.
func (t Tree) Relative(path string) (_ string, inside bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.Cwd, path)
	}
	path = filepath.Clean(path)
	relative, err := filepath.Rel(t.Top, filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
	if err != nil || !filepath.IsLocal(relative) {
		return filepath.ToSlash(path), false
	}
	return filepath.ToSlash(relative), true
}

// Commit returns the commit that is checked out. It is "" before the first one, and where git keeps a reftable.
func (t Tree) Commit() string {
	head := strings.TrimSpace(readSmall(filepath.Join(ownGitDir(t.Top), "HEAD")))
	if ref, isBranch := strings.CutPrefix(head, "ref: "); isBranch && filepath.IsLocal(ref) {
		if head = strings.TrimSpace(readSmall(filepath.Join(t.gitDir, ref))); head == "" {
			head = packedRef(filepath.Join(t.gitDir, "packed-refs"), ref)
		}
	}
	if !isCommit(head) {
		return ""
	}
	return head
}

func isCommit(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

func packedRef(path, ref string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if commit, found := strings.CutSuffix(lines.Text(), " "+ref); found {
			return commit
		}
	}
	return ""
}

// ID tells the repository from others, and is the same in its clones and worktrees. It is a hash of the remote's URL, or else of the path.
func (t Tree) ID() string {
	if remote := withoutCredentials(remoteURL(readSmall(filepath.Join(t.gitDir, "config")))); remote != "" {
		return locationID(remote)
	}
	return locationID(t.gitDir)
}

// Is reports whether an ID and a commit were taken in this repository, also if it has since been moved or given another remote.
func (t Tree) Is(id, commit string) bool {
	return id == t.ID() || id == locationID(t.gitDir) ||
		isCommit(commit) && strings.Contains(readSmall(filepath.Join(t.gitDir, "logs", "HEAD")), commit)
}

// locationID is the same for the SSH and the HTTPS URL of one repository.
func locationID(location string) string {
	if _, rest, isURL := strings.Cut(location, "://"); isURL {
		location = rest
	}
	location = strings.NewReplacer(`\`, "/", ":", "/").Replace(strings.ToLower(strings.TrimPrefix(location, "git@")))
	location = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(location, "/"), ".git"), "/")
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(location)))
}
