package local

import (
	"regexp"
	"slices"
	"strings"
)

// otherName: the same sentence, about a single-valued attribute, ending in another name or word of the same kind.
func otherName(old, new phrase) bool {
	s := align(old.bare(), new.bare())
	if !s.inPredicate() || s.before.has(many) || slices.Concat(old, new).has(indefinite) {
		return false
	}
	subject, relation := s.before[:s.verb], s.before[s.verb:]
	rest := s.after.until(preposition)
	was, is := slices.Concat(s.old, rest), slices.Concat(s.new, rest)
	if slices.Concat(was, is).has(preposition|joiner|verb) || s.after.has(joiner) || !distinctNames(s.old, s.new) || len(subject.content()) == 0 {
		return false
	}
	if was.has(month|weekday|period|unit) || is.has(month|weekday|period|unit) || was.has(numeral) && is.has(numeral) && s.old.all(numeral|listed) {
		return false
	}
	switch named := isName(was) && isName(is); {
	case relation.content().all(residing):
		return len(s.after) == 0 && named && (samePlaceKind(was, is) || new.has(cue) && !slices.Concat(was, is).has(city|country))
	case relation.content().all(exclusive):
		return named
	case relation.content().all(employing), relation.content().all(hosting) && relation[0].is(copula):
		alike := was.has(city|country) == is.has(city|country) && was.has(country) == is.has(country)
		return named && alike && new.has(cue) && len(s.after) == 0 && (relation[len(relation)-1].text != "for" || len(was) == len(is))
	case len(relation) == 2 && relation[0].is(copula) && relation[1].is(preposition): // the insurance is with X
		return named && headOf(subject).is(attribute) && !headOf(subject).is(role) && !slices.Concat(was, is).has(city|country|quantity)
	case !relation[0].is(copula) || relation[0].in(plural) || len(relation[1:].without(proper)) > 0 || relation[1:].has(possessive):
		return false
	case named:
		describes := slices.Concat(was, is).hasAny(nationality) && !headOf(subject).is(setting)
		definite := old[0].text == "the" && !subject.has(possessive) && !headOf(subject).endsInS() && !old.has(naming)
		return (hasAttribute(subject) || definite || new.has(cue) && subject.has(possessive|owning) && !headOf(subject).endsInS()) && len(subject.content()) > 1 && !describes && (new.has(cue) || !heldBySeveral(subject))
	}
	chosen := headOf(subject).is(setting) || subject.hasAny(choice)
	return chosen && len(subject.content()) > 1 && plainValue(was) && plainValue(is)
}

// otherAddress: the same sentence, ending in another street address or URL.
func otherAddress(old, new phrase) bool {
	s := align(old.bare(), new.bare())
	if !s.inPredicate() || !s.before[s.verb].is(copula) || s.before[s.verb].in(plural) || len(s.before[s.verb:].content()) > 0 {
		return false
	}
	url := func(p phrase) bool { return len(p) == 1 && strings.Contains(p[0].text, "://") }
	street := func(p phrase) bool {
		return p[0].is(numeral) && p.without(joiner).all(proper|numeral) && slices.Concat(p, s.after).has(proper)
	}
	return url(s.old) && url(s.new) && len(s.after) == 0 || headOf(s.before[:s.verb]).text == "address" && street(s.old) && street(s.new)
}

var agentEnding = regexp.MustCompile(`(er|or|ist|ant|ian)$`)

// heldBySeveral reports whether the subject is a role that several may hold: a book's author, a clinic's doctor.
func heldBySeveral(subject phrase) bool {
	head := headOf(subject)
	owned := subject.has(personal|implied) || subject.only(possessive).has(proper)
	several := head.is(shareable) && (!head.is(role) || !owned) || !head.is(attribute) && agentEnding.MatchString(head.text)
	return several && !subject.has(unique)
}

// isName is false for the likes of "EU-hosted", which only look like names.
func isName(p phrase) bool {
	describes := strings.Contains(p[0].text, "-") && strings.HasSuffix(p[0].text, "ed")
	return p[0].is(proper|numeral) && !describes
}

func samePlaceKind(a, b phrase) bool {
	return a.all(city) && b.all(city) || a.all(country) && b.all(country)
}

// distinctNames is false where one name may be short for the other.
func distinctNames(a, b phrase) bool {
	return !slices.ContainsFunc(a.content(), func(x word) bool {
		return slices.ContainsFunc(b.content(), func(y word) bool {
			return vocabulary().aliases[[2]string{x.text, y.text}] || strings.HasPrefix(x.text, y.text) || strings.HasPrefix(y.text, x.text)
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

var adjectiveEnding = regexp.MustCompile(`(ing|ble|ive|ous|ful|less|ly|ic)$`)

// plainValue reports whether ordinary words name a value ("debug") rather than describe one ("protected").
func plainValue(p phrase) bool {
	return len(p) <= 2 && !slices.ContainsFunc(p, func(w word) bool {
		return w.in(describing) || w.is(proper|quantity) || w.participle() || adjectiveEnding.MatchString(w.text)
	})
}

// headOf returns the noun that a subject is about: "owner" in "the sole owner of the list".
func headOf(subject phrase) word {
	if i := subject.find(word{stem: ","}); i > 0 && subject[0].is(preposition) { // in the game, the capital
		subject = subject[i+1:]
	}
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
	return head.is(attribute) || owned.has(unique) && !head.endsInS()
}
