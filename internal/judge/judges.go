package judge

import (
	"context"
	"time"
)

// Judges are who decides whether a new fact replaces an old one. With none, only a caller can.
type Judges struct {
	// Local answers at once, so it runs inside each plan. Beside Remote it only flags what that one failed on.
	Local func(Pair) Answer
	// Learned or Remote, whichever is set, is asked between plans, in Local's place.
	Learned Learned
	Remote  Remote
}

// None reports whether there is no judge at all.
func (j Judges) None() bool { return j.Local == nil && j.Batch() == nil }

// Batch returns the judge that is asked between plans, or nil.
func (j Judges) Batch() Batch {
	if j.Remote != nil {
		return j.Remote
	}
	if j.Learned != nil {
		return j.Learned
	}
	return nil
}

// promptJudgingTime bounds the learned judge while a caller waits. An LLM has a time-out of its own.
const promptJudgingTime = 20 * time.Second

// AskPromptly asks the batch  What the learned one has no time for is provisional.
func (j Judges) AskPromptly(ctx context.Context, pairs []Pair) ([]Answer, int) {
	if j.Remote != nil {
		return j.Remote.Judge(ctx, pairs)
	}
	ctx, cancel := context.WithTimeout(ctx, promptJudgingTime)
	defer cancel()
	return j.Learned.Judge(ctx, pairs)
}
