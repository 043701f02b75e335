package local

import "slices"

// A shift is what a sentence such as "X moved from A to B" says.
type shift struct {
	verb     word
	from, to phrase // from is empty if the sentence does not name it
	topic    phrase // all its other content
}

// statedChange: the new sentence says that the old one's subject, and nothing narrower, has left the old value.
func statedChange(old, new phrase) bool {
	s, found := readShift(new)
	if !found || compound(old) || slices.Concat(old, new).has(negation) || old.has(many) && len(s.from) == 0 || pluperfect(new) {
		return false
	}
	subject, predicate := old.subject().content(), old[old.mainVerb():]
	if len(subject) == 0 || len(s.topic.without(generic).minus(old)) > 0 || !s.names(subject) {
		return false
	}
	value := predicate.content().minus(s.topic).where(func(w word) bool {
		return w.is(proper|quantity) || !w.is(verb|measuring|timing|residing|hosting|exclusive|attribute) && !w.participle()
	})
	switch {
	case len(value) == 0 || len(value.minus(s.to)) == 0:
		return false
	case len(s.from) > 0:
		return len(value.minus(slices.Concat(s.from, s.to))) == 0 && len(s.from.minus(old)) == 0 && len(value.shared(s.from)) > 0
	case value.minus(s.to).all(quantity):
		was, is := value.only(quantity), s.to.only(quantity)
		identified := dimension(was) != 0 || hasAttribute(old.subject()) || len(s.to.shared(old)) > 0 || predicate.shared(s.topic).has(attribute)
		return identified && s.to.minus(old).all(quantity) && dimension(was) == dimension(is) && !sameAmount(was, is) && len(was.only(numeral)) <= 1
	}
	return s.givesNewName(old.subject(), predicate, value)
}

// names reports whether the shift is about that subject. It may leave out the speaker, or one ordinary word of four.
func (s shift) names(subject phrase) bool {
	missing := subject.minus(s.topic).without(personal | implied)
	return len(missing) == 0 || len(missing) == 1 && len(subject) >= 4 && missing[0].stem == subject[0].stem &&
		!missing.has(proper|quantity|qualifier|possessive|unique)
}

// givesNewName reports whether the change is to the very relation that the old predicate states.
func (s shift) givesNewName(subject, predicate, value phrase) bool {
	if s.to.has(quantity) || !distinctNames(value.minus(s.to.only(setting)), s.to) || len(predicate.only(preposition)) > 1 {
		return false
	}
	named := value.all(proper) && s.to.all(proper)
	switch {
	case len(s.to) > 1 && s.to[len(s.to)-1].is(setting) && predicate[len(predicate)-1].stem == s.to[len(s.to)-1].stem:
		return true // "is on the free plan", "upgraded to the pro plan"
	case s.verb.is(naming):
		return predicate.has(naming) || headOf(subject).text == "name"
	case s.verb.is(residing) && predicate.has(residing):
		return named && (samePlaceKind(value, s.to) || s.to.all(city|country) && !value.has(city|country))
	case s.verb.is(hosting) && predicate.has(hosting):
		return named && value.has(city|country) == s.to.has(city|country)
	}
	sets := hasAttribute(subject) && !headOf(subject).is(role) && predicate[0].is(copula) && !predicate.has(preposition)
	return sets && !s.verb.is(residing) && (named || plainValue(value) && plainValue(s.to))
}

// compound reports whether a sentence may make two claims. "Is formatted with X" makes one.
func compound(p phrase) bool {
	i := p.index(joiner)
	return i >= 0 && (i == 0 || p[i].text != "with" || !p[i-1].participle() || p[i+1:].has(joiner))
}

func pluperfect(p phrase) bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.text == "had" })
}

// substituted: the old sentence again, with "B instead of A" where it had A.
func substituted(old, new phrase) bool {
	at := slices.IndexFunc(new, func(w word) bool { return w.is(namesOld) && !w.is(change|preposition) })
	if at < 0 || new.historic() || new.has(negation) {
		return false
	}
	given := new[at+1:].until(preposition)
	s := align(old.bare(), slices.Concat(new[:at], new[at+1+len(given):]).bare())
	return s.inPredicate() && s.old.content().equal(given.content()) && !s.new.has(preposition|joiner)
}

// readShift reads "changed [from A] to B" and "replaced A with B".
func readShift(p phrase) (s shift, found bool) {
	at := p.index(change)
	if at < 0 {
		return shift{}, false
	}
	s.verb = p[at]
	part := &s.topic
	for i, w := range p {
		switch {
		case i == at && w.is(namesOld) && !p[:at].has(copula), i > at && w.is(namesOld):
			part = &s.from
		case i > at && len(s.to) == 0 && (w.is(direction) || s.verb.is(namesOld) && (w.text == "with" || w.text == "by" || w.text == "for")):
			part = &s.to
		case w.is(preposition) && part.all(weekday|month) && p[i+1:].all(quantity): // to Friday at 5pm
		case w.is(preposition|joiner) && len(*part) > 0:
			part = &s.topic
		case !w.is(filler) && i != at && !w.is(personal):
			*part = append(*part, w)
		}
	}
	return s, len(s.to) > 0
}
