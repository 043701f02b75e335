package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	memoriesPerSubject = 100
	subjectSearches    = 500
	// memoriesPerImport bounds what the suite and the server hold of a file at once.
	memoriesPerImport = 50_000
)

// A subjectLine is a passage about one subject.
type subjectLine struct {
	passage
	Subjects []string `json:"subjects"`
}

func subjectName(number int) string { return fmt.Sprint("user-", number) }

// oneAmongMany times the search of a token bound to one subject, in a store that many share and in a store of its own.
func oneAmongMany(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	texts, err := l.corpus(min(partSize, l.real))
	if err != nil {
		return err
	}
	var servers [2]*rig.Server
	for i, subjects := range []int{1, max(1, l.subjects)} {
		if servers[i], err = l.serveSubjects(texts, subjects); err != nil {
			return err
		}
		defer servers[i].Kill()
	}
	took, err := timeInTurns(queries[:warmUps+subjectSearches],
		func(_ int, query string) error { return searchByMeaning(servers[0], query) },
		func(_ int, query string) error { return searchByMeaning(servers[1], query) })
	if err != nil {
		return err
	}
	own, shared := took[0], took[1]
	fmt.Printf("a subject of %d memories\n  in a store of its own: %s\n  among %d subjects: %s\n", memoriesPerSubject, own, l.subjects, shared)
	var v verdict
	v.atMost("search, times that in its own store", shared.over(own), 2)
	return v.missed
}

// serveSubjects returns a server that has loaded a store of that many subjects, with the token of the first.
func (l *lab) serveSubjects(texts []passage, subjects int) (*rig.Server, error) {
	machine, err := l.newMachine([]string{textsStore})
	if err != nil {
		return nil, err
	}
	server, err := machine.Serve()
	if err != nil {
		return nil, err
	}
	if err = importSubjects(machine, server, texts, subjects); err == nil {
		server.Token, err = machine.Run("token", "create", "--store", textsStore, "--subject", subjectName(0))
	}
	if err != nil {
		server.Kill()
		return nil, err
	}
	server.Token = strings.TrimSpace(server.Token)
	return server, nil
}

// importSubjects has the subjects take turns, as users do. The first has the same memories however many there are, and the others perturbed copies.
func importSubjects(machine *rig.Machine, server *rig.Server, texts []passage, subjects int) error {
	file, random := filepath.Join(machine.Home, "subjects.jsonl"), rand.New(rand.NewPCG(5, 6))
	for from, total := 0, subjects*memoriesPerSubject; from < total; from += memoriesPerImport {
		var lines []subjectLine
		for i := from; i < min(total, from+memoriesPerImport); i++ {
			text := texts[i/subjects]
			if i%subjects != 0 {
				text = texts[random.IntN(len(texts))].perturbed(i/len(texts), random)
			}
			lines = append(lines, subjectLine{text, []string{subjectName(i % subjects)}})
		}
		if err := writeLines(file, lines); err != nil {
			return err
		}
		_, err := machine.Run("import", file, "--strategy", "append", "--store", textsStore, "--server", server.URL, "--token-file", server.TokenFile)
		if err := errors.Join(err, os.Remove(file)); err != nil {
			return err
		}
	}
	return nil
}
