package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	streamsFolder = "training/streams"
	// notesQuestions is model-labelled, and was written before any question was searched for. A line "# SPLIT FILE N" starts the
	// questions about the Nth stream of a file. Each is "KIND NOTE... | text", with the numbers of the notes that answer it.
	// Tune only on the split "tuning".
	notesQuestions = "bench/testdata/notes_questions.txt"
)

// A noteStream is the notes that are live at the end of one of the judge's streams, with questions about them.
type noteStream struct {
	store, split string
	live         map[int]string // by number
	questions    []noteQuestion
}

type noteQuestion struct {
	kind, query string
	answers     []int // none if it is unanswerable
}

func readNoteStreams() (streams []*noteStream, err error) {
	text, err := os.ReadFile(notesQuestions)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		head, query, _ := strings.Cut(strings.TrimSpace(line), " | ")
		switch words := strings.Fields(head); {
		case len(words) == 4 && words[0] == "#":
			s := &noteStream{store: fmt.Sprint("notes-", len(streams)), split: words[1], live: map[int]string{}}
			streams, err = append(streams, s), s.read(words[2], words[3])
		case query != "" && streams != nil:
			err = streams[len(streams)-1].ask(words[0], query, numbers(words[1:]))
		default:
			err = fmt.Errorf("%q is neither a stream nor a question about one", line)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", notesQuestions, err)
		}
	}
	return streams, nil
}

// numbers leaves out the words that are none.
func numbers(words []string) (found []int) {
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, n)
		}
	}
	return found
}

func (s *noteStream) ask(kind, query string, answers []int) error {
	if slices.ContainsFunc(answers, func(n int) bool { return s.live[n] == "" }) {
		return fmt.Errorf("not all of the notes %v that answer %q are live", answers, query)
	}
	s.questions = append(s.questions, noteQuestion{kind, query, answers})
	return nil
}

// read takes the nth stream of a file as a perfect judge would. The stream's own questions, about facts that changed, are of the kind "changed".
func (s *noteStream) read(file, nth string) error {
	text, err := os.ReadFile(filepath.Join(streamsFolder, file))
	if err != nil {
		return err
	}
	seen, successors := 0, map[int]int{}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			seen++
		}
		head, note, found := strings.Cut(strings.TrimSpace(line), " | ")
		if !found || strconv.Itoa(seen) != nth {
			continue
		}
		words := strings.Fields(strings.ReplaceAll(head, ",", " "))
		n := numbers(words)[0]
		if words[0] != "?" {
			s.add(n, note, words[1:], successors)
			continue
		}
		for successors[n] != 0 {
			n = successors[n]
		}
		if err := s.ask("changed", note, []int{n}); err != nil {
			return err
		}
	}
	return nil
}

func (s *noteStream) add(n int, note string, labels []string, successors map[int]int) {
	if !slices.Contains(labels, "same") && !slices.Contains(labels, "vaguer") {
		s.live[n] = note
	}
	relation := ""
	for _, word := range labels {
		if old, err := strconv.Atoi(word); err != nil {
			relation = word
		} else if relation == "replaces" || relation == "fuller" {
			successors[old] = n
			delete(s.live, old)
		}
	}
}

// conversation gives the live notes in the form that importConversation takes.
func (s *noteStream) conversation() conversation {
	c := conversation{store: s.store}
	for _, n := range slices.Sorted(maps.Keys(s.live)) {
		c.turns = append(c.turns, turn{Content: s.live[n], CreatedAt: "2026-01-01T00:00:00Z", Metadata: map[string]any{}})
	}
	return c
}
