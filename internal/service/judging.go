package service

import (
	"context"
	"errors"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/store"
)

// Judges are who decides whether a new fact replaces an old one. With neither, only a caller can.
type Judges struct {
	// Local answers at once, so it runs inside each plan. Beside Remote it only flags what that one failed on.
	Local func(judge.Pair) judge.Answer
	// Remote is asked between plans. Only its word skips a paraphrase.
	Remote judge.Remote
}

// judgingRounds is how often one write asks the remote judge. Pairs that turn up later are flagged.
const judgingRounds = 2

var errUnjudged = errors.New("there are new pairs to judge")

// A hearing holds the remote judge's answers for one write. They are about texts, so every plan of it may reuse them.
type hearing struct {
	judges   Judges
	profile  *profiler
	observer StoreObserver
	answers  map[[2]string]judge.Answer
	wanted   []judge.Pair // by the last plan
	rounds   int
}

func (s *Service) newHearing(st *openStore, profile *profiler) *hearing {
	return &hearing{judges: s.judges, profile: profile, observer: st.observer, answers: map[[2]string]judge.Answer{}}
}

// judge returns the judge for one plan, or nil if there is none.
func (h *hearing) judge() func(judge.Pair) judge.Answer {
	if h.judges.Remote == nil {
		return h.judges.Local
	}
	h.wanted = nil
	asked := map[[2]string]bool{}
	return func(pair judge.Pair) judge.Answer {
		texts := [2]string{pair.Old, pair.New}
		answer, known := h.answers[texts]
		switch {
		case known:
			return answer
		case h.rounds == judgingRounds:
			return judge.Answer{Verdict: judge.Conflicts, Reason: "it was stored while the judge was at work, and is not judged"}
		case !asked[texts]:
			asked[texts], h.wanted = true, append(h.wanted, pair)
		}
		return judge.Answer{Verdict: judge.Unrelated}
	}
}

func (h *hearing) hear(ctx context.Context) {
	done := h.profile.phase("judge")
	answers, calls := h.judges.Remote.Judge(ctx, h.wanted)
	done(calls)
	for i, pair := range h.wanted {
		if answers[i].Verdict == judge.Failed {
			h.observer.JudgeFailed()
		}
		h.answers[[2]string{pair.Old, pair.New}] = h.withSecondOpinion(pair, answers[i])
	}
	h.rounds++
}

func (h *hearing) withSecondOpinion(pair judge.Pair, answer judge.Answer) judge.Answer {
	if answer.Verdict != judge.Failed || h.judges.Local == nil {
		return answer
	}
	if local := h.judges.Local(pair); local.Verdict == judge.Replaces || local.Verdict == judge.Conflicts {
		return judge.Answer{Verdict: judge.Conflicts, Reason: "the judge failed: " + answer.Reason + "; the local one says: " + local.Reason}
	}
	return answer
}

// A judgedPlan is a plan that may consult a judge, which is nil if there is none.
type judgedPlan[T any] func(*corpus.Snapshot, func(judge.Pair) judge.Answer) (store.Change, T, error)

// rehearse plans on the snapshot until the judge has answered every pair, and commits nothing.
func rehearse[T any](ctx context.Context, h *hearing, snapshot *corpus.Snapshot, plan judgedPlan[T]) (T, error) {
	for {
		done := h.profile.phase("plan")
		_, result, err := plan(snapshot, h.judge())
		if done(0); err != nil || len(h.wanted) == 0 {
			return result, err
		}
		h.hear(ctx)
	}
}

// commitJudged is commit for a plan that consults the judge. The remote one is
// asked outside the queue: first about the snapshot in RAM, which costs no request.
func commitJudged[T any](ctx context.Context, w *write, h *hearing, plan judgedPlan[T]) (T, error) {
	if cached := w.store.source.Cached(); cached != nil && h.judges.Remote != nil && ctx.Err() == nil {
		if _, _, err := plan(cached, h.judge()); err == nil && len(h.wanted) > 0 {
			h.hear(ctx)
		}
	}
	for {
		done := h.profile.phase("commit")
		result, err := commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, T, error) {
			change, result, err := plan(snapshot, h.judge())
			if err == nil && len(h.wanted) > 0 {
				err = errUnjudged
			}
			return change, result, err
		})
		if done(0); !errors.Is(err, errUnjudged) {
			return result, err
		}
		h.hear(ctx)
	}
}
