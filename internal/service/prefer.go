package service

import (
	"context"
	"errors"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// prefer plans that one stored memory supersedes another, through the gates.
func prefer(snapshot *corpus.Snapshot, call absorb.Call, winner, loser *memory.Memory) (memory.Records, error) {
	records, decision := absorb.Prefer(snapshot, call, winner, loser)
	err := mustSupersede(decision)
	if err != nil && decision.Proposed == memory.OutcomeSuperseded {
		err = &moduleRefusalError{err, decision, snapshot.Head().Generation}
	}
	return records, err
}

// A moduleRefusalError is a module's veto or failure, which refused a write about two stored memories.
type moduleRefusalError struct {
	error
	decision   memory.Decision
	generation int64
}

func (e *moduleRefusalError) Unwrap() error { return e.error }

// recordRefusal stores the decision of a module that refused a write, for its log and the memories' history.
// That is a commit of its own, so that the write's key stays unused.
func recordRefusal(ctx context.Context, c host.Call, err error) {
	refusal, refused := errors.AsType[*moduleRefusalError](err)
	if !refused {
		return
	}
	_, err = commit.Internal(ctx, c.Queue, func(snapshot *corpus.Snapshot) (change store.Change, _ api.None, _ error) {
		purged := func(id int64) bool { return snapshot.Get(id).State() == memory.Purged } // its reasons may quote the text
		if snapshot.Head().Generation == refusal.generation && !slices.ContainsFunc([]int64{refusal.decision.New, refusal.decision.Old}, purged) {
			change.Decisions = []memory.Decision{refusal.decision}
		}
		return change, api.None{}, nil
	})
	if err != nil {
		c.Log.Warn("a module's refusal was not recorded", "store", c.Name, "error", err)
	}
}
