package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPurgeAndAnErasureReachTheSnapshotFile(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "The vault's word is quagga")
	m.ok("absorb", "--subject", "zebulon", "Collects okapis")
	var lines strings.Builder
	for i := range 200 {
		fmt.Fprintf(&lines, "{\"content\": \"Note number %d\"}\n", i)
	}
	m.ok("import", "--strategy", "append", m.file("notes.jsonl", []byte(lines.String())))
	snapshot := func() string {
		files, _ := filepath.Glob(filepath.Join(m.env["MEMWEIR_SNAPSHOT_DIR"], "*.snapshot*"))
		if len(files) != 1 {
			t.Fatalf("the folder has %v", files)
		}
		data, _ := os.ReadFile(files[0])
		return string(data)
	}
	contains(t, snapshot(), "quagga", "zebulon", "okapis")
	m.ok("purge", "1")
	lacks(t, snapshot(), "quagga")
	m.ok("subject", "erase", "zebulon", "--yes")
	lacks(t, snapshot(), "zebulon", "okapi")
	contains(t, m.ok("search", "number 17"), "Note number 17")
}
