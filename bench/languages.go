package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	languageNotes = "bench/testdata/languages.jsonl"
	// languagesTarget is the share of the held-out questions whose first hit is their note.
	languagesTarget = 0.8
)

// A languageNote is model-labelled. It has a question in its own language but in other words, and one in English.
// Tune only on the split "dev".
type languageNote struct{ Language, Split, Note, Question, English string }

// languages gives each language a store with all of its notes, and counts the first hits.
func languages(l *lab) error {
	notes, err := readLines[languageNote](languageNotes)
	if err != nil {
		return err
	}
	var stores []string
	for _, n := range notes {
		if !slices.Contains(stores, n.Language) {
			stores = append(stores, n.Language)
		}
	}
	machine, err := l.newMachine(stores)
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_EMBEDDING_MODEL", cmp.Or(l.model, "multilingual"))
	for _, store := range stores {
		if err := importLanguage(l, machine, store, notes); err != nil {
			return err
		}
	}
	server, err := machine.Serve()
	if err != nil {
		return err
	}
	defer server.Kill()
	if server.Model == "" {
		return fmt.Errorf("the server has no embedding model:\n%s", server.Log())
	}
	for _, split := range []string{"dev", "test"} {
		own := slices.DeleteFunc(slices.Clone(notes), func(n languageNote) bool { return n.Split != split })
		err = errors.Join(err,
			countFirstHits(server, own, "in the note's language", func(n languageNote) string { return n.Question }),
			countFirstHits(server, own, "in English", func(n languageNote) string { return n.English }))
	}
	return err
}

func importLanguage(l *lab, machine *rig.Machine, language string, notes []languageNote) error {
	var lines []string
	for _, n := range notes {
		if n.Language == language {
			line, _ := json.Marshal(map[string]string{"content": n.Note}) // strings always encode
			lines = append(lines, string(line))
		}
	}
	file := filepath.Join(l.scratch, language+".jsonl")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		return err
	}
	_, err := machine.Run("import", file, "--strategy", "append", "--store", language)
	return err
}

// countFirstHits takes the notes of one split.
func countFirstHits(server *rig.Server, notes []languageNote, asked string, question func(languageNote) string) error {
	first, byLanguage := 0, map[string]int{}
	for _, n := range notes {
		var found struct{ Results []struct{ Content string } }
		if err := server.Post("/api/v2/"+n.Language+"/search", map[string]any{"query": question(n), "limit": 1}, &found); err != nil {
			return err
		}
		if len(found.Results) > 0 && found.Results[0].Content == n.Note {
			first++
			byLanguage[n.Language]++
		}
	}
	split := notes[0].Split
	fmt.Printf("%-4s asked %-22s first hit for %d of %d: %v\n", split, asked, first, len(notes), byLanguage)
	if split == "test" && float64(first) < languagesTarget*float64(len(notes)) {
		return fmt.Errorf("asked %s, under %.0f%% of the first hits are right", asked, 100*languagesTarget)
	}
	return nil
}
