package dial_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/store/dial"
	"github.com/memweir/memweir/store/storetest"
)

func TestAwkwardPathsNameTheirFile(t *testing.T) {
	for _, name := range []string{"with space.db", "a#b.db", "100%.db", "a%20b.db", "why?.db", "a&b=c.db", "記憶.db", "new dir/a.db", "no such table.db"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			path, _ := filepath.Abs(name)
			st, _ := storetest.Init(t, name)
			want, err := st.Head(t.Context())
			if info, statErr := os.Stat(path); err != nil || statErr != nil || info.Size() == 0 || info.Mode().Perm() != 0o600 {
				t.Fatalf("no private store at %s: %v, %v, %v", path, info, err, statErr)
			}
			escaped := (&url.URL{Path: path}).EscapedPath()
			for _, location := range []string{path, path + "?mode=ro", "file:" + escaped, "file://" + escaped + "?mode=ro", "file://localhost" + escaped} {
				st, _ := storetest.Open(t, location)
				if got, err := st.Head(t.Context()); err != nil || got != want || st.ReadOnly() != strings.HasSuffix(location, "=ro") {
					t.Errorf("%s: head %v, read-only %v, error %v", location, got, st.ReadOnly(), err)
				}
			}
		})
	}
}

func TestBadLocationsAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, location := range []string{"", ":memory:", "?mode=ro", "a.db?token=secret", "postgres://u:secret@h/db", "file://secret/a.db", "file:secret%zz", "u:secret@h://db"} {
		if _, err := dial.Open(location, dial.Options{}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: error %v", location, err)
		}
	}
}
