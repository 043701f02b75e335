package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	benchProject = "bench"
	warmUps      = 20
	searchTopK   = 10
)

// stocked returns a new machine whose store holds n memories, all in one project.
// Each size is imported once a run, and copied.
func (l *lab) stocked(n int) (*rig.Machine, error) {
	if l.stocks[n] == "" {
		original, err := l.newMachine([]string{textsStore})
		if err == nil {
			err = l.stock(original, n)
		}
		if err != nil {
			return nil, err
		}
		l.stocks[n] = original.Home
	}
	machine, err := l.newMachine([]string{textsStore})
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(machine.Home); err != nil {
		return nil, err
	}
	return machine, os.CopyFS(machine.Home, os.DirFS(l.stocks[n]))
}

func (l *lab) stock(machine *rig.Machine, n int) error {
	passages, err := l.corpus(n)
	if err != nil {
		return err
	}
	_, err = importPassages(machine, passages)
	return err
}

// importPassages returns how long the command took.
func importPassages(machine *rig.Machine, passages []passage) (time.Duration, error) {
	file := filepath.Join(machine.Home, "passages.jsonl")
	if err := writeLines(file, passages); err != nil {
		return 0, err
	}
	start := time.Now()
	_, err := machine.Run("import", file, "--strategy", "append", "--store", textsStore, "--project", benchProject)
	return time.Since(start), errors.Join(err, os.Remove(file))
}

// timeEach times a call for each passage, but for the first warmUps.
func timeEach(passages []passage, call func(i int, text string) error) (took timings, err error) {
	for i, p := range passages {
		start := time.Now()
		if err := call(i, p.Content); err != nil {
			return nil, fmt.Errorf("%q: %w", p.Content, err)
		}
		took.since(start)
	}
	return took[warmUps:], nil
}

func timeSearches(server *rig.Server, queries []passage) (timings, error) {
	return timeEach(queries, func(_ int, query string) error { return searchByMeaning(server, query) })
}

// searchByMeaning fails unless the vectors took part.
func searchByMeaning(server *rig.Server, query string) error {
	found, err := server.Search(textsStore, query, searchTopK)
	if err == nil && (len(found.Results) == 0 || found.Results[0].Cosine == nil || found.Unscored > 0) {
		err = fmt.Errorf("the search did not compare every vector: %+v", found)
	}
	return err
}

// absorbNew numbers the fact, so that it is no duplicate.
func absorbNew(server *rig.Server, number int, fact string) error {
	answer, err := server.Absorb(textsStore, rig.Absorb{
		Key: fmt.Sprint("fact-", number), Project: benchProject, Source: "bench", Facts: []string{fmt.Sprint(fact, " ", number)},
	})
	if err == nil && len(answer.IDs) != 1 {
		err = fmt.Errorf("the fact was not stored: %+v", answer)
	}
	return err
}

func (t timings) over(other timings) float64 {
	return t.percentile(50).Seconds() / other.percentile(50).Seconds()
}

// A verdict prints figures beside their targets, and collects the misses.
type verdict struct{ missed error }

func (v *verdict) atMost(name string, got, most float64) {
	v.judge(name, got, "at most", most, got <= most)
}
func (v *verdict) atLeast(name string, got, least float64) {
	v.judge(name, got, "at least", least, got >= least)
}

func (v *verdict) judge(name string, got float64, bound string, target float64, met bool) {
	line := fmt.Sprintf("%s: %.2f (target: %s %g)", name, got, bound, target)
	if !met {
		v.missed, line = errors.Join(v.missed, errors.New(line)), line+" MISSED"
	}
	fmt.Println("  " + line)
}
