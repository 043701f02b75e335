package local

import (
	"slices"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// longestValue is the most words that either of two facts of one frame has alone.
	longestValue = 3
	// leastOverlap is the share of words in common from which the rules cannot rule a pair out.
	leastOverlap = 0.3
)

// Rules judges a pair by its form alone, in any language. It flags, and never retires:
// no rule can tell another value of one thing from one more of many.
func Rules(pair judge.Pair) judge.Answer {
	pair = statements(pair)
	if answer, settled := byForm(pair); settled {
		return answer
	}
	return byRule(pair)
}

func byRule(pair judge.Pair) judge.Answer {
	if pair.Peers {
		return peerRules(pair)
	}
	older, newer := read(pair.Old), read(pair.New)
	if changesOneValue(older.folded(), newer.folded()) {
		return judge.Answer{Verdict: judge.Conflicts, Reason: "the same statement with another value"}
	}
	answer := judge.Answer{Verdict: judge.Unrelated, Reason: "no rule relates them"}
	if overlap := older.overlap(newer); overlap >= leastOverlap {
		answer.Doubt = overlap
	}
	return answer
}

// byForm answers for the pairs that need no model.
func byForm(pair judge.Pair) (_ judge.Answer, settled bool) {
	switch {
	case pair.Old == pair.New:
		return judge.Answer{Verdict: judge.Duplicate, Reason: "the same words"}, true
	case max(len(pair.Old), len(pair.New)) > longestText:
		return judge.Answer{Verdict: judge.Unrelated, Reason: "too long to compare"}, true
	case memory.Wording(pair.Old) == memory.Wording(pair.New):
		return judge.Answer{Verdict: judge.Duplicate, Reason: "the same words"}, true
	case pair.Peers && otherTopic(pair):
		return judge.Answer{Verdict: judge.Unrelated, Reason: "they are about different things"}, true
	}
	return judge.Answer{}, false
}

// changesOneValue reports whether a new fact drops a few words from the second half of the old one, and adds
// few; or only slips a few in. A word dropped from the first half is more often another subject.
func changesOneValue(older, newer []string) bool {
	dropped, added := absent(older, newer), absent(newer, older)
	switch {
	case max(len(dropped), len(added)) > longestValue || len(older) < 3 || len(newer) < 3:
		return false
	case len(dropped) == 0:
		return len(added) > 0 && added[0] > 0 && added[len(added)-1] < len(newer)-1
	}
	return dropped[0] >= max(2, len(older)/2) && (len(added) > 0 || dropped[len(dropped)-1] < len(older)-1)
}

// absent returns the places of the words that other lacks.
func absent(words, other []string) (places []int) {
	for i, word := range words {
		if !slices.Contains(other, word) {
			places = append(places, i)
		}
	}
	return places
}
