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
	switch named := isName(was) && isName(is); {
	case relation.content().all(residing):
		return len(s.after) == 0 && named && (samePlaceKind(was, is) || new.has(cue))
	case relation.content().all(exclusive):
		return named
	case relation.content().all(employing), relation.content().all(hosting) && relation[0].is(copula):
		return named && new.has(cue) && len(s.after) == 0
	case len(relation) == 2 && relation[0].is(copula) && relation[1].is(preposition): // the insurance is with X
		return named && headOf(subject).is(attribute) && !headOf(subject).is(role) && !slices.Concat(was, is).has(city|country|quantity)
	case !relation[0].is(copula) || relation[0].is(plural) || len(relation[1:].without(proper)) > 0 || relation[1:].has(possessive):
		return false
	case named:
		describes := slices.Concat(was, is).has(nationality) && !headOf(subject).is(setting)
		definite := old[0].text == "the" && !subject.has(possessive) && !headOf(subject).endsInS() && !old.has(naming)
		return (hasAttribute(subject) || definite) && len(subject.content()) > 1 && !describes
	}
	chosen := headOf(subject).is(setting) || subject.has(choice)
	return chosen && len(subject.content()) > 1 && plainValue(was) && plainValue(is)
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
		return w.is(describing|proper|quantity) || w.participle() || adjectiveEnding.MatchString(w.text)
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
	return head.is(attribute) || owned.has(unique) && !head.endsInS()
}
