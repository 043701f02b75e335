// Package hints finds out where a write comes from, for project rules. It reads git's files, and runs no program.
package hints

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

const (
	maxHintChars    = 4096
	maxProjectChars = 64
)

// A Place is a directory, and the repository around it. What cannot be told is "".
type Place struct {
	Cwd       string
	GitRemote string // of origin, or else of the first remote; without credentials
	Project   string // the repository's name, as a valid project name
}

// Here describes a directory, which may be relative. It never fails, since no write should for want of a hint.
func Here(dir string) Place {
	cwd, err := filepath.Abs(dir)
	if err != nil {
		return Place{}
	}
	_, gitDir, found := Repository(cwd)
	if !found {
		return Place{Cwd: cwd}
	}
	remote := withoutCredentials(remoteURL(readSmall(filepath.Join(gitDir, "config"))))
	project := projectName(remote)
	if project == "" {
		project = projectName(gitDir)
	}
	return Place{Cwd: cwd, GitRemote: remote, Project: project}
}

// Hints returns cwd and git_remote, each only if it is known and a write can carry it.
func (p Place) Hints() map[string]string {
	hints := map[string]string{}
	for key, value := range map[string]string{"cwd": p.Cwd, "git_remote": p.GitRemote} {
		if memory.CheckText(key, value, 1, maxHintChars) == nil {
			hints[key] = value
		}
	}
	return hints
}

var notInName = regexp.MustCompile(`[^a-z0-9_]+`)

// projectName takes the last part of a repository's URL or path.
func projectName(location string) string {
	location = strings.NewReplacer(`\`, "/", ":", "/").Replace(strings.ToLower(location))
	location = strings.TrimSuffix(strings.TrimRight(location, "/"), ".git")
	name := strings.Trim(notInName.ReplaceAllString(path.Base(location), "-"), "-")
	return name[:min(len(name), maxProjectChars)]
}

// withoutCredentials drops the user, password and query, any of which can hold a token. It keeps SSH's user "git".
// It does not parse the URL, because passwords often hold characters that should have been escaped.
func withoutCredentials(remote string) string {
	scheme, rest, isURL := strings.Cut(remote, "://")
	if isURL {
		scheme += "://"
	} else {
		scheme, rest = "", remote
	}
	if strings.Contains(scheme, "::") || !isURL && strings.Contains(rest, "::") {
		return "" // a remote helper's argument, which can be anything
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && rest[:at] != "git" && !strings.HasPrefix(rest, "/") {
		if query := strings.Index(rest, "?"); query >= 0 && query < at {
			return "" // a password with a ? or a query with an @: neither side is safe to keep
		}
		rest = rest[at+1:]
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 && isURL {
		rest = rest[:end]
	}
	return scheme + rest
}
