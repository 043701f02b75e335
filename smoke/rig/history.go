package rig

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
)

// FirstRelease is the commit of memweir 0.1.0.
const FirstRelease = "b557c3fd5faa2de23e8a086d2c3c0adaf2797756"

// BuildCommit is Build for a commit in the history of the repository that holds the working directory.
// It unpacks the source into dir.
func BuildCommit(dir, commit string) (string, error) {
	root, err := output(exec.Command("git", "rev-parse", "--show-toplevel"))
	if err != nil {
		return "", fmt.Errorf("building commit %s needs a git clone with its whole history: %w", commit, err)
	}
	archive, err := output(exec.Command("git", "-C", strings.TrimSpace(root), "archive", commit))
	if err != nil {
		return "", fmt.Errorf("commit %s is not in this clone; if the clone is shallow, run `git fetch --unshallow`: %w", commit, err)
	}
	unpack := exec.Command("tar", "-x", "-f", "-", "-C", dir)
	unpack.Stdin = bytes.NewBufferString(archive)
	if _, err := output(unpack); err != nil {
		return "", err
	}
	return build(dir, dir)
}
