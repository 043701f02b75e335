// Package local judges a pair of facts by rule, with no key and no network.
//
// It aligns sentences, then words. "Replaces" needs one of the rules in replace.go or change.go, and
// none of the doubts in doubt.go. A word of the new claim that a rule cannot account for stops it,
// since it may name another subject or a narrower scope. The looser rules in flag.go only ever raise a conflict.
// All the English that it knows is in words.txt.
package local

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/judge"
)

// longestText is the most bytes that are read word by word. A longer text is a document, not a fact.
const longestText = 1200

// A comparison is two texts, and the sentences of each that the other does not repeat.
type comparison struct {
	old, new         phrase
	oldOnly, newOnly []phrase
	cosine           *float64
}

// Judge says how the new fact bears on the old. Its reasons are fixed phrases that quote neither.
func Judge(pair judge.Pair) judge.Answer {
	if pair.Old == pair.New {
		return duplicate("the same words")
	}
	if max(len(pair.Old), len(pair.New)) > longestText {
		return unrelated("too long to compare by rule")
	}
	c := compare(pair)
	if len(c.oldOnly) == 0 && len(c.newOnly) == 0 {
		return duplicate("the same words")
	}
	if why := c.leftAlone(); why != "" {
		return unrelated(why)
	}
	why := c.replacement()
	if why == "" {
		return c.weighDoubt()
	}
	if doubt := c.doubt(); doubt != "" {
		return conflicts(why + ", but " + doubt)
	}
	return judge.Answer{Verdict: judge.Replaces, Reason: why}
}

func compare(pair judge.Pair) comparison {
	old, new := read(pair.Old), read(pair.New)
	return comparison{slices.Concat(old...), slices.Concat(new...), unmatched(old, new), unmatched(new, old), pair.Cosine}
}

func unmatched(sentences, others []phrase) []phrase {
	return slices.DeleteFunc(slices.Clone(sentences), func(s phrase) bool {
		return slices.ContainsFunc(others, func(other phrase) bool {
			return slices.EqualFunc(s, other, func(a, b word) bool { return a.text == b.text })
		})
	})
}

// leftAlone says why the new text cannot bear on the old at all, if so.
func (c comparison) leftAlone() string {
	switch added := c.new.minus(c.old); {
	case len(c.oldOnly) == 0 || len(c.newOnly) == 0:
		return "one text contains the other"
	case spoken(c.old) || spoken(c.new):
		return "a turn of a conversation"
	case c.unasserted():
		return "a plan, question, report, memory or exception"
	case added.has(additive) && !added.has(change):
		return "an addition"
	}
	return ""
}

// unasserted reports whether the new text has a hedge of its own. One that is beside a stated change may only date or explain it.
func (c comparison) unasserted() bool {
	for _, claim := range clauses(c.newOnly) {
		if claim.has(announcing | turning) {
			return claim.minus(c.old).without(dating).has(hedge) || c.newOnly[0].minus(c.old).until(announcing|turning).without(dating).has(hedge)
		}
	}
	return c.new.minus(c.old).has(hedge)
}

// spoken reports whether a text is a speaker's name and what they said.
func spoken(p phrase) bool {
	return len(p) > 2 && p[0].is(proper) && !p[0].is(listed) && !strings.ContainsAny(p[0].text, "-_./") && p[1].text == ":" && p.has(personal|pronoun)
}

func duplicate(why string) judge.Answer { return judge.Answer{Verdict: judge.Duplicate, Reason: why} }
func conflicts(why string) judge.Answer { return judge.Answer{Verdict: judge.Conflicts, Reason: why} }
func unrelated(why string) judge.Answer { return judge.Answer{Verdict: judge.Unrelated, Reason: why} }
