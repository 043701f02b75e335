package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestExportClearsWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".memweir-export-123"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	err := writeAtomically(filepath.Join(dir, "out.jsonl"), func(io.Writer) error { return nil })
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("left %v, with error %v", entries, err)
	}
}
