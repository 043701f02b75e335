package service

import (
	"context"
	"errors"

	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/store"
)

// judgingRounds is how often one write asks between plans.
const judgingRounds = 2

var errUnjudged = errors.New("there are new pairs to judge")

// A judging holds the batch judge's answers for one write. They are about texts, so every plan of it may reuse them.
type judging struct {
	host.Call
	profile *profiler
	answers map[question]judge.Answer
	wanted  []judge.Pair // by the last plan
	rounds  int
	// noDeadline lets the learned judge take as long as it needs.
	noDeadline bool
}

// A question is what a judge's answer depends on.
type question struct {
	old, new        string
	peers, fragment bool
}

func questionOf(pair judge.Pair) question {
	return question{pair.Old, pair.New, pair.Peers, pair.Fragment}
}

func newJudging(c host.Call, profile *profiler) *judging {
	return &judging{Call: c, profile: profile, answers: map[question]judge.Answer{}}
}

// judge returns the judge for one plan, or nil if there is none.
func (j *judging) judge() func(judge.Pair) judge.Answer {
	if j.Judges.Batch() == nil {
		return j.Judges.Local
	}
	j.wanted = nil
	asked := map[question]bool{}
	return func(pair judge.Pair) judge.Answer {
		texts := questionOf(pair)
		answer, known := j.answers[texts]
		switch {
		case known:
			return answer
		case j.rounds == judgingRounds:
			return j.tooLate()
		case !asked[texts]:
			asked[texts], j.wanted = true, append(j.wanted, pair)
		}
		return judge.Answer{Verdict: judge.Unrelated}
	}
}

// tooLate answers for a pair that turned up after the last round. Only the learned judge comes back to it.
func (j *judging) tooLate() judge.Answer {
	const reason = "it was stored while the judge was at work, and is not judged"
	if j.Judges.Remote != nil {
		return judge.Answer{Verdict: judge.Conflicts, Reason: reason}
	}
	return judge.Answer{Verdict: judge.Unrelated, Reason: reason + " yet", Provisional: true}
}

func (j *judging) askBatch(ctx context.Context) {
	ask := j.Judges.AskPromptly
	if j.noDeadline {
		ask = j.Judges.Batch().Judge
	}
	done := j.profile.phase("judge")
	answers, calls := ask(ctx, j.wanted)
	done(calls)
	for i, pair := range j.wanted {
		if answers[i].Verdict == judge.Failed {
			j.Events.JudgeFailed()
		}
		j.answers[questionOf(pair)] = j.withSecondOpinion(pair, answers[i])
	}
	j.rounds++
}

func (j *judging) withSecondOpinion(pair judge.Pair, answer judge.Answer) judge.Answer {
	if answer.Verdict != judge.Failed || j.Judges.Local == nil {
		return answer
	}
	if local := j.Judges.Local(pair); local.Verdict == judge.Replaces || local.Verdict == judge.Conflicts {
		return judge.Answer{Verdict: judge.Conflicts, Reason: "the judge failed: " + answer.Reason + "; the local one says: " + local.Reason}
	}
	return answer
}

// A judgedPlan is a plan that may consult a judge, which is nil if there is none.
type judgedPlan[T any] func(*corpus.Snapshot, func(judge.Pair) judge.Answer) (store.Change, T, error)

// planJudged plans on the snapshot until the judge has answered every pair, and commits nothing.
func planJudged[T any](ctx context.Context, j *judging, snapshot *corpus.Snapshot, plan judgedPlan[T]) (T, error) {
	for {
		done := j.profile.phase("plan")
		_, result, err := plan(snapshot, j.judge())
		if done(0); err != nil || len(j.wanted) == 0 {
			return result, err
		}
		j.askBatch(ctx)
	}
}

// commitJudged is commit.Do for a plan that consults the judge. A batch judge is
// asked outside the queue: first about the snapshot in RAM, which costs no request.
func commitJudged[T any](ctx context.Context, w *commit.Write, j *judging, plan judgedPlan[T]) (T, error) {
	if cached := j.Source.Cached(); cached != nil && j.Judges.Batch() != nil && ctx.Err() == nil {
		if _, _, err := plan(cached, j.judge()); err == nil && len(j.wanted) > 0 {
			j.askBatch(ctx)
		}
	}
	for {
		done := j.profile.phase("commit")
		result, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, T, error) {
			change, result, err := plan(snapshot, j.judge())
			if err == nil && len(j.wanted) > 0 {
				err = errUnjudged
			}
			return change, result, err
		})
		if done(0); !errors.Is(err, errUnjudged) {
			return result, err
		}
		j.askBatch(ctx)
	}
}
