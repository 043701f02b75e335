package hub

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChecksumIsRememberedUntilTheFileChanges(t *testing.T) {
	dir := t.TempDir()
	path, planted := filepath.Join(dir, "weights"), strings.Repeat("0", 64)
	must(t, os.WriteFile(path, weights, 0o600))
	info, err := os.Stat(path)
	must(t, err)
	inNewProcess := func(note string) string {
		notes.Delete(path)
		must(t, os.WriteFile(notePath(path, dir), []byte(note), 0o600))
		sum, err := SHA256(path, dir)
		must(t, err)
		return sum
	}
	if inNewProcess(noteOf(planted, info)) != planted {
		t.Error("the file was read despite a note")
	}
	Forget(path, dir)
	if sum, _ := SHA256(path, dir); sum != weightsSum {
		t.Error("a forgotten note was used")
	}
	written, err := os.ReadFile(notePath(path, dir))
	must(t, err)
	if inNewProcess("0"+string(written[1:])) != weightsSum || inNewProcess(string(written[:20])) != weightsSum {
		t.Error("a damaged note was used")
	}
	must(t, os.WriteFile(path, bytes.ToUpper(weights), 0o600))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	if inNewProcess(string(written)) == weightsSum {
		t.Error("a change that kept the size and the time went unnoticed")
	}
}
