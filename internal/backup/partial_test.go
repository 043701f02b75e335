package backup

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestBackupClearsKilledRunsAndSparesARunningOne(t *testing.T) {
	dir, export := t.TempDir(), exporting(exportText(t), 1, nil)
	_, err := Take(dir, "team", time.Now(), func(to io.Writer) (int, error) {
		for _, store := range []string{"team", "other"} {
			must(t, os.WriteFile(filepath.Join(dir, partialPrefix(store)+"1"), nil, 0o600))
		}
		_, err := Take(dir, "team", time.Now(), export)
		must(t, err)
		return export(to)
	})
	must(t, err)
	if hidden, _ := filepath.Glob(filepath.Join(dir, ".*")); len(hidden) != 0 {
		t.Errorf("left %q", hidden)
	}
}
