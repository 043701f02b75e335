package filesync

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/memweir/memweir/internal/hints"
)

// A place is a tree of files that has one name wherever it is seen from: a repository, or a machine.
//
// A document's folder is the name of a place and a path in it, as in "github.com/acme/shop:/docs/" or
// "laptop-3f9a1c2e:/home/jo/notes/". A file that was synced alone stands for its own folder, without the last slash.
// These names are stored, and must not change.
type place struct {
	name string
	top  string // where it is on this machine
}

// placesOf returns the places that hold a path, of which the first names it. What git ignores is not in the repository.
func placesOf(path string, isDir bool) []place {
	volume := filepath.VolumeName(path)
	places := []place{{machineName() + ":" + filepath.ToSlash(volume), volume + string(filepath.Separator)}}
	top, _, found := hints.Repository(path)
	if !found {
		return places
	}
	name := repositoryName(hints.Here(top).GitRemote)
	if _, ignored, _ := rulesAbove(path, isDir); name == "" || ignored { // The walk reports rules that it cannot read.
		return places
	}
	return slices.Insert(places, 0, place{name + ":", top})
}

// nameOf returns the name of a path, or "" if that lies outside the place.
func (p place) nameOf(path string, isDir bool) string {
	key, inside := below(p.top, path)
	if !inside {
		return ""
	}
	if isDir && key != "" {
		key += "/"
	}
	return p.name + "/" + key
}

// pathOf undoes nameOf, for whichever of the places has the name.
func pathOf(places []place, name string) (path string, known bool) {
	for _, p := range places {
		if rest, ok := strings.CutPrefix(name, p.name+"/"); ok && filepath.IsLocal("./"+rest) {
			return filepath.Join(p.top, rest), true
		}
	}
	return "", false
}

// below returns the part of a path that follows dir, with forward slashes. It is "" for dir itself. Both are clean.
func below(dir, path string) (key string, inside bool) {
	if path == dir {
		return "", true
	}
	const separator = string(filepath.Separator)
	key, inside = strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(key), inside
}

// machineName is the host's name. Where the system has an id, a hash of that tells namesakes apart.
var machineName = sync.OnceValue(func() string {
	name, _ := os.Hostname() // without one, the id or the path must do
	if id, _ := os.ReadFile("/etc/machine-id"); len(id) > 0 {
		sum := sha256.Sum256(append([]byte("memweir "), id...))
		name += fmt.Sprintf("-%x", sum[:4])
	}
	return name
})

var (
	remoteAsURL = regexp.MustCompile(`^[a-z+]+://(?:git@)?([^/]*?)(?::\d+)?/(.*)`)
	remoteAsSCP = regexp.MustCompile(`^(?:git@)?([^/:\\]{2,}):/?(.*)`)
)

// repositoryName is the same for a remote over HTTPS and over SSH. It is "" for none, and for a relative path.
func repositoryName(remote string) string {
	remote = strings.TrimSuffix(strings.TrimRight(strings.ToLower(remote), "/"), ".git")
	for _, form := range []*regexp.Regexp{remoteAsURL, remoteAsSCP} {
		if parts := form.FindStringSubmatch(remote); parts != nil {
			return parts[1] + "/" + parts[2]
		}
	}
	if filepath.IsAbs(remote) {
		return filepath.ToSlash(remote)
	}
	return ""
}
