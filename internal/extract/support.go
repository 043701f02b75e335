package extract

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/lexicon"
)

const yes = `yes|yeah|yep|yup|ja|oui|sí|sì|sim|да|네|是|对|は い`

// These match a clause's words, joined by spaces.
var (
	// agreement is a clause that starts with a yes, or is nothing but assent: "right" also starts "right now".
	agreement = lazy.Regexp(`^(?:(?:oh|ah|well) )?(?:(?:` + yes + `)(?: |$)|` +
		`(?:(?:that|it|you) (?:s|is|re|are) )?(?:(?:correct|right|exactly|indeed|true|sure|absolutely|definitely|confirmed|agreed|it) ?)+$)`)
	denial = lazy.Regexp(`^(?:no|nope|not|never|nein|non|não|нет)(?: |$)`)
)

var (
	clauseEnd = lazy.Regexp(`[,.;:!?\n，。；！？、]|\bbut\b`)
	// ofTheMoment is English that ties a statement to the minute in which it was said.
	ofTheMoment = lazy.Regexp(`(?i)\b(?:(?:right|just) now|back in (?:` + amount + ` minutes?|a (?:moment|second|bit)))\b`)
)

func spaced(text string) string { return strings.Join(words(text), " ") }

// joinedWords is words, but leaves a word such as "isn't" whole.
func joinedWords(text string) []string {
	return strings.Fields(strings.ReplaceAll(spaced(text)+" ", "n t ", "n't "))
}

func negated(text string) bool { return slices.ContainsFunc(joinedWords(text), lexicon.Negates) }

// endsNegated reports whether the last word, or the one before a last "longer", is a negation.
func endsNegated(text string) bool {
	said := joinedWords(strings.TrimSuffix(text, " longer"))
	return len(said) > 0 && lexicon.Negates(said[len(said)-1])
}

// clauses returns the words of each clause that has any, joined by spaces.
func clauses(text string) (found []string) {
	for _, clause := range clauseEnd().Split(text, -1) {
		if clause = spaced(clause); clause != "" {
			found = append(found, clause)
		}
	}
	return found
}

// confirms reports whether a person's reply to the assistant bears the fact out: it agrees, or the model
// quoted it and it denies what the fact denies, or gives part of the fact with the same polarity.
func confirms(reply string, quoted bool, fact string) bool {
	said, stated := clauses(reply), words(fact)
	switch {
	case len(said) == 0:
		return false
	case agreement().MatchString(said[0]) && !negated(said[0]):
		return true
	case !quoted:
		return false
	case denial().MatchString(said[0]) && negated(fact):
		return true
	}
	short := len(words(reply)) <= 2
	return slices.ContainsFunc(said, func(clause string) bool {
		return negated(clause) == negated(fact) && slices.ContainsFunc(strings.Fields(clause), func(word string) bool {
			telling := len(word) > 3 || short || word[0] > unicode.MaxASCII || unicode.IsDigit(rune(word[0]))
			return telling && slices.Contains(stated, word)
		})
	})
}

// cutFromNegation reports whether the quote comes right after a negation, in each clause of the text that has it.
func cutFromNegation(quote, text string) (cut bool) {
	for _, clause := range clauses(text) {
		before, _, found := strings.Cut(" "+clause+" ", " "+spaced(quote)+" ")
		if found && !endsNegated(before) {
			return false
		}
		cut = cut || found
	}
	return cut
}

// changesNumber reports whether the fact lacks a number of the quoted turn, and has one that no turn has.
// A day, a month or a year may come from a relative date, and so counts for nothing.
func changesNumber(fact string, quoted turn, turns []turn) bool {
	var said strings.Builder
	for _, t := range turns {
		said.WriteString(t.text + "\n")
	}
	return len(lostNumbers(quoted.text, fact)) > 0 && slices.ContainsFunc(lostNumbers(fact, said.String()), func(digits string) bool {
		value, _ := strconv.Atoi(strings.ReplaceAll(digits, ",", "")) // too many digits give the greatest int
		return value > 31 && !year().MatchString(digits)
	})
}
