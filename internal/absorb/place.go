package absorb

import (
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// peers reports whether neither memory is news about the other: one file has both, or they stand under different headings.
func peers(a, b *memory.Memory) bool { return memory.SameFile(a, b) || memory.HeadingsDiffer(a, b) }

// dated reports whether each has a time of its own, and not the same.
func dated(a, b *memory.Memory) bool {
	x, y := a.OccurredAt(), b.OccurredAt()
	return !x.Equal(a.CreatedAt) && !y.Equal(b.CreatedAt) && !x.Equal(y)
}

// byPlace answers for the pairs that need no judge, given where they stood.
func byPlace(a, b *memory.Memory) (_ judge.Answer, settled bool) {
	switch {
	case memory.SameFile(a, b) && dated(a, b):
		return judge.Answer{Verdict: judge.Unrelated, Reason: "they are entries of different days in one file"}, true
	case memory.HeadingsDiffer(a, b) && memory.Wording(a.Content) == memory.Wording(b.Content):
		return judge.Answer{Verdict: judge.Unrelated, Reason: "the same words under another heading are another fact"}, true
	}
	return judge.Answer{}, false
}

// amongPeers holds any judge's answer to what can be known of peers: one replaces the other only by its date, and repeats it only word for word.
func amongPeers(answer judge.Answer, a, b *memory.Memory) judge.Answer {
	switch verdict := answer.Verdict; {
	case !peers(a, b):
	case verdict == judge.Replaces && !dated(a, b):
		answer.Verdict, answer.Reason = judge.Conflicts, answer.Reason+", but nothing says which is the later"
	case (verdict == judge.Duplicate || verdict == judge.Restates) && memory.Wording(a.Passage()) != memory.Wording(b.Passage()):
		answer.Verdict, answer.Reason = judge.Unrelated, "they say much the same, each in its own place"
	}
	return answer
}
