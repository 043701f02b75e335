package hub

import (
	"crypto/sha1" //nolint:gosec // The hub announces small files by their git object id.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// checksum is a SHA-256 or, for a small file of a model that is not pinned,
// the git object id, which is all that the hub announces. Both are in hex.
type checksum string

// absent is recorded for an optional file that the model does not have.
const absent checksum = "absent"

var checksumPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

func (c checksum) matches(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return c == absent && errors.Is(err, fs.ErrNotExist)
	}
	h := sha256.New()
	if len(c) == 2*sha1.Size {
		h = sha1.New() //nolint:gosec // See the import.
		_, _ = fmt.Fprintf(h, "blob %d\x00", info.Size())
	}
	sum, err := hashFile(h, path)
	return err == nil && checksum(sum) == c
}

func hashFile(h hash.Hash, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if _, err := io.Copy(h, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// intact reports whether the file on disk is the pinned or recorded one.
func (f fetcher) intact(file File) bool {
	want := checksum(file.SHA256)
	if want == "" {
		recorded, _ := os.ReadFile(f.recordPath(file)) // none matches nothing
		want = checksum(recorded)
	}
	if len(want) != 2*sha256.Size {
		return want.matches(f.path(file))
	}
	sum, err := SHA256(f.path(file), filepath.Dir(f.path(file)))
	return err == nil && checksum(sum) == want
}

func (f fetcher) recordPath(file File) string { return f.path(file) + ".checksum" }

// record keeps an announced checksum, so that later starts need no hub. A torn
// record matches nothing, and so only costs another download.
func (f fetcher) record(file File, sum checksum) error {
	if file.SHA256 != "" {
		return nil
	}
	return os.WriteFile(f.recordPath(file), []byte(sum), FileMode)
}

func (f fetcher) recordAbsence(file File) error {
	if err := os.Remove(f.path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return f.record(file, absent)
}
