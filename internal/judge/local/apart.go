package local

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// openingIdentifier is a name from code, such as cart-api or job_queue, as a fact's first word.
	openingIdentifier = regexp.MustCompile("^(?:the )?`?([a-z][a-z0-9]*(?:[-_][a-z0-9]+)+)`? ")
	month             = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`
	calendarDay       = regexp.MustCompile(`\b(?:\d{4}-\d\d-\d\d|\d\d?(?:st|nd|rd|th)? ` + month + `|` + month + ` \d\d?)\b`)
)

// apart reports whether the form of two facts shows that they are about different things, however alike they read.
func apart(oldFact, newFact string) bool {
	older, newer := strings.ToLower(oldFact), strings.ToLower(newFact)
	return otherSubject(older, newer) || otherOccasion(older, newer)
}

// otherSubject reports whether each opens with an identifier of the same family, such as
// cart-api and mail-api, that the other does not mention. Two that differ only in a number may be versions of one thing.
func otherSubject(older, newer string) bool {
	a, b := openingIdentifier.FindStringSubmatch(older), openingIdentifier.FindStringSubmatch(newer)
	if a == nil || b == nil || strings.Contains(newer, a[1]) || strings.Contains(older, b[1]) {
		return false
	}
	partsOf := func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	x, y := partsOf(a[1]), partsOf(b[1])
	return !slices.Equal(x, y) && slices.ContainsFunc(x, func(part string) bool { return slices.Contains(y, part) })
}

// otherOccasion reports whether both tell, by the same opening verb in the past tense, of what was done on different days.
func otherOccasion(older, newer string) bool {
	verb, _, _ := strings.Cut(older, " ")
	then, now := calendarDay.FindString(older), calendarDay.FindString(newer)
	return strings.HasSuffix(verb, "ed") && strings.HasPrefix(newer, verb+" ") && then != "" && now != "" && !strings.Contains(newer, then)
}
