package local

import (
	"slices"

	"github.com/memweir/memweir/internal/judge"
)

// Cosines of the default model, over which two texts are taken to be on one topic, and to say one thing.
const (
	sameTopic   = 0.45
	sameMeaning = 0.75
)

// weighDoubt answers for a pair that shows no clear replacement.
func (c comparison) weighDoubt() judge.Answer {
	old, new := slices.Concat(c.oldOnly...), slices.Concat(c.newOnly...)
	s := align(old.bare(), new.bare())
	announced := new.minus(old).has(announcing)
	changed := announced || endsState(old, new)
	contrary := old.has(negation) != new.has(negation) || hasOpposites(old, new)
	switch {
	case !changed && !contrary && c.restates(old, new):
		return duplicate("the same claim in other words")
	case !announced && siblings(old, new), s.inPredicate() && !announced && inEnglish(old) && s.otherScope():
		return unrelated("another subject or occasion")
	case s.inPredicate() && (s.before.has(many) || !changed && hasOne(old) && hasOne(new)) && !s.old.all(quantity) && old.has(negation) == new.has(negation) && !new.has(change|namesOld):
		return unrelated("the relation can have many values")
	case s.inPredicate() && !changed && !contrary && s.otherKind():
		return unrelated("values of different kinds")
	case s.inPredicate() && !changed && len(s.old.content().shared(s.new).without(proper|quantity)) == 0 && sameRelation(s):
		return conflicts("the same subject and relation with another value")
	case !c.oneTopic(hasOpposites(old, new)):
		return unrelated("no sign of the same subject")
	case c.partial():
		return unrelated("it bears on only a part of the old fact")
	case changed:
		return conflicts("a change on the same topic")
	case contrary:
		return conflicts("contrary claims on the same topic")
	case old.has(transient), subjectFirst(old).subject().equal(subjectFirst(new).subject()) && hasAttribute(subjectFirst(old).subject()) && !old.historic():
		return conflicts("news of a passing state or of the same attribute")
	case rivalQuantities(old, new):
		return conflicts("another quantity on the same topic")
	}
	return unrelated("nothing shows a contradiction")
}

// endsState reports whether the new text tells of an event that may end the state of the old one's subject.
func endsState(old, new phrase) bool {
	touched := len(old.subject().content().shared(new)) > 0 || old.has(transient) || len(old.content().shared(new).without(proper)) > 0 || new[0].is(turning)
	return new.minus(old).has(turning) && !old.historic() && touched
}

// sameRelation is false where the sentences share no more than "X is", unless X is an attribute or both go on with a name.
func sameRelation(s swap) bool {
	relation := s.before[s.verb:]
	if len(relation.content()) > 0 || hasAttribute(s.before[:s.verb]) {
		return true
	}
	last := func(p phrase) bool { return !p.has(preposition) || p.content().all(proper|quantity) }
	return last(s.old) && last(s.new) || s.old[0].is(proper) && s.new[0].is(proper)
}

// hasOne reports whether the sentence says "has a ...", which does not rule out another.
func hasOne(p phrase) bool {
	i := p.mainVerb()
	return i+1 < len(p) && (p[i].text == "has" || p[i].text == "have") && p[i+1].is(indefinite) && !p.has(quantity|attribute)
}

// otherKind reports whether the swap is of a date for a place, or of one ordinary thing for another ("dark mode", "short answers").
func (s swap) otherKind() bool {
	was, is := s.old.content(), s.new.content()
	if was.all(quantity) && !is.has(quantity) || is.all(quantity) && !was.has(quantity) {
		return slices.Concat(was, is).has(month | weekday | clock)
	}
	direct := s.verb == len(s.before)-1 && !s.before[s.verb].is(copula) && len(s.after) == 0
	return direct && len(was) > 1 && len(is) > 1 && len(was.shared(is)) == 0 && !slices.Concat(s.old, s.new).has(proper|quantity|preposition)
}

// otherScope reports whether the swap is of a label ("issue 12"), or of a value together with where it holds.
func (s swap) otherScope() bool {
	last := s.before[len(s.before)-1]
	if s.old.all(numeral) && s.new.all(numeral) && !last.is(listed|proper) && !last.participle() && len(s.after.while(quantity)) == 0 {
		return len(s.after) == 0 || s.after[0].is(filler)
	}
	i, j := s.old.index(preposition), s.new.index(preposition)
	return i > 0 && j > 0 && s.old[i].stem == s.new[j].stem && (s.old[:i].all(quantity) && s.new[:j].all(quantity) || opposite(s.old[0], s.new[0]))
}

// restates reports whether the two have the same names and quantities, and nearly the same meaning.
func (c comparison) restates(old, new phrase) bool {
	was, is := old.content(), new.content()
	if was.equal(is) {
		return old.only(direction).equal(new.only(direction)) && old.historic() == new.historic()
	}
	gone, added := was.minus(is), is.minus(was)
	s := align(old.bare(), new.bare())
	oneSwap := len(s.old.content().shared(s.new)) == 0
	return c.cosine != nil && *c.cosine >= sameMeaning && !oneSwap && !siblings(old, new) &&
		!slices.Concat(gone, added).has(numeral|month|weekday) && (!gone.has(proper) || !added.has(proper))
}

// siblings reports whether the sentences are built alike, and each subject has a word that the other text lacks.
func siblings(old, new phrase) bool {
	a, b := old.subject(), new.subject()
	gone, added := a.content().minus(new), b.content().minus(old)
	sameVerb := len(a) < len(old) && len(b) < len(new) && old[len(a)].stem == new[len(b)].stem
	alike := (sameVerb || len(a) == len(old) && len(b) == len(new)) && 4*len(old.content().shared(new)) >= len(new.content())
	if len(gone) > 0 && len(added) > 0 && (alike || gone.has(quantity) && added.has(quantity)) {
		return true
	}
	dated := func(p, other phrase) bool { return p.historic() && p.minus(other).has(quantity) }
	return dated(old, new) && dated(new, old)
}

// oneTopic asks for words in common, the more the less the vectors agree.
func (c comparison) oneTopic(opposed bool) bool {
	was := c.old.content()
	common := was.shared(c.new.content())
	if opposed || c.cosine != nil && *c.cosine >= sameTopic {
		return len(common) > 0
	}
	return len(common) >= 2 && 3*len(common) >= len(was) || common.has(proper) && c.new.has(change|turning|cue)
}

// partial reports whether the old fact is a list of claims, most of which the new one does not touch.
func (c comparison) partial() bool {
	was := c.old.content()
	return len(c.old.only(joiner)) >= 2 && 2*len(was.shared(c.new)) < len(was)
}

func hasOpposites(old, new phrase) bool {
	return slices.ContainsFunc(old.minus(new).without(filler), func(a word) bool {
		return slices.ContainsFunc(new.minus(old).without(filler), func(b word) bool { return opposite(a, b) })
	})
}

func rivalQuantities(old, new phrase) bool {
	was, is := old.minus(new).only(quantity), new.minus(old).only(quantity)
	words := old.content().without(quantity)
	return len(was) > 0 && len(is) > 0 && dimension(was) == dimension(is) && !sameAmount(was, is) && !old.has(many) && 2*len(words.shared(new)) >= len(words)
}
