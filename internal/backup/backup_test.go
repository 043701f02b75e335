package backup

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exportText(t *testing.T, links ...memory.Link) string {
	var text strings.Builder
	must(t, transfer.Export(&text, 2, memory.Records{Memories: []*memory.Memory{{ID: 1, Content: "A fact", CreatedAt: time.Unix(1e9, 0)}}, Links: links}))
	return text.String()
}

func exporting(text string, memories int, failure error) Export {
	return func(w io.Writer) (int, error) {
		_, err := io.WriteString(w, text)
		return memories, errors.Join(err, failure)
	}
}

func TestABadExportLeavesNoFile(t *testing.T) {
	good := exportText(t)
	header, rest, _ := strings.Cut(good, "\n")
	for want, export := range map[string]Export{
		"disk full":      exporting(good, 1, errors.New("disk full")),
		"truncated":      exporting(header+"\n", 0, nil),
		"no header":      exporting(rest, 1, nil),
		"holds 1":        exporting(good, 2, nil),
		"line 2":         exporting(strings.Replace(good, `"A fact"`, "7", 1), 1, nil),
		"does not exist": exporting(exportText(t, memory.Link{From: 1, To: 9, Type: "references"}), 1, nil),
	} {
		dir := t.TempDir()
		_, err := Take(dir, "team", time.Now(), export)
		if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("want %q, got %v, and the files %v", want, err, left)
		}
	}
}

func TestVerifyNoticesAnyChangedByte(t *testing.T) {
	var data strings.Builder
	written, err := write(&data, exporting(exportText(t), 1, nil))
	must(t, err)
	path := filepath.Join(t.TempDir(), "file")
	for i := -1; i < data.Len(); i++ {
		changed := []byte(data.String())
		if i >= 0 {
			changed[i] ^= 1
		}
		must(t, os.WriteFile(path, changed, 0o600))
		if err := verify(path, written); (err == nil) != (i < 0) {
			t.Errorf("byte %d: %v", i, err)
		}
	}
}

func TestPruneRemovesOnlyTheStoresOwnOldest(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	take := func(store string, at time.Time) Backup {
		b, err := Take(dir, store, at, exporting(exportText(t), 1, nil))
		must(t, err)
		return b
	}
	first, second, third := take("team", now), take("team", now), take("team", now)
	kept := []string{third.Path, take("team-b", now).Path, take("tea", now).Path, first.Path + ".keep", filepath.Join(dir, "team-notes"+extension),
		filepath.Join(dir, partialPrefix("team")+"notes"), filepath.Join(dir, fileName("team", time.Time{}), "inside")}
	abandoned := filepath.Join(dir, partialPrefix("team")+"2")
	for _, path := range append(kept[3:], abandoned) {
		must(t, Replace(path, nil))
	}
	latest := take("team", now.Add(-time.Hour)) // the clock went back
	if removed, err := Prune(latest, "team", 0); err != nil || removed != nil {
		t.Errorf("keeping all removed %q, %v", removed, err)
	}
	if removed, err := Prune(latest, "team", 2); err != nil || !slices.Equal(removed, []string{first.Path, second.Path}) {
		t.Errorf("removed %q, %v", removed, err)
	}
	for _, path := range append(kept, latest.Path) {
		_, err := os.Stat(path)
		must(t, err)
	}
	if _, err := os.Stat(abandoned); err == nil {
		t.Error("the abandoned file is still there")
	}
}
