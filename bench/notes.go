package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/smoke/rig"
)

// The targets hold on the held-out streams, with the default model.
const (
	heldOut        = "held-out"
	packHoldsShare = 35.0 / 40
	packHitsTarget = 7
	toldShare      = 15.0 / 25
)

var (
	answerableKinds   = []string{"reworded", "changed", "exact", "short", "prompt"}
	unanswerableKinds = []string{"near", "off"}
)

// A notesScore counts the questions of one kind, and how they fared.
type notesScore struct {
	questions                  int
	first, byVector, byKeyword int // the answer is the first hit: by default, and by each leg alone
	packHolds, packHits        int
	noneRelevant               int
}

type noteHit struct {
	ID       int64
	Content  string
	Relevant bool
}

// askTheNotes stores each stream's live notes, and asks their questions. With "-model none" it goes by keyword alone.
func askTheNotes(l *lab) error {
	streams, err := readNoteStreams()
	if err != nil {
		return err
	}
	server, err := serveNotes(l, streams)
	if err != nil {
		return err
	}
	defer server.Kill()
	for _, split := range []string{"tuning", heldOut} {
		scores, err := scoreNotes(server, streams, split)
		if err != nil {
			return err
		}
		printNotes(split, scores)
		if split == heldOut && l.model == "" {
			return errors.Join(checkNotes(scores["answerable"], scores["unanswerable"]), server.Stop())
		}
	}
	return server.Stop()
}

func serveNotes(l *lab, streams []*noteStream) (*rig.Server, error) {
	var stores []string
	for _, s := range streams {
		stores = append(stores, s.store)
	}
	machine, err := l.newMachine(stores)
	if err != nil {
		return nil, err
	}
	if l.model == "none" {
		machine.Setenv("MEMWEIR_EMBEDDER", "none")
	} else {
		machine.Setenv("MEMWEIR_EMBEDDING_MODEL", l.model)
	}
	for _, s := range streams {
		if err := importConversation(l, machine, s.conversation(), false); err != nil {
			return nil, err
		}
	}
	server, err := machine.Serve()
	if err == nil && l.model != "none" && server.Model == "" {
		server.Kill()
		return nil, fmt.Errorf("the server has no embedding model:\n%s", server.Log())
	}
	return server, err
}

// scoreNotes returns the scores by kind, and their sums as "answerable" and "unanswerable".
func scoreNotes(server *rig.Server, streams []*noteStream, split string) (map[string]notesScore, error) {
	scores := map[string]notesScore{}
	for _, s := range streams {
		if s.split != split {
			continue
		}
		for _, q := range s.questions {
			score, err := s.score(server, q)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", q.query, err)
			}
			group := "answerable"
			if q.answers == nil {
				group = "unanswerable"
			}
			scores[q.kind], scores[group] = scores[q.kind].plus(score), scores[group].plus(score)
		}
	}
	return scores, nil
}

func (a notesScore) plus(b notesScore) notesScore {
	return notesScore{a.questions + b.questions, a.first + b.first, a.byVector + b.byVector, a.byKeyword + b.byKeyword,
		a.packHolds + b.packHolds, a.packHits + b.packHits, a.noneRelevant + b.noneRelevant}
}

func (s *noteStream) score(server *rig.Server, q noteQuestion) (notesScore, error) {
	var usual, byVector, byKeyword struct{ Results []noteHit }
	var pack struct{ Hits []noteHit }
	path := "/api/v2/" + s.store
	err := errors.Join(
		server.Post(path+"/search", map[string]any{"query": q.query, "limit": len(s.live)}, &usual),
		server.Post(path+"/search", map[string]any{"query": q.query, "limit": 1, "semantic_weight": 1}, &byVector),
		server.Post(path+"/search", map[string]any{"query": q.query, "limit": 1, "semantic_weight": 0}, &byKeyword),
		server.Post(path+"/context", map[string]any{"query": q.query}, &pack))
	answers := map[int64]bool{}
	for _, hit := range usual.Results {
		answers[hit.ID] = slices.ContainsFunc(q.answers, func(n int) bool { return s.live[n] == hit.Content })
	}
	within := func(hits []noteHit, n int) int {
		return count(slices.ContainsFunc(hits[:min(len(hits), n)], func(hit noteHit) bool { return answers[hit.ID] }))
	}
	return notesScore{
		questions: 1, first: within(usual.Results, 1), byVector: within(byVector.Results, 1), byKeyword: within(byKeyword.Results, 1),
		packHolds: within(pack.Hits, len(pack.Hits)), packHits: len(pack.Hits),
		noneRelevant: count(!slices.ContainsFunc(usual.Results, func(hit noteHit) bool { return hit.Relevant })),
	}, err
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

func printNotes(split string, scores map[string]notesScore) {
	fmt.Printf("%-14s questions  first hit  by vector  by keyword  pack holds it  hits in a pack  none relevant\n", split)
	for _, kind := range slices.Concat(answerableKinds, []string{"answerable"}) {
		s := scores[kind]
		fmt.Printf("  %-12s %9d  %9d  %9d  %10d  %13d  %14.1f  %13d\n", kind, s.questions, s.first, s.byVector, s.byKeyword,
			s.packHolds, float64(s.packHits)/float64(s.questions), s.noneRelevant)
	}
	for _, kind := range slices.Concat(unanswerableKinds, []string{"unanswerable"}) {
		fmt.Printf("  %-12s %9d%s%13d\n", kind, scores[kind].questions, strings.Repeat(" ", 67), scores[kind].noneRelevant)
	}
}

func checkNotes(answerable, unanswerable notesScore) (missed error) {
	if answerable.first < max(answerable.byVector, answerable.byKeyword) {
		missed = errors.New("one leg alone has more first hits right")
	}
	if float64(answerable.packHolds) < packHoldsShare*float64(answerable.questions) || answerable.packHits > packHitsTarget*answerable.questions {
		missed = errors.Join(missed, fmt.Errorf("%.1f%% of the packs must hold the answer, among %d hits at most", 100*packHoldsShare, packHitsTarget))
	}
	if float64(unanswerable.noneRelevant) < toldShare*float64(unanswerable.questions) {
		missed = errors.Join(missed, fmt.Errorf("%.0f%% of the unanswerable questions must have no relevant hit", 100*toldShare))
	}
	return missed
}
