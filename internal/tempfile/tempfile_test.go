package tempfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/internal/tempfile"
)

func TestCreateClearsOnlyAbandonedFilesOfItsPrefix(t *testing.T) {
	dir := t.TempDir()
	create := func() *tempfile.File {
		file, err := tempfile.Create(dir, ".part-")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(file.Discard)
		return file
	}
	stays := map[string]bool{".part-123": false, ".part-notes": true, ".part-": true, ".part-x-1": true, "part-1": true}
	running := create()
	for name := range stays {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stays[filepath.Base(running.Name())] = true
	create()
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s should stay: %v; found %v", name, want, err)
		}
	}
}
