// Package judge says what a judge is asked and what it may answer. Its
// subpackages are the judges: local, a small model in this process, and llm, an endpoint.
package judge

import "context"

// A Pair is a fact and a later one of the same project and type.
type Pair struct {
	Old, New string
	// OldHeading and NewHeading are the headings that the texts start with, if any.
	OldHeading, NewHeading string
	// Peers says that neither is news about the other: one file has both, or they stand under different headings.
	Peers bool
	// Fragment says that one is part of a document, so that the pair is at most flagged.
	Fragment bool
	// Context is what the caller said was going on, if anything.
	Context string
	// Cosine is nil if either has no vector.
	Cosine *float64
	// Crowd is the mean cosine of the four other candidates, where one that is lacking counts as 0: how
	// near a memory comes by chance. It is nil unless both are on the scale of the default embedder.
	Crowd *float64
}

// A Verdict is how the new fact bears on the old.
type Verdict string

// The verdicts.
const (
	// Replaces needs three yeses: the same project, the same entity, and the whole old fact is obsolete.
	Replaces  Verdict = "replaces"
	Conflicts Verdict = "conflicts"
	// Duplicate says that the old fact implies the new one, numbers and names included.
	Duplicate Verdict = "duplicate"
	// Restates says that the new fact implies the old one likewise, and is the fuller.
	Restates  Verdict = "restates"
	Unrelated Verdict = "unrelated" // enough so to keep both
	// Failed is an error, a time-out or an unreadable answer. It is never a yes.
	Failed Verdict = "failed"
)

// An Answer is a verdict with its reason, which is one short line.
type Answer struct {
	Verdict Verdict
	Reason  string
	// Confidence is the probability that the verdict is right, or 0 from a judge that gives none.
	Confidence float64
	// Doubt is above 0 if the judge keeps both facts, but cannot rule out that the new one
	// replaces or repeats the old. The more, the likelier.
	Doubt float64
	// Provisional says that the pair is to be judged again, as the model has not read it.
	Provisional bool
}

// A Batch is a judge that takes time, and so is asked outside the commit loop, for many pairs at once.
type Batch interface {
	// Judge answers every pair, in order, and counts its calls of a model.
	Judge(ctx context.Context, pairs []Pair) (answers []Answer, calls int)
}

// A Learned judge runs a model in this process.
type Learned interface {
	Batch
	// Await returns nil once the model is loaded, and an error at once if it has not arrived.
	// Until then, and after ctx ends, Judge gives provisional answers.
	Await(ctx context.Context) error
}

// A Remote judge asks an LLM.
type Remote interface {
	Batch
	// Survey looks for contradictions and repeats among memories, however far apart
	// in meaning. Each finding names two different ones of them, and no pair twice.
	Survey(ctx context.Context, memories []Item) ([]Finding, error)
}

// An Item is a memory in a survey.
type Item struct {
	ID   int64
	Text string
}

// A Finding is two memories that conflict, or that are duplicates.
type Finding struct {
	A, B int64
	Answer
}
