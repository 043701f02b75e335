package main

import (
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/memweir/memweir/smoke/rig"
)

const pairsStore = "pairs"

// A factPair is a labelled old and new fact, and what came of absorbing them.
type factPair struct {
	ID, Label, Kind, Old, New string

	superseded, skipped, flagged bool
}

// A pairFigure is the share of some pairs that had some outcome, with its bounds in percent.
type pairFigure struct {
	name        string
	label, kind string // of the pairs that count; "" is any kind
	hit         func(factPair) bool
	least, most int
}

var pairFigures = []pairFigure{
	{"keep: a fact lost", "keep", "", func(p factPair) bool { return p.superseded || p.skipped }, 0, 2},
	{"keep: flagged", "keep", "", func(p factPair) bool { return p.flagged }, 0, 12},
	{"replace: superseded", "replace", "", func(p factPair) bool { return p.superseded }, 60, 100},
	{"replace: superseded or flagged", "replace", "", func(p factPair) bool { return p.superseded || p.flagged }, 90, 100},
	{"replace: dropped as a duplicate", "replace", "", func(p factPair) bool { return p.skipped }, 0, 1},
	{"duplicate: one memory left", "duplicate", "", func(p factPair) bool { return p.superseded || p.skipped }, 70, 100},
	{"surface duplicate: skipped", "duplicate", "surface", func(p factPair) bool { return p.skipped }, 100, 100},
}

// supersede absorbs each labelled pair into a project of its own, and counts what became of the facts.
func supersede(l *lab) error {
	paths, err := l.files("supersede-pairs.jsonl")
	if err != nil {
		return err
	}
	pairs, err := readLines[factPair](paths[0])
	if err != nil {
		return err
	}
	machine, err := l.newMachine([]string{pairsStore})
	if err != nil {
		return err
	}
	server, err := serveJudged(machine)
	if err != nil {
		return err
	}
	defer server.Kill()
	if server.Model == "" {
		return fmt.Errorf("the server has no embedding model:\n%s", server.Log())
	}
	for i := range pairs {
		if err := pairs[i].absorb(machine, server); err != nil {
			return fmt.Errorf("pair %s: %w", pairs[i].ID, err)
		}
	}
	return errors.Join(reportPairs(pairs), server.Stop())
}

func (p *factPair) absorb(machine *rig.Machine, server *rig.Server) error {
	var answer rig.Absorbed
	for i, fact := range []string{p.Old, p.New} {
		var err error
		answer, err = server.Absorb(pairsStore, rig.Absorb{Key: fmt.Sprint(p.ID, "-", i), Project: p.ID, Source: "bench", Facts: []string{fact}})
		if err != nil {
			return err
		}
	}
	p.superseded, p.skipped = answer.Superseded > 0, answer.Skipped > 0
	var open struct{ Total int }
	err := machine.RunJSON(&open, "review", "--project", p.ID)
	p.flagged = open.Total > 0
	return err
}

// reportPairs prints each figure beside its target.
func reportPairs(pairs []factPair) (misses error) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\tpairs\ttarget")
	for _, f := range pairFigures {
		all := f.count(pairs)
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.name, all, f.target())
		if all.of == 0 || 100*all.hits < f.least*all.of || 100*all.hits > f.most*all.of {
			misses = errors.Join(misses, fmt.Errorf("%q is %s, and the target is %s", f.name, all, f.target()))
		}
	}
	return errors.Join(misses, table.Flush())
}

type tally struct{ hits, of int }

func (t tally) String() string {
	return fmt.Sprintf("%d of %d (%.0f%%)", t.hits, t.of, 100*float64(t.hits)/float64(max(t.of, 1)))
}

func (f pairFigure) count(pairs []factPair) (t tally) {
	for _, p := range pairs {
		if p.Label == f.label && (f.kind == "" || p.Kind == f.kind) {
			t.of++
			if f.hit(p) {
				t.hits++
			}
		}
	}
	return t
}

func (f pairFigure) target() string {
	switch {
	case f.least == f.most:
		return fmt.Sprintf("%d%%", f.most)
	case f.least > 0:
		return fmt.Sprintf("at least %d%%", f.least)
	}
	return fmt.Sprintf("at most %d%%", f.most)
}
