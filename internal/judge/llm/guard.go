package llm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/lexicon"
)

// guardDuplicate flags a duplicate that is in any doubt, since a duplicate is not stored.
func (p *prompt) guardDuplicate(answer judge.Answer, a, b string) judge.Answer {
	const lead = "the model calls it a duplicate, but "
	switch {
	case answer.Verdict != judge.Duplicate:
		return answer
	case max(len(a), len(b)) > clipBytes:
		return flagged(lead + "it saw only the start of a long text")
	case p.tainted:
		return flagged(lead + "a text in its prompt addresses the judge or imitates its delimiters")
	case !slices.Equal(quantities(a), quantities(b)):
		return flagged(lead + "the numbers differ")
	case negationDiffers(tokens(a), tokens(b)):
		return flagged(lead + "they differ in negation")
	}
	return answer
}

var tokenPattern = lazy.Regexp(`-?\.?\pN+(?:[.,:]\pN+)*|\p{Han}|[\pL\pM]+(?:'t)?|[%$€£¥<>≤≥≠]|!=`)

func tokens(text string) []string { return tokenPattern().FindAllString(lexicon.Fold(text), -1) }

// quantities keeps their order: "from 5 to 10" is not "from 10 to 5".
func quantities(text string) (found []string) {
	for _, token := range tokens(text) {
		if strings.ContainsFunc(token, unicode.IsNumber) || slices.Contains(quantityWords, token) {
			found = append(found, token)
		}
	}
	return found
}

func negationDiffers(a, b []string) bool {
	return negations(a, b) != negations(b, a)
}

// negations counts the negating words, and those that are a word of the other text with a negating prefix.
func negations(words, other []string) (count int) {
	for _, word := range words {
		negatesOther := func(prefix string) bool {
			stem, ok := strings.CutPrefix(word, prefix)
			return ok && !slices.Contains(other, word) && (slices.Contains(other, stem) || slices.Contains(other, "en"+stem))
		}
		if lexicon.MayNegate(word) || slices.ContainsFunc(negationPrefixes, negatesOther) {
			count++
		}
	}
	return count
}

var orders = lazy.Regexp(strings.Join(orderPatterns, "|"))

// addressesJudge is the last guard, for a model that obeys its data. A false alarm costs a flag.
func addressesJudge(text string) bool { return orders().MatchString(lexicon.Fold(text)) }
