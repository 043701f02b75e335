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
	claim := mainClause(new)
	aside := slices.Concat(new[len(claim):], slices.Concat(c.newOnly[1:]...))
	ended := claim.has(cue) && !claim.historic() && negated(old, claim)
	if !aside.has(caveat) && (ended || statedChange(old, claim) || substituted(old, claim)) {
		return "a stated change"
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
	case otherQuantity(old, new), rewordedQuantity(old, new), alone && otherName(old, new):
		return "another value of a single-valued attribute"
	}
	return ""
}

// mainClause cuts off a reason, or a second verb: "moved to X and is happy there".
func mainClause(p phrase) phrase {
	for i := 1; i+1 < len(p); i++ {
		goesOn := p[i].text == "and" && p[i+1].is(verb) || p[i].text == "," && (p[i+1].is(pronoun|joiner|reason))
		if goesOn && p[:i].has(change|cue) {
			return p[:i].until(reason)
		}
	}
	return p.until(reason)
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
	if len(is) >= 2 && len(is) < len(was) && new.has(negation) && new.has(cue) && !old.has(joiner) {
		// What has stopped altogether has also stopped at some time or place.
		if next := was[len(is)]; next.is(preposition|period) || next.text == "every" {
			was = was[:len(is)]
		}
	}
	return len(is) >= 2 && was.equal(is)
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
