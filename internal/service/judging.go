package service

import (
	"context"
	"errors"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/store"
)

// Judges are who decides whether a new fact replaces an old one. With none, only a caller can.
type Judges struct {
	// Local answers at once, so it runs inside each plan. Beside Remote it only flags what that one failed on.
	Local func(judge.Pair) judge.Answer
	// Learned or Remote, whichever is set, is asked between plans, in Local's place.
	Learned judge.Learned
	Remote  judge.Remote
}

func (j Judges) none() bool { return j.Local == nil && j.batch() == nil }

// batch returns the judge that is asked between plans, or nil.
func (j Judges) batch() judge.Batch {
	if j.Remote != nil {
		return j.Remote
	}
	if j.Learned != nil {
		return j.Learned
	}
	return nil
}

const (
	// judgingRounds is how often one write asks between plans.
	judgingRounds = 2
	// promptJudgingTime bounds the learned judge while a caller waits. An LLM has a time-out of its own.
	promptJudgingTime = 20 * time.Second
)

// askPromptly asks the batch judge. What the learned one has no time for is provisional.
func (j Judges) askPromptly(ctx context.Context, pairs []judge.Pair) ([]judge.Answer, int) {
	if j.Remote != nil {
		return j.Remote.Judge(ctx, pairs)
	}
	ctx, cancel := context.WithTimeout(ctx, promptJudgingTime)
	defer cancel()
	return j.Learned.Judge(ctx, pairs)
}

var errUnjudged = errors.New("there are new pairs to judge")

// A hearing holds the batch judge's answers for one write. They are about texts, so every plan of it may reuse them.
type hearing struct {
	judges   Judges
	profile  *profiler
	observer StoreObserver
	answers  map[[2]string]judge.Answer
	wanted   []judge.Pair // by the last plan
	rounds   int
	// unhurried lets the learned judge take as long as it needs.
	unhurried bool
}

func (s *Service) newHearing(st *openStore, profile *profiler) *hearing {
	return &hearing{judges: s.judges, profile: profile, observer: st.observer, answers: map[[2]string]judge.Answer{}}
}

// judge returns the judge for one plan, or nil if there is none.
func (h *hearing) judge() func(judge.Pair) judge.Answer {
	if h.judges.batch() == nil {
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
			return h.tooLate()
		case !asked[texts]:
			asked[texts], h.wanted = true, append(h.wanted, pair)
		}
		return judge.Answer{Verdict: judge.Unrelated}
	}
}

// tooLate answers for a pair that turned up after the last round. Only the learned judge comes back to it.
func (h *hearing) tooLate() judge.Answer {
	const reason = "it was stored while the judge was at work, and is not judged"
	if h.judges.Remote != nil {
		return judge.Answer{Verdict: judge.Conflicts, Reason: reason}
	}
	return judge.Answer{Verdict: judge.Unrelated, Reason: reason + " yet", Provisional: true}
}

func (h *hearing) hear(ctx context.Context) {
	ask := h.judges.askPromptly
	if h.unhurried {
		ask = h.judges.batch().Judge
	}
	done := h.profile.phase("judge")
	answers, calls := ask(ctx, h.wanted)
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

// commitJudged is commit for a plan that consults the judge. A batch judge is
// asked outside the queue: first about the snapshot in RAM, which costs no request.
func commitJudged[T any](ctx context.Context, w *write, h *hearing, plan judgedPlan[T]) (T, error) {
	if cached := w.store.source.Cached(); cached != nil && h.judges.batch() != nil && ctx.Err() == nil {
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
