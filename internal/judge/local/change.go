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
	if !found || old.has(joiner) && !onlyJoiner(old, "with") || slices.Concat(old, new).has(negation) || old.has(many) && len(s.from) == 0 {
		return false
	}
	subject, predicate := old.subject().content(), old[old.mainVerb():]
	if len(subject) == 0 || len(s.topic.without(generic).minus(old)) > 0 || !namesSubject(s.topic, subject) {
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
		return len(is) > 0 && len(s.to.minus(old).without(quantity)) == 0 && dimension(was) == dimension(is) && !sameAmount(was, is) &&
			len(was.only(numeral)) <= 1 && (dimension(was) != 0 || hasAttribute(old.subject()) || len(s.to.shared(old)) > 0 || predicate.shared(s.topic).has(attribute))
	}
	return s.givesNewName(old.subject(), predicate, value)
}

// givesNewName reports whether the change is to the very relation that the old predicate states.
func (s shift) givesNewName(subject, predicate, value phrase) bool {
	if s.to.has(quantity) || !distinctNames(value, s.to) || len(predicate.only(preposition)) > 1 {
		return false
	}
	named := value.all(proper) && s.to.all(proper)
	switch {
	case s.verb.is(renaming):
		return predicate.has(naming) || headOf(subject).text == "name"
	case s.verb.is(moving) && predicate.has(residing):
		return named && (samePlaceKind(value, s.to) || s.to.all(city|country) && !value.has(city|country))
	case s.verb.is(rehosting) && predicate.has(hosting):
		return named && value.has(city|country) == s.to.has(city|country)
	}
	return !s.verb.is(moving) && s.verb.text != "promoted" && hasAttribute(subject) && !headOf(subject).is(role) && predicate[0].is(copula) && !predicate.has(preposition) &&
		(named || plainValue(value) && plainValue(s.to))
}

// namesSubject allows a long subject to lose an ordinary word, but no name or number.
func namesSubject(topic, subject phrase) bool {
	missing := subject.minus(topic)
	return len(missing) == 0 || len(missing) == 1 && len(subject) == 1 && missing[0].text == "we"
}

func onlyJoiner(p phrase, text string) bool {
	joiners := p.only(joiner)
	i := p.index(joiner)
	return len(joiners) == 1 && joiners[0].text == text && i > 0 && p[i-1].participle()
}

// readShift reads "changed [from A] to B", "replaced A with B" and "B instead of A".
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
		case w.is(preposition|joiner) && len(*part) > 0:
			part = &s.topic
		case !w.is(filler) && i != at && w.text != "we":
			*part = append(*part, w)
		}
	}
	return s, len(s.to) > 0
}
