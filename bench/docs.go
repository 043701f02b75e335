package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

// These paths start at the top of the checkout, where scripts/bench runs.
const (
	docsFolder    = "docs"
	docsQuestions = "bench/testdata/docs_questions.jsonl"
)

const (
	docsHits   = 3
	docsTarget = 16
)

// A docsQuestion has a phrase of the passage that answers it. The questions were written before any was searched for: do not reword them.
type docsQuestion struct{ Query, File, Phrase string }

// askTheDocs syncs this repository's docs, counts the conflicts, and scores the questions.
func askTheDocs(l *lab) error {
	questions, err := readLines[docsQuestion](docsQuestions)
	if err != nil {
		return err
	}
	docs, err := filepath.Abs(docsFolder)
	if err != nil {
		return err
	}
	machine, err := l.newMachine([]string{notesStore})
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_JUDGE_MODEL", "")
	if _, err := machine.Run("init", "--fetch-model"); err != nil {
		return err
	}
	if _, _, err := timeSync(machine, "sync", docs); err != nil {
		return err
	}
	if err := checkAllEmbedded(machine); err != nil {
		return err
	}
	answered := 0
	for _, q := range questions {
		rank, err := q.rank(machine, docs)
		if err != nil {
			return err
		}
		if rank < 0 {
			fmt.Printf("  missed: %s\n", q.Query)
		} else {
			answered++
		}
	}
	fmt.Printf("the right passage is among the first %d for %d of %d questions (target %d)\n", docsHits, answered, len(questions), docsTarget)
	if answered < docsTarget {
		err = fmt.Errorf("%d questions were answered, and the target is %d", answered, docsTarget)
	}
	return errors.Join(err, checkNoConflicts(machine))
}

// rank is the place of the right passage among the first hits, from 0, or else -1.
func (q docsQuestion) rank(machine *rig.Machine, docs string) (int, error) {
	page, err := os.ReadFile(filepath.Join(docs, q.File))
	if err != nil {
		return 0, err
	}
	if !q.isIn(string(page)) {
		return 0, fmt.Errorf("%s no longer says %q; give the question the passage's present words", q.File, q.Phrase)
	}
	type hit struct{ Content, Document string }
	var found struct{ Results []hit }
	err = machine.RunJSON(&found, "search", "--limit", fmt.Sprint(docsHits), q.Query)
	return slices.IndexFunc(found.Results, func(h hit) bool { return h.Document == q.File && q.isIn(h.Content) }), err
}

func (q docsQuestion) isIn(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(text), " "), q.Phrase)
}

func checkNoConflicts(machine *rig.Machine) error {
	var synced, scanned struct{ Total int }
	if err := machine.RunJSON(&synced, "review"); err != nil {
		return err
	}
	if _, err := machine.Run("review", "scan"); err != nil {
		return err
	}
	if err := machine.RunJSON(&scanned, "review"); err != nil {
		return err
	}
	fmt.Printf("open conflicts: %d after the sync, %d after a scan (target 0)\n", synced.Total, scanned.Total)
	if synced.Total+scanned.Total > 0 {
		return errors.New("the docs conflict with themselves")
	}
	return nil
}
