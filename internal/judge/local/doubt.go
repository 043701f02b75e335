package local

import "slices"

// doubt says why evidence of a replacement is not to be trusted, if so.
func (c comparison) doubt() string {
	old := c.oldOnly[0]
	switch {
	case !inEnglish(slices.Concat(c.old, c.new)):
		return "the language may not be English"
	case c.new.minus(c.old).has(additive):
		return "the new fact may add to it"
	case c.hedged():
		return "the new fact is hedged"
	case c.old.minus(c.new.only(condition)).has(hedge | additive):
		return "the old fact is not a plain claim"
	case old.historic():
		return "the old fact is about the past"
	case unnamed(old):
		return "the subject is not named"
	case otherOwner(old, c.newOnly[0]):
		return "the two may be about different people"
	}
	return ""
}

// hedged reports whether the new text adds a hedge, other than to tell what used to be or when it changed.
func (c comparison) hedged() bool {
	all := clauses(c.newOnly)
	for i, clause := range all {
		added := clause.minus(c.old)
		if !clause.has(announcing) && slices.Concat(all[i+1:]...).has(announcing) {
			added = added.without(former)
		}
		if added.has(hedge) {
			return true
		}
	}
	return false
}

// unnamed reports whether the subject is a pronoun, one of several ("a customer", "one valve") or a letter in code.
func unnamed(p phrase) bool {
	subject := p.subject()
	variable := len(subject) == 1 && len(subject[0].text) <= 2 && len(p) > 1 && p[1].text == "="
	return subject.content().all(pronoun) || variable || p[0].is(indefinite|anyOf)
}

// otherOwner reports whether the sentences have different possessives, or only one has a third person's.
func otherOwner(old, new phrase) bool {
	was, is := old.subject().only(owning), new.subject().only(owning)
	if len(was) > 0 && len(is) > 0 {
		return !was.equal(is)
	}
	a, b := old.only(owning), new.only(owning)
	stranger := func(w word) bool { return w.text != "my" && w.text != "our" }
	return slices.ContainsFunc(slices.Concat(was, is), stranger) || len(a.minus(b)) > 0 && len(b.minus(a)) > 0
}
