package main

import (
	"errors"
	"fmt"

	"github.com/memweir/memweir/smoke/rig"
)

const judgedCalls = 100

// judged sets a one-fact absorb, with the learned judge, beside a search.
func judged(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	texts, err := corpusTexts()
	if err != nil {
		return err
	}
	machine, err := l.stocked(l.small)
	if err != nil {
		return err
	}
	server, err := serveJudged(machine)
	if err != nil {
		return err
	}
	defer server.Kill()
	const n = warmUps + judgedCalls
	searches, err := timeSearches(server, queries[:n])
	if err != nil {
		return err
	}
	fmt.Printf("%d memories\n  search: %s\n", l.small, searches)
	var v verdict
	for _, kind := range []struct {
		name  string
		facts []passage
	}{{"eight words", queries[n : 2*n]}, {"a whole passage", texts[corpusSize-n : corpusSize]}} {
		absorbs, err := timeEach(kind.facts, func(i int, fact string) error {
			_, err := server.Absorb(textsStore, rig.Absorb{Key: fmt.Sprint(len(kind.name), "-", i), Project: benchProject, Source: "bench", Facts: []string{fact}})
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("  absorb of %s: %s\n", kind.name, absorbs)
		v.atMost("in searches", absorbs.over(searches), 15)
	}
	return errors.Join(v.missed, server.Stop())
}

// serveJudged starts a server whose judge has its model from the first request on.
func serveJudged(machine *rig.Machine) (*rig.Server, error) {
	machine.Setenv("MEMWEIR_JUDGE_MODEL", "")
	if _, err := machine.Run("init", "--fetch-model"); err != nil {
		return nil, err
	}
	return machine.Serve()
}
