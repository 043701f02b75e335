package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/extract"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// extractionTime is how long a request goes on starting pieces. It is within what memweir's own client waits.
	extractionTime = 45 * time.Second
	// mostFailedPieces lets the work go on past one piece that the model cannot read, but not against a model that is down.
	mostFailedPieces = 2
)

// An extraction turns stored turns into facts. Each piece is one commit, which holds its facts and marks its turns as
// extracted, so any repeat does only what is left. The commits' keys are the request's with a number.
type extraction struct {
	host.Call
	// write stored the turns, and is still admitted.
	write *commit.Write
	// base is how the facts are filed, but for what they take from their turns.
	base absorb.Call
	// thread is like the turns' own, and wanted says which of them the request sent.
	thread *memory.Memory
	wanted func(*memory.Memory) bool
	// alone leaves the thread's other turns out, even as context.
	alone bool
	// retry names the request that goes on after a failure.
	retry string

	commits  int
	result   api.Extracted
	warnings []string
}

// run never fails, since the turns are stored: its result and warnings say what went wrong.
func (x *extraction) run(ctx context.Context) (_ api.Extracted, warnings []string) {
	report := &api.Extraction{Status: api.ExtractionDone}
	x.result = api.Extracted{Decisions: []api.ExtractedFact{}, Extraction: report}
	err := x.replay(ctx)
	if err == nil {
		err = x.readPieces(ctx)
	}
	if snapshot, err := x.OwnSnapshot(ctx); err == nil {
		report.Pending = len(slices.DeleteFunc(x.turns(snapshot), func(m *memory.Memory) bool { return !x.owes(m) }))
	}
	advice := "; the text is stored, and " + x.retry + " extracts what is left"
	switch {
	case err != nil:
		x.Log.WarnContext(ctx, "extraction failed", "store", x.Name, "error", err)
		report.Status, report.Error = api.ExtractionFailed, api.ErrorOf(x.Explain(err)).Message
		x.warnings = append(x.warnings, "extraction failed: "+report.Error+advice)
	case report.Pending > 0:
		report.Status = api.ExtractionIncomplete
		x.warnings = append(x.warnings, "extraction is incomplete"+advice)
	}
	return x.result, x.warnings
}

func (x *extraction) turns(snapshot *corpus.Snapshot) []*memory.Memory {
	turns := api.Each(liveTurns(x.Call, snapshot, x.thread), func(t placedTurn) *memory.Memory { return t.live })
	return slices.DeleteFunc(turns, func(m *memory.Memory) bool { return x.alone && !x.wanted(m) })
}

func (x *extraction) owes(m *memory.Memory) bool {
	return x.wanted(m) && x.Caller.MayWrite(m) && extract.Pending(m)
}

func (x *extraction) nextKey() string { return fmt.Sprintf("%s~%d", x.write.Key(), x.commits+1) }

// replay reports the pieces that earlier requests with this key committed.
func (x *extraction) replay(ctx context.Context) error {
	for !x.write.Landed() {
		refreshed, err := x.Refresh(ctx, x.nextKey())
		if _, found := refreshed.Receipts[x.nextKey()]; err != nil || !found {
			return err
		}
		receipt, err := commit.ResultIn[pieceReceipt](refreshed.Receipts[x.nextKey()], x.write)
		if err != nil {
			return err
		}
		x.report(ctx, receipt)
	}
	return nil
}

// readPieces returns the first failure.
func (x *extraction) readPieces(ctx context.Context) (failure error) {
	snapshot, err := x.OwnSnapshot(ctx)
	if err != nil {
		return err
	}
	began, failed := time.Now(), 0
	for _, piece := range extract.Pieces(x.turns(snapshot), x.owes) {
		if failed == mostFailedPieces || time.Since(began) > extractionTime {
			break
		}
		if err := x.readPiece(ctx, piece); err != nil {
			if failed++; failed == 1 {
				failure = err
			}
		}
	}
	return failure
}

func (x *extraction) readPiece(ctx context.Context, piece extract.Piece) error {
	snapshot, err := x.OwnSnapshot(ctx)
	if err != nil || !slices.ContainsFunc(piece.Unread(), func(m *memory.Memory) bool { return stillPending(snapshot, m) }) {
		return err
	}
	found, err := piece.Read(ctx, x.LLM)
	if err != nil {
		return &api.Error{Code: api.StoreDegraded, Message: err.Error(), Cause: err} // A model's errors are for any caller.
	}
	w, err := x.Queue.Begin(x.write.Step(x.nextKey()))
	if err != nil {
		return err
	}
	defer w.End()
	p := piecePlan{Call: x.Call, base: x.base, unread: piece.Unread(), found: found}
	if len(found.Facts) > 0 {
		p.embeddings = x.Embeddings(ctx, api.Each(found.Facts, func(f extract.Fact) string { return x.base.Labels.Metadata.Passage(f.Text) }))
	}
	receipt, err := commitJudged(ctx, w, newJudging(x.Call, &profiler{store: x.DB}), p.plan)
	if err != nil {
		return err
	}
	if w.Landed() {
		x.Events.Absorbed(receipt.Outcomes)
	}
	enrichOutcomes(ctx, x.Call, w, receipt.Outcomes)
	x.report(ctx, receipt)
	return nil
}

// report adds a committed piece to the result. Its receipt has no fact's text, so that is read from the memory.
func (x *extraction) report(ctx context.Context, receipt pieceReceipt) {
	side := func(id int64) api.Side {
		m, _ := showWritten(ctx, x.Call, id) // its text is "" if it cannot be read any more
		return api.Side{ID: id, Content: m.Content}
	}
	for i, outcome := range receipt.Outcomes {
		if i < len(receipt.Prose.Reasons) {
			outcome.Reason = receipt.Prose.Reasons[i]
		}
		decision := showOutcome(side(cmp.Or(outcome.WordingID, outcome.MemoryID)).Content, outcome, side)
		x.result.Decisions = append(x.result.Decisions, api.ExtractedFact{FactDecision: decision, TurnIDs: receipt.Cited[i]})
	}
	x.result.Extraction.Turns += receipt.Turns
	x.result.Extraction.Dropped += receipt.Dropped
	x.commits, x.warnings = x.commits+1, append(x.warnings, receipt.Prose.Warnings...)
}
