package hints

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const maxGitFileBytes = 1 << 20

// Repository finds the repository around an absolute path: the top of its files, and the directory that holds its config.
func Repository(dir string) (top, gitDir string, found bool) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for {
		if gitDir = ownGitDir(dir); readSmall(filepath.Join(gitDir, "HEAD")) != "" {
			return dir, from(gitDir, readSmall(filepath.Join(gitDir, "commondir"))), true
		}
		if dir == filepath.Dir(dir) {
			return "", "", false
		}
		dir = filepath.Dir(dir)
	}
}

// ownGitDir is the directory that would hold the HEAD of the files below top.
func ownGitDir(top string) string {
	gitDir := filepath.Join(top, ".git")
	if target, isLink := strings.CutPrefix(readSmall(gitDir), "gitdir:"); isLink { // a worktree or a submodule
		return from(top, target)
	}
	return gitDir
}

func from(dir, target string) string {
	if target = strings.TrimSpace(target); filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

// readSmall returns "" for anything but a small, readable, regular file.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxGitFileBytes {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimPrefix(string(text), "\uFEFF")
}

var (
	remoteSection = regexp.MustCompile(`^\[(?i:remote)\s+"(.*?)"\s*\]`)
	urlSetting    = regexp.MustCompile(`^(?i:url)\s*=(.*)`)
)

// remoteURL reads a git config. It follows neither include nor insteadOf.
func remoteURL(config string) (first string) {
	remote := ""
	for line := range strings.Lines(config) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			remote = ""
		}
		if section := remoteSection.FindStringSubmatch(line); section != nil {
			remote, line = section[1], strings.TrimSpace(line[len(section[0]):])
		}
		if setting := urlSetting.FindStringSubmatch(line); setting != nil && remote == "origin" {
			return configValue(setting[1])
		} else if setting != nil && remote != "" {
			first = cmp.Or(first, configValue(setting[1]))
		}
	}
	return first
}

// configValue takes away quotes, escapes and a comment.
func configValue(text string) string {
	var value strings.Builder
	quoted, escaped := false, false
	for _, r := range text {
		switch {
		case escaped:
			value.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case !quoted && (r == '#' || r == ';'):
			return strings.TrimSpace(value.String())
		default:
			value.WriteRune(r)
		}
	}
	return strings.TrimSpace(value.String())
}
