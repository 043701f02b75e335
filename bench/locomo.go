package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	locomoTopK   = 10
	locomoTarget = 0.63
)

type conversation struct {
	store     string
	turns     []turn
	questions []question
}

type turn struct {
	Content   string         `json:"content"`
	CreatedAt string         `json:"created_at"`
	Metadata  map[string]any `json:"metadata"` // "ref" is the name that evidence uses
}

type question struct {
	Query    string
	Evidence []string
}

// locomo absorbs long conversations over the v1 API and asks their questions, with the model and without.
func locomo(l *lab) error {
	conversations, err := readConversations(l)
	if err != nil {
		return err
	}
	hybrid, err := runLocomo(l, "local", conversations)
	if err != nil {
		return err
	}
	fmt.Printf("%d conversations, %d turns (%d skipped as duplicates), %d questions\n",
		len(conversations), len(hybrid.absorbs), hybrid.skipped, len(hybrid.searches))
	hybrid.print("hybrid, with " + hybrid.server.Model)
	keyword, err := runLocomo(l, "none", conversations)
	if err != nil {
		return err
	}
	keyword.print("keyword only")
	if hybrid.recall() < locomoTarget {
		return fmt.Errorf("hybrid recall@%d is %.4f, under the target of %v", locomoTopK, hybrid.recall(), locomoTarget)
	}
	return nil
}

func readConversations(l *lab) (conversations []conversation, err error) {
	const suffix = ".memories.jsonl"
	paths, err := l.files("locomo/*" + suffix)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, suffix)
		c := conversation{store: filepath.Base(stem)}
		if c.turns, err = readLines[turn](path); err != nil {
			return nil, err
		}
		if c.questions, err = readLines[question](stem + ".questions.jsonl"); err != nil {
			return nil, err
		}
		conversations = append(conversations, c)
	}
	return conversations, nil
}

type searcher func(store, query string, limit int) (rig.Found, error)

type locomoRun struct {
	server            *rig.Server
	search            searcher
	absorbs, searches timings
	skipped           int
	recallSum         float64
}

func runLocomo(l *lab, embedder string, conversations []conversation) (*locomoRun, error) {
	var stores []string
	for _, c := range conversations {
		stores = append(stores, c.store)
	}
	server, err := l.serve(embedder, stores)
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	run := &locomoRun{server: server, search: server.Search}
	for _, c := range conversations {
		refs, err := run.absorb(c)
		if err == nil {
			err = run.ask(c, refs)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.store, err)
		}
	}
	return run, server.Stop()
}

// absorb sends one turn a request, and returns each memory's ref.
// A turn that is skipped has no memory, so as evidence it is never found.
func (r *locomoRun) absorb(c conversation) (map[int64]string, error) {
	refs := map[int64]string{}
	for i, turn := range c.turns {
		start := time.Now()
		answer, err := r.server.Absorb(c.store, rig.Absorb{
			Key: fmt.Sprint("turn-", i), Project: "locomo", Source: "bench", Facts: []string{turn.Content}, Metadata: turn.Metadata,
		})
		r.absorbs.since(start)
		if err != nil {
			return nil, fmt.Errorf("turn %d: %w", i+1, err)
		}
		r.skipped += answer.Skipped
		for _, id := range answer.IDs {
			refs[id] = fmt.Sprint(turn.Metadata["ref"])
		}
	}
	return refs, nil
}

func (r *locomoRun) ask(c conversation, refs map[int64]string) error {
	for i, q := range c.questions {
		if len(q.Evidence) == 0 {
			return fmt.Errorf("question %d has no evidence", i+1)
		}
		start := time.Now()
		answer, err := r.search(c.store, q.Query, locomoTopK)
		r.searches.since(start)
		if err != nil {
			return fmt.Errorf("question %d: %w", i+1, err)
		}
		found := map[string]bool{}
		for _, result := range answer.Results {
			found[refs[result.ID]] = true
		}
		r.recallSum += shareFound(q.Evidence, found)
	}
	return nil
}

func shareFound(evidence []string, found map[string]bool) float64 {
	hits := 0
	for _, ref := range evidence {
		if found[ref] {
			hits++
		}
	}
	return float64(hits) / float64(len(evidence))
}

func (r *locomoRun) recall() float64 { return r.recallSum / float64(len(r.searches)) }

func (r *locomoRun) print(title string) {
	fmt.Printf("%s\n  recall@%d  %.3f\n  search     %s\n  absorb     %s\n", title, locomoTopK, r.recall(), r.searches, r.absorbs)
}
