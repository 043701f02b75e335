package local

import (
	"slices"
)

// replacement names the evidence that the whole old fact is obsolete, if there is any.
func (c comparison) replacement() string {
	if len(c.oldOnly) != 1 {
		return ""
	}
	old, new := c.oldOnly[0], c.newOnly[0]
	if statedChange(old, c.newOnly) {
		return "a stated change"
	}
	if all := clauses(c.newOnly); !all[0].historic() && negated(old, all[0]) && !slices.Concat(all[1:]...).has(caveat) {
		return "a negation"
	}
	if len(c.newOnly) != 1 || new.historic() {
		return ""
	}
	switch alone := len(old) == len(c.old); {
	case negated(old, new):
		return "a negation"
	case reversed(old, new):
		return "the opposite"
	case len(old.only(negation))+len(new.only(negation)) > 0: // "not 80" and "not 90" agree
		return ""
	case otherQuantity(old, new), rewordedQuantity(old, new), alone && otherAddress(old, new), alone && (otherName(old, new) || otherName(subjectFirst(old), subjectFirst(new))):
		return "another value of a single-valued attribute"
	}
	return ""
}

// subjectFirst turns "Ann is the owner" into "the owner is Ann".
func subjectFirst(p phrase) phrase {
	at := p.mainVerb()
	if at+2 < len(p) && p[:at].all(proper) && p[at].is(copula) && p[at+1].text == "the" && hasAttribute(p[at+1:]) {
		return slices.Concat(p[at+1:], p[at:at+1], p[:at])
	}
	return p
}

// negated: the same claim, once with a negation and once without.
func negated(old, new phrase) bool {
	if len(old.only(negation))+len(new.only(negation)) != 1 {
		return false
	}
	plain := func(p phrase) phrase {
		return p.bare().where(func(w word) bool {
			return !w.is(negation) && (!w.is(filler) || w.is(preposition|joiner)) && w.text != "any" && w.text != "always"
		})
	}
	was, is := plain(old), plain(new)
	if len(is) >= 2 && was.equal(is) {
		return true
	}
	// A date may move: "the reunion in August", "the August reunion".
	dates := was.only(month | weekday)
	return len(dates) > 0 && dates.equal(is.only(month|weekday)) && was.without(month|weekday|preposition).equal(is.without(month|weekday|preposition)) &&
		was.only(direction).equal(is.only(direction))
}

// reversed: the same claim with the opposite verb or predicate. Elsewhere, opposites name siblings (public key, private key).
func reversed(old, new phrase) bool {
	s := align(old.bare(), new.bare())
	if len(s.old) != 1 || len(s.new) != 1 || len(s.before) == 0 || !opposite(s.old[0], s.new[0]) {
		return false
	}
	predicate := s.before[len(s.before)-1].is(copula) && (len(s.after) == 0 || s.after[0].is(preposition))
	return predicate || s.verb == len(s.before) && s.old[0].is(verb)
}
