package local

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// otherQuantity: the same sentence with another amount, time or version, where the number is no label.
func otherQuantity(old, new phrase) bool {
	s := align(old.bareWith(indefinite), new.bareWith(indefinite))
	if !s.inPredicate() || s.before.has(many) || old[0].is(indefinite) || !s.old.all(quantity) || !s.new.all(quantity) {
		return false
	}
	s = s.widened()
	if !rivals(s.old, s.new) || s.before[s.verb:].has(joiner) {
		return false
	}
	if s.old.has(month | weekday | clock) {
		return s.setsTime()
	}
	return s.setsAmount()
}

// widened takes the unchanged parts of a quantity, such as its unit, into the swap.
func (s swap) widened() swap {
	start := len(s.before)
	for start > s.verb+1 && s.before[start-1].is(quantity) {
		start--
	}
	lead, tail := s.before[start:], s.after.while(quantity)
	return swap{s.before[:start], slices.Concat(lead, s.old, tail), slices.Concat(lead, s.new, tail), s.after[len(tail):], s.verb}
}

// direct reports whether the value comes straight after the verb.
func (s swap) direct() bool {
	return len(s.before[s.verb+1:].content().without(measuring|timing|exclusive)) == 0
}

func (s swap) setsTime() bool {
	subject, relation := s.before[:s.verb], s.before[s.verb:]
	scheduled := relation.has(timing) && !s.old.has(weekday) || relation[0].is(copula) && subject.has(period)
	return s.direct() && (scheduled || hasAttribute(subject) && !headOf(subject).is(role))
}

func (s swap) setsAmount() bool {
	subject, relation := s.before[:s.verb], s.before[s.verb:]
	action, last, between := relation[0], relation[len(relation)-1], relation[1:].content()
	counts := len(s.after) > 0 && !s.after[0].is(filler|proper) && strings.HasSuffix(s.after[0].text, "s") && !s.old.has(unit) &&
		!last.is(indefinite) && (!last.is(preposition) || last.is(direction))
	switch {
	case s.direct() && relation.has(measuring|timing|exclusive): // costs $5, requires 2 approvals
		return dimension(s.old) != 0 && !last.is(indefinite) || counts || relation.has(exclusive) || action.is(copula)
	case s.direct() && action.is(copula): // the limit is 5
		if hasAttribute(subject) {
			return !last.is(preposition) || last.is(direction) || dimension(s.old) != 0 || s.after.all(attribute)
		}
		return !last.is(preposition) && action.text != ":" && (!action.in(plural) || s.old.has(unit))
	case last.is(attribute) && action.is(copula) && len(relation) == 2: // is number 12
		return len(s.after) == 0
	case last.text == "every": // rotates every 7 days
		return s.old.has(span)
	case s.direct() && counts: // has 5 nodes
		return action.is(filler)
	case last.is(attribute) && !s.old.has(unit): // listens on port 80
		return len(between) == 1 && (relation.has(exclusive|hosting) || last.text == "version")
	case last.is(proper) && !s.old.has(unit): // runs on PostgreSQL 16
		return len(between) == 1 && (relation.has(hosting|using) || action.is(copula) && hasAttribute(subject))
	}
	// The first amount after the verb, unless it describes one thing of several ("a $20 voucher").
	described := last.is(indefinite) || len(s.after.until(preposition).content()) > 0 && s.after[0].text != "per" && !relation.has(measuring)
	return (s.old.has(unit) || counts && relation.has(measuring)) && !relation.has(quantity) && (!described || s.after.until(preposition).has(attribute))
}

// rivals reports whether two quantities are of one kind, in units that can be compared, and differ.
func rivals(a, b phrase) bool {
	if dimension(a) != dimension(b) || sameAmount(a, b) {
		return false
	}
	return a.has(clock) || a.only(unit).equal(b.only(unit)) || magnitude(a) != 0 && magnitude(b) != 0 && len(a.only(numeral)) == 1 && len(b.only(numeral)) == 1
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

// sameAmount reports whether two quantities may be one, written in two ways: 1 hour and 60 minutes, 3.1 and 3.1.4.
func sameAmount(a, b phrase) bool {
	x, y := a.only(numeral), b.only(numeral)
	switch {
	case len(a.minus(b)) == 0 || len(b.minus(a)) == 0:
		return true
	case len(x) != 1 || len(y) != 1:
		return false
	case !a.has(clock) && !a.only(unit).equal(b.only(unit)):
		m, n := magnitude(a), magnitude(b)
		return m == 0 || n == 0 || math.Abs(m-n) < 0.1*max(m, n) // conversions are rounded
	case a.has(unit) != b.has(unit): // 5pm, 17:00
		return true
	}
	m, n := digits(x[0]), digits(y[0])
	refines := func(long, short string) bool { return strings.HasPrefix(long, short+".") || long == short+":00" }
	return m == n && a.without(numeral).equal(b.without(numeral)) || refines(m, n) || refines(n, m)
}

func digits(w word) string {
	if size, spelled := vocabulary().sizes[w.text]; spelled {
		return strconv.FormatFloat(size, 'f', -1, 64)
	}
	return strings.TrimLeft(strings.ReplaceAll(w.text, ",", ""), "v0")
}

// magnitude is a quantity in its dimension's base unit, or 0 if that is not known.
func magnitude(p phrase) float64 {
	product := 1.0
	for _, w := range p.only(numeral | unit) {
		factor, _ := strconv.ParseFloat(digits(w), 64)
		product *= factor
	}
	return product
}

// rewordedQuantity: the same words in another order, about one attribute, with another quantity.
func rewordedQuantity(old, new phrase) bool {
	was, is := old.content().without(quantity|generic), new.content().without(quantity|generic)
	both := slices.Concat(old, new)
	if len(slices.Concat(was.minus(is), is.minus(was)).without(measuring|timing|exclusive)) > 0 || both.has(many|joiner|change) || old[0].is(indefinite) || directed(old) || directed(new) {
		return false
	}
	a, b := soleQuantity(old), soleQuantity(new)
	return a != nil && b != nil && rivals(a, b) && (statesAttribute(old) || statesAttribute(new))
}

// directed reports whether the order of the words may matter, as in "from Leeds to York".
func directed(p phrase) bool {
	i := p.index(direction)
	return i >= 0 && !p[i+1:].all(quantity)
}

// soleQuantity returns the sentence's one quantity, if it has no other and it follows the verb.
func soleQuantity(p phrase) phrase {
	if i := p.index(quantity); i > p.mainVerb() && len(p[i:].while(quantity)) == len(p.only(quantity)) {
		return p.only(quantity)
	}
	return nil
}

// statesAttribute reports whether the sentence is "ATTRIBUTE is QUANTITY".
func statesAttribute(p phrase) bool {
	i := p.mainVerb()
	return i < len(p) && p[i].is(copula) && hasAttribute(p[:i]) && !p[i:].has(preposition) && p[i:].content().all(quantity)
}
