package local

import (
	"slices"
	"strings"
)

// replacement names the evidence that the whole old fact is obsolete, if there is any.
func (c comparison) replacement() string {
	if len(c.oldOnly) != 1 {
		return ""
	}
	old, new := c.oldOnly[0], c.newOnly[0]
	claim := new.until(reason)
	if aside := slices.Concat(new[len(claim):], slices.Concat(c.newOnly[1:]...)); !aside.has(caveat) && statedChange(old, claim) {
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

// otherQuantity: the same sentence with another amount, time or version, where the number is no label.
func otherQuantity(old, new phrase) bool {
	s := align(old.bare(), new.bare())
	if !s.inPredicate() || s.before.has(many) || old[0].is(indefinite) || !s.old.without(preposition).all(quantity) || !s.new.without(preposition).all(quantity) {
		return false
	}
	subject, relation := s.before[:s.verb], s.before[s.verb:]
	for relation[len(relation)-1].is(quantity) && len(relation) > 1 { // the value's unchanged start, such as its currency
		s.old, s.new = slices.Concat(relation[len(relation)-1:], s.old), slices.Concat(relation[len(relation)-1:], s.new)
		relation = relation[:len(relation)-1]
	}
	was, is := slices.Concat(s.old, leadingQuantity(s.after)), slices.Concat(s.new, leadingQuantity(s.after))
	if dimension(was) != dimension(is) || !s.old.only(preposition).equal(s.new.only(preposition)) || sameAmount(was, is) {
		return false
	}
	between, last := relation[1:].content(), relation[len(relation)-1]
	direct := len(between.without(measuring|timing|exclusive)) == 0
	switch {
	case relation.has(joiner) && !new.has(cue):
		return false
	case was.has(month | weekday | clock):
		return direct && (hasAttribute(subject) && !headOf(subject).is(role) || relation.has(timing) && !was.has(weekday) || new.has(cue))
	case direct && relation[0].is(copula) && !relation.has(measuring|timing):
		return !last.is(preposition) && (hasAttribute(subject) || relation[0].text != ":" && !relation[0].is(plural))
	case direct && relation.has(measuring|timing|exclusive):
		return true
	case last.is(attribute): // listens on port 80
		return len(between) == 1 && (relation.has(measuring) || last.text == "version")
	case last.is(proper) && !was.has(unit): // runs on PostgreSQL 16
		return len(between) == 1 && (relation.has(hosting) || relation[0].stem == "use" || relation[0].is(copula) && hasAttribute(subject))
	}
	return was.has(unit) && (len(between) <= 1 && relation.has(measuring) && !last.is(preposition) || s.after.content().without(quantity).all(attribute))
}

func leadingQuantity(p phrase) phrase {
	n := 0
	for n < len(p) && p[n].is(quantity) {
		n++
	}
	return p[:n]
}

// dimension is what a quantity measures.
func dimension(p phrase) (d class) {
	for _, w := range p {
		d |= w.class & (month | weekday | period | unit | span | clock | money | bytes | mass)
	}
	if d&clock != 0 {
		d &^= unit
	}
	return d
}

// sameAmount reports whether two quantities may be one, written in two ways (1 hour, 60 minutes; 2, two; 3.1, 3.1.4).
func sameAmount(a, b phrase) bool {
	x, y := a.only(numeral), b.only(numeral)
	if len(a.minus(b)) == 0 || len(b.minus(a)) == 0 {
		return true
	}
	if len(x) != 1 || len(y) != 1 {
		return false
	}
	m, n := strings.ReplaceAll(x[0].text, ",", ""), strings.ReplaceAll(y[0].text, ",", "")
	if a.has(clock) && a.has(unit) != b.has(unit) || x[0].is(listed) != y[0].is(listed) || !a.only(unit).equal(b.only(unit)) && !a.has(clock) {
		return true
	}
	m, n = strings.TrimLeft(m, "v0"), strings.TrimLeft(n, "v0")
	return m == n && a.without(numeral).equal(b.without(numeral)) || strings.HasPrefix(m, n+".") || strings.HasPrefix(n, m+".") ||
		m == n+":00" || n == m+":00"
}

// rewordedQuantity: the same words in another order, about one attribute, with another quantity.
func rewordedQuantity(old, new phrase) bool {
	was, is := old.content().without(quantity|generic), new.content().without(quantity|generic)
	both := slices.Concat(old, new)
	if len(was.minus(is))+len(is.minus(was)) > 0 || both.has(many|direction|joiner) || !both.has(attribute) {
		return false
	}
	a, b := soleQuantity(old), soleQuantity(new)
	return dimension(a) == dimension(b) && dimension(a) != 0 && a != nil && b != nil && !sameAmount(a, b) &&
		(statesAttribute(old) || statesAttribute(new))
}

// soleQuantity returns the sentence's one quantity, if it has no other and it follows the verb.
func soleQuantity(p phrase) phrase {
	if i := p.index(quantity); i > p.mainVerb() && len(leadingQuantity(p[i:])) == len(p.only(quantity)) {
		return p.only(quantity)
	}
	return nil
}

// statesAttribute reports whether the sentence is "ATTRIBUTE is QUANTITY".
func statesAttribute(p phrase) bool {
	i := p.mainVerb()
	return i < len(p) && p[i].is(copula) && hasAttribute(p[:i]) && !p[i:].has(preposition) && p[i:].content().all(quantity)
}

// otherName: the same sentence, about a single-valued attribute, ending in another name or word of the same kind.
func otherName(old, new phrase) bool {
	s := align(old.bare(), new.bare())
	if !s.inPredicate() || s.before.has(many) || old[0].is(indefinite) || old[old.mainVerb():].has(indefinite) || new[new.mainVerb():].has(indefinite) {
		return false
	}
	subject, relation := s.before[:s.verb], s.before[s.verb:]
	was, is := slices.Concat(s.old, s.after), slices.Concat(s.new, s.after)
	if slices.Concat(was, is).has(preposition|joiner|verb) || !distinctNames(s.old, s.new) || len(subject.content()) == 0 {
		return false
	}
	switch named := was[0].is(proper|numeral) && is[0].is(proper|numeral); {
	case relation.content().all(residing):
		return len(s.after) == 0 && named && (samePlaceKind(was, is) || new.has(cue))
	case relation.content().all(exclusive):
		return named
	case relation.content().all(hosting), relation.content().equal(phrase{{stem: "work"}}):
		return named && new.has(cue) && len(s.after) == 0
	case !relation[0].is(copula) || relation[0].is(plural) || len(relation[1:].without(proper)) > 0 || relation[1:].has(possessive):
		return false
	case named:
		return hasAttribute(subject) && len(subject.content()) > 1 && was.has(nationality) == is.has(nationality) && (!was.has(nationality) || headOf(subject).is(setting))
	}
	return (headOf(subject).is(setting) || subject.has(unique) && !headOf(subject).is(role)) && len(subject.content()) > 1 && plainValue(was) && plainValue(is)
}

func samePlaceKind(a, b phrase) bool {
	return a.all(city) && b.all(city) || a.all(country) && b.all(country)
}

// distinctNames is false where one name may be short for the other.
func distinctNames(a, b phrase) bool {
	return !slices.ContainsFunc(a.content(), func(x word) bool {
		return slices.ContainsFunc(b.content(), func(y word) bool {
			return strings.HasPrefix(x.text, y.text) || strings.HasPrefix(y.text, x.text)
		})
	}) && !abbreviates(a, b) && !abbreviates(b, a)
}

func abbreviates(short, long phrase) bool {
	initials := ""
	for _, w := range long {
		initials += w.text[:1]
	}
	return len(short) == 1 && short[0].text == initials
}

// plainValue reports whether ordinary words name a value ("debug") rather than describe one ("protected").
func plainValue(p phrase) bool {
	return len(p) <= 2 && !slices.ContainsFunc(p, func(w word) bool {
		return w.is(describing|proper|quantity) || w.participle() ||
			slices.ContainsFunc([]string{"ing", "ble", "ive", "ous", "ful", "less", "ly", "ic"}, func(ending string) bool { return strings.HasSuffix(w.text, ending) })
	})
}

// headOf returns the noun that a subject is about: "owner" in "the sole owner of the list".
func headOf(subject phrase) word {
	head := subject.until(preposition).where(func(w word) bool { return !w.is(filler) && !w.participle() })
	if len(head) == 0 {
		return word{}
	}
	return head[len(head)-1]
}

func hasAttribute(subject phrase) bool {
	head := headOf(subject)
	owned := subject.until(preposition)
	for owned.has(possessive) { // in "the main office's printer", it is the office that is unique
		owned = owned[owned.index(possessive)+1:]
	}
	return head.is(attribute) || owned.has(unique) && !strings.HasSuffix(head.text, "s")
}
