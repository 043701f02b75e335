// Package judge says what a judge is asked and what it may answer. Its
// subpackages are the judges: local, by rule, and llm, by an endpoint.
package judge

import "context"

// A Pair is a stored fact and a later one of the same project and type.
type Pair struct {
	Old, New string
	// Context is what the caller said was going on, if anything.
	Context string
	// Cosine is nil if either has no vector.
	Cosine *float64
}

// A Verdict is how the new fact bears on the old.
type Verdict string

// The verdicts.
const (
	// Replaces needs three yeses: the same project, the same entity, and the whole old fact is obsolete.
	Replaces  Verdict = "replaces"
	Conflicts Verdict = "conflicts"
	Duplicate Verdict = "duplicate"
	Unrelated Verdict = "unrelated" // enough so to keep both
	// Failed is an error, a time-out or an unreadable answer. It is never a yes.
	Failed Verdict = "failed"
)

// An Answer is a verdict with its reason, which is one short line.
type Answer struct {
	Verdict Verdict
	Reason  string
}

// A Remote is a judge that takes time, and so is asked outside the commit loop, for many pairs at once.
type Remote interface {
	// Judge answers every pair, in order, and counts the requests that it made.
	Judge(ctx context.Context, pairs []Pair) (answers []Answer, calls int)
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
