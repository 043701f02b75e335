package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	factsStore  = "facts"
	factsTarget = 95 // percent
)

type factQuestion struct {
	Query   string
	Answers []string
}

// facts absorbs facts that overwrite one another, in order, and looks for the latest answer in each first result.
func facts(l *lab) error {
	statements, questions, err := readFacts(l)
	if err != nil {
		return err
	}
	machine, err := l.newMachine([]string{factsStore})
	if err != nil {
		return err
	}
	server, err := serveJudged(machine)
	if err != nil {
		return err
	}
	defer server.Kill()
	superseded := 0
	for i, fact := range statements {
		answer, err := server.Absorb(factsStore, rig.Absorb{Key: fmt.Sprint("fact-", i), Project: "facts", Source: "bench", Facts: []string{fact}})
		if err != nil {
			return fmt.Errorf("fact %d: %w", i+1, err)
		}
		superseded += answer.Superseded
	}
	right, err := askFacts(server, questions)
	if err != nil {
		return err
	}
	fmt.Printf("%d facts, of which %d superseded another\n  answer in the first result  %s\n", len(statements), superseded, right)
	if 100*right.hits < factsTarget*right.of {
		err = fmt.Errorf("%s are right, under the target of %d%%", right, factsTarget)
	}
	return errors.Join(err, server.Stop())
}

func readFacts(l *lab) (statements []string, questions []factQuestion, err error) {
	paths, err := l.files("factconsolidation/facts.txt")
	if err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(paths[0])
	if err != nil {
		return nil, nil, err
	}
	questions, err = readLines[factQuestion](strings.TrimSuffix(paths[0], "facts.txt") + "questions.jsonl")
	return strings.Split(strings.TrimSpace(string(text)), "\n"), questions, err
}

func askFacts(server *rig.Server, questions []factQuestion) (right tally, err error) {
	for i, q := range questions {
		found, err := server.Search(factsStore, q.Query, 1)
		if err != nil {
			return right, fmt.Errorf("question %d: %w", i+1, err)
		}
		right.of++
		if len(found.Results) > 0 && slices.ContainsFunc(q.Answers, func(answer string) bool {
			return strings.Contains(strings.ToLower(found.Results[0].Preview), strings.ToLower(answer))
		}) {
			right.hits++
		}
	}
	return right, nil
}
