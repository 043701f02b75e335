package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// An inference is a create with infer. Its text is stored as a user's turn, which no fact is judged against, and is then extracted.
type inference struct{ *absorption }

func infer(ctx context.Context, c host.Call, r api.AbsorbRequest) (created api.Created, _ error) {
	if err := c.CheckLLM("infer"); err != nil {
		return created, err
	}
	a, err := newAbsorption(c, absorbRequest{AbsorbRequest: r})
	if err != nil {
		return created, err
	}
	w, end, err := c.BeginWrite(r.Key, "infer", api.Hashed(r))
	if err != nil {
		return created, err
	}
	defer end()
	if err := a.prepare(ctx); err != nil {
		return created, err
	}
	outcome, err := commit.Do(ctx, w, inference{a}.plan)
	if err != nil {
		return created, err
	}
	snapshot, err := c.OwnSnapshot(ctx)
	if err != nil {
		return created, err
	}
	turn, err := c.Find(snapshot, outcome.MemoryID)
	if err != nil {
		return created, err
	}
	// The turn is read without context: the rest of its thread is the same text, sent at other times.
	x := extraction{Call: c, write: w, base: a.base, alone: true, retry: "a repeat of the request", thread: turn, wanted: func(m *memory.Memory) bool { return m.ID == turn.ID }}
	created.Decision = showOutcome(a.facts[0], outcome, nil)
	created.Extracted, created.Warnings = x.run(ctx)
	return created, nil
}

// plan stores the turn, unless the same one still waits for its facts. The outcome quotes nothing.
func (in inference) plan(snapshot *corpus.Snapshot) (change store.Change, outcome absorb.Outcome, err error) {
	call := withFacts(in.Call, snapshot, in.base, in.facts, in.embeddings)
	if err := in.complete(snapshot, &call); err != nil {
		return change, outcome, err
	}
	warnings, err := holdToTypedTags(&call)
	if err != nil {
		return change, outcome, err
	}
	turn := memory.Turn{Thread: fmt.Sprintf("infer-%.8x", sha256.Sum256([]byte(in.facts[0]))), Role: "user", Position: 1}
	turn.At = cmp.Or(call.Labels.Metadata.OccurredAt(), memory.Timestamp(time.Now()))
	like := &memory.Memory{Project: cmp.Or(call.Project, call.Facts[0].Project), Access: call.Access, Labels: call.Labels}
	if like.Metadata, err = turn.MetadataOver(call.Labels.Metadata); err != nil {
		return change, outcome, err
	}
	for _, m := range snapshot.Thread(like) {
		if m.State() == memory.Active && !m.Extracted() && m.Content == in.facts[0] && m.SameAccess(like.Access) && memory.SameUser(m, like) && slices.Equal(m.Tags, like.Tags) {
			return change, absorb.Outcome{Action: api.ActionSkipped, MemoryID: m.ID, Project: m.Project, Redacted: in.redacted[0], Reason: "the text was stored before, and waited for its facts"}, nil
		}
		turn.Position = max(turn.Position, m.Position()+1)
	}
	if call.Labels.Metadata, err = turn.MetadataOver(call.Labels.Metadata); err != nil {
		return change, outcome, err
	}
	call.Explicit, call.Similarity, call.Context = true, api.Similarity{}, ""
	records, outcomes, err := absorb.Plan(snapshot, call)
	if err != nil {
		return change, outcome, err
	}
	outcome = outcomes[0]
	outcome.Reason, outcome.Redacted = "the text is stored as a turn, which its facts cite", in.redacted[0]
	outcome.Warnings = append(warnings, metadataWarnings(in.request.Metadata, in.request.Metadata)...)
	return store.Change{Records: records}, outcome, nil
}
