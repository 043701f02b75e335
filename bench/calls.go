package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	warmUps    = 20
	searchTopK = 10
)

// timeEach times a call for each passage, but for the first warmUps.
func timeEach(passages []passage, call func(i int, text string) error) (timings, error) {
	took, err := timeInTurns(passages, call)
	if err != nil {
		return nil, err
	}
	return took[0], nil
}

// timeInTurns is timeEach for several calls, which take turns so that a slow moment costs all alike.
func timeInTurns(passages []passage, calls ...func(i int, text string) error) ([]timings, error) {
	took := make([]timings, len(calls))
	for i, p := range passages {
		for c, call := range calls {
			start := time.Now()
			if err := call(i, p.Content); err != nil {
				return nil, fmt.Errorf("%q: %w", p.Content, err)
			}
			if i >= warmUps {
				took[c].since(start)
			}
		}
	}
	return took, nil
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
	line := fmt.Sprintf("%s: %.3f (target: %s %g)", name, got, bound, target)
	if !met {
		v.missed, line = errors.Join(v.missed, errors.New(line)), line+" MISSED"
	}
	fmt.Println("  " + line)
}
