package contract

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
)

// manifestFile lists every other file of a contract, in the format of sha256sum.
const manifestFile = "manifest.sha256"

var manifestLine = lazy.Regexp(`^([0-9a-f]{64}) [ *](.+)\n?$`)

// hashes maps the paths of a contract's files to their SHA-256.
type hashes map[string]string

func readManifest(files fs.FS) (hashes, error) {
	data, err := fs.ReadFile(files, manifestFile)
	if err != nil {
		return nil, err
	}
	if strings.Contains(string(data), "\r\n") {
		return nil, fmt.Errorf("%s: has CRLF line endings; mark the contract's files -text in .gitattributes and check them out again", manifestFile)
	}
	return parseManifest(string(data))
}

func parseManifest(text string) (hashes, error) {
	listed := hashes{}
	for line := range strings.Lines(text) {
		match := manifestLine().FindStringSubmatch(line)
		if match == nil || listed[match[2]] != "" {
			return nil, fmt.Errorf("%s: line %d is not a SHA-256 and a new path", manifestFile, len(listed)+1)
		}
		listed[match[2]] = match[1]
	}
	return listed, nil
}

func hashFiles(files fs.FS) (hashes, error) {
	found := hashes{}
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == manifestFile {
			return err
		}
		data, err := fs.ReadFile(files, path)
		found[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	})
	return found, err
}

// differences names each file that is changed, missing or extra in got.
func (want hashes) differences(got hashes) []string {
	all := maps.Clone(want)
	maps.Copy(all, got)
	var found []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		switch {
		case got[path] == "":
			found = append(found, path+": missing")
		case want[path] == "":
			found = append(found, path+": extra")
		case got[path] != want[path]:
			found = append(found, path+": changed")
		}
	}
	return found
}

// checkFrozen compares files with their own manifest, and that with the manifest of
// the original, so that regenerating it does not hide an edit.
func checkFrozen(files, original fs.FS) (count int, problems []string) {
	listed, err := readManifest(files)
	if err != nil {
		return 0, []string{err.Error()}
	}
	found, err := hashFiles(files)
	if err != nil {
		return 0, []string{err.Error()}
	}
	problems = listed.differences(found)
	frozen, err := readManifest(original)
	if err != nil {
		return len(found), append(problems, "this binary does not have the contract, so it cannot vouch for the manifest")
	}
	for _, difference := range frozen.differences(listed) {
		problems = append(problems, difference+", and the manifest was regenerated: it differs from this binary's")
	}
	return len(found), problems
}
