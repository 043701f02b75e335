package local

import (
	"slices"
	"strings"
)

type word struct {
	text  string // in lower case
	stem  string
	class class
}

// is reports whether the word has any of the classes.
func (w word) is(c class) bool { return w.class&c != 0 }

func (w word) endsInS() bool { return strings.HasSuffix(w.text, "s") }

func (w word) participle() bool {
	return !w.is(proper|attribute|negation|verb) && len(w.text) > 4 && strings.HasSuffix(w.text, "ed")
}

// identifier reports whether the word is spelled like the name of one thing in a system.
func (w word) identifier() bool { return w.is(proper) && strings.ContainsAny(w.text, "-_./@") }

// A phrase is words in their order: a text, a sentence or a part of one.
type phrase []word

func (p phrase) index(c class) int { return slices.IndexFunc(p, func(w word) bool { return w.is(c) }) }
func (p phrase) has(c class) bool  { return p.index(c) >= 0 }
func (p phrase) all(c class) bool  { return len(p) > 0 && len(p.without(c)) == 0 }

func (p phrase) where(keep func(word) bool) (kept phrase) {
	for _, w := range p {
		if keep(w) {
			kept = append(kept, w)
		}
	}
	return kept
}

func (p phrase) only(c class) phrase    { return p.where(func(w word) bool { return w.is(c) }) }
func (p phrase) without(c class) phrase { return p.where(func(w word) bool { return !w.is(c) }) }

// content is the words that say what the phrase is about.
func (p phrase) content() phrase { return p.without(filler | negation | change) }

// until returns the words before the first of a class, or all of them.
func (p phrase) until(c class) phrase {
	if i := p.index(c); i >= 0 {
		return p[:i]
	}
	return p
}

// runs returns each unbroken stretch of words of a class.
func (p phrase) runs(c class) (runs []phrase) {
	for i, w := range p {
		if w.is(c) && (i == 0 || !p[i-1].is(c)) {
			runs = append(runs, p[i:].while(c))
		}
	}
	return runs
}

// while returns the words before the first that is not of a class.
func (p phrase) while(c class) phrase {
	n := 0
	for n < len(p) && p[n].is(c) {
		n++
	}
	return p[:n]
}

func (p phrase) find(w word) int {
	return slices.IndexFunc(p, func(x word) bool { return x.stem == w.stem })
}

func (p phrase) minus(q phrase) phrase  { return p.where(func(w word) bool { return q.find(w) < 0 }) }
func (p phrase) shared(q phrase) phrase { return p.where(func(w word) bool { return q.find(w) >= 0 }) }

func (p phrase) equal(q phrase) bool {
	return slices.EqualFunc(p, q, func(a, b word) bool { return a.stem == b.stem })
}

// mainVerb returns the place of the word that ends the subject, or len(p) if none is found.
// Many verbs are nouns too, so the surer signs are tried first.
func (p phrase) mainVerb() int {
	labelled := p[min(p.index(copula)+1, len(p)):].all(quantity) // "max retries: 3"
	for _, sign := range []func(before, w word) bool{
		func(_, w word) bool { return w.is(verb) && w.is(filler) && (w.text != ":" || labelled) },
		func(before, w word) bool {
			finite := w.endsInS() || w.is(past|exclusive) || w.text == "can" || w.text == "must"
			return mayBeVerb(before, w) && w.is(verb) && (finite || before.is(personal|negation|cue))
		},
		func(before, w word) bool { return mayBeVerb(before, w) && w.is(verb) && before.endsInS() },
		func(_, w word) bool { return w.is(copula) },
		func(before, w word) bool { return w.participle() && !before.is(article) },
		func(before, w word) bool { return mayBeVerb(before, w) && !w.is(listed) && w.endsInS() },
	} {
		for i := 1; i < len(p); i++ {
			if sign(p[i-1], p[i]) {
				return i
			}
		}
	}
	return len(p)
}

func mayBeVerb(before, w word) bool {
	return !w.is(copula|proper) && !before.is(article|preposition|possessive)
}

func (p phrase) subject() phrase { return p[:p.mainVerb()] }

// historic reports whether the sentence tells what happened, rather than what is.
func (p phrase) historic() bool {
	i := p.mainVerb()
	if p.has(past) || i == len(p) {
		return p.has(past)
	}
	perfect := p[i].is(filler) && !p[i].is(copula) && i+1 < len(p) && p[i+1].participle()
	return perfect || p[i].participle()
}

// A swap is two sentences that are the same but for one stretch of words.
type swap struct {
	before, old, new, after phrase
	verb                    int // of the old sentence, so it is in before if the subjects are the same
}

func align(old, new phrase) swap {
	start, end := 0, 0
	for start < min(len(old), len(new)) && old[start].stem == new[start].stem {
		start++
	}
	for start+end < min(len(old), len(new)) && old[len(old)-1-end].stem == new[len(new)-1-end].stem {
		end++
	}
	return swap{old[:start], old[start : len(old)-end], new[start : len(new)-end], old[len(old)-end:], old.mainVerb()}
}

// inPredicate reports whether subject and verb are the same, and each sentence has words of its own after them.
func (s swap) inPredicate() bool {
	return s.verb < len(s.before) && len(s.old.content()) > 0 && len(s.new.content()) > 0
}

// bare drops the words that two wordings of one claim are free to differ in.
func (p phrase) bare() phrase { return p.bareWith(0) }

func (p phrase) bareWith(kept class) phrase {
	return p.where(func(w word) bool {
		return w.is(negation|kept) || !w.is(article|cue|recent) && (!w.is(filler) || w.is(verb|preposition|joiner|reason))
	}).trimSigns()
}

func (p phrase) trimSigns() phrase {
	for len(p) > 0 && (p[0].text == ":" || p[0].text == ",") {
		p = p[1:]
	}
	return p
}
