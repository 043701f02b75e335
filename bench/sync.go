package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	notesStore      = "notes"
	passagesPerNote = 6
	notesPerFolder  = 50
)

// A syncReport is what `memweir sync --json` prints.
type syncReport struct {
	Added, Updated, Unchanged int
	Files                     []struct {
		Fragments struct{ Added, Unchanged, Superseded int }
	}
}

// passages counts the fragments that were written, and so embedded, and those that were kept in the files that were sent.
func (r syncReport) passages() (written, kept int) {
	for _, file := range r.Files {
		written, kept = written+file.Fragments.Added+file.Fragments.Superseded, kept+file.Fragments.Unchanged
	}
	return written, kept
}

// syncTwice times the whole command on a new folder, after one edit, and after none.
func syncTwice(l *lab) error {
	if l.notes < 1 {
		return errors.New("-notes starts at 1")
	}
	goroot, err := goRoot()
	if err != nil {
		return err
	}
	texts, err := commentsIn([]string{goroot}, l.notes*passagesPerNote+1)
	if err != nil {
		return err
	}
	machine, err := l.newMachine([]string{notesStore})
	if err != nil {
		return err
	}
	if _, err := machine.Run("init", "--fetch-model"); err != nil {
		return err
	}
	vault := filepath.Join(machine.Home, "vault")
	for n := range l.notes {
		if err := writeNote(vault, n, texts[n*passagesPerNote:][:passagesPerNote]); err != nil {
			return err
		}
	}
	first, firstTime, err := timeSync(machine, "first sync", vault)
	if err != nil {
		return err
	}
	if err := checkAllEmbedded(machine); err != nil {
		return err
	}

	edited := l.notes / 2
	revised := append([]string{texts[len(texts)-1]}, texts[edited*passagesPerNote+1:][:passagesPerNote-1]...)
	if err := writeNote(vault, edited, revised); err != nil {
		return err
	}
	second, secondTime, err := timeSync(machine, "after one edit", vault)
	if err != nil {
		return err
	}
	var v verdict
	v.atMost("in twentieths of the first", 20*secondTime.Seconds()/firstTime.Seconds(), 1)
	if written, kept := second.passages(); first.Added != l.notes || second.Added != 0 || second.Updated != 1 || written != 1 || kept == 0 {
		v.missed = errors.Join(v.missed, errors.New("the first sync must add every file, and the second write one passage"))
	}
	_, _, err = timeSync(machine, "after no edit", vault)
	return errors.Join(err, v.missed, checkAllEmbedded(machine))
}

// writeNote gives a note front matter, a link to the one before, and a section for each two passages.
func writeNote(vault string, n int, passages []string) error {
	var text strings.Builder
	fmt.Fprintf(&text, "---\ntags: [topic-%d]\n---\n\n# Note %d\n\nIt follows [[note-%d]].\n", n%20, n, max(n-1, 0))
	for i, p := range passages {
		if i%2 == 0 {
			fmt.Fprintf(&text, "\n## Part %d\n", i/2+1)
		}
		fmt.Fprintf(&text, "\nItem: %s\n", p) // the word keeps a passage from starting a list or a heading
	}
	folder := filepath.Join(vault, fmt.Sprint("folder-", n/notesPerFolder))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, fmt.Sprintf("note-%d.md", n)), []byte(text.String()), 0o600)
}

func timeSync(machine *rig.Machine, name, folder string) (report syncReport, took time.Duration, err error) {
	start := time.Now()
	if err := machine.RunJSON(&report, "sync", folder); err != nil {
		return report, 0, err
	}
	took = time.Since(start)
	written, _ := report.passages()
	fmt.Printf("%s: %.2f s; %d files sent, %d unchanged; %d passages written\n", name, took.Seconds(), report.Added+report.Updated, report.Unchanged, written)
	return report, took, nil
}

// checkAllEmbedded fails a run whose figures would be those of a search by keyword.
func checkAllEmbedded(machine *rig.Machine) error {
	var found struct {
		Unscored int
		Model    string `json:"embedding_model"`
	}
	if err := machine.RunJSON(&found, "search", "note"); err != nil {
		return err
	}
	if found.Unscored > 0 || found.Model == "none" {
		return fmt.Errorf("%d memories have no vector, and the model is %q", found.Unscored, found.Model)
	}
	return nil
}
