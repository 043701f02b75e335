package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/memory"
)

// A flaw is why a fact is dropped, as a warning says it.
type flaw string

const (
	malformed   flaw = "they are blank, too long or not in the form asked for"
	unquoted    flaw = "their quoted evidence is not in the turns"
	unconfirmed flaw = "only the assistant said so"
	notNew      flaw = "their evidence is only in earlier turns"
	tooMany     flaw = "one piece of a conversation gives at most 100"
)

var flaws = []flaw{malformed, unquoted, unconfirmed, notNew, tooMany}

// shortestQuote is the bytes that a quote needs, unless it is a whole turn.
const shortestQuote = 3

// evidenceFor returns the turns that hold the proposal's quotes, and those that confirm an assistant's.
func evidenceFor(p proposal, turns []turn) (evidence []*memory.Memory, _ flaw) {
	cited := make([]bool, len(turns))
	for _, q := range p.Evidence {
		i := locate(q, turns)
		if i < 0 {
			return nil, unquoted
		}
		cited[i] = true
	}
	news := false
	for i, t := range turns {
		if !cited[i] {
			continue
		}
		if !t.person {
			reply := i + slices.IndexFunc(turns[i:], func(t turn) bool { return t.person }) // The last turn is a person's.
			if !confirms(turns[reply].text, cited[reply], p.Fact) {
				return nil, unconfirmed
			}
			cited[reply] = true
		}
		evidence, news = append(evidence, t.Memory), news || t.unread
	}
	switch {
	case len(evidence) == 0:
		return nil, unquoted
	case !news:
		return nil, notNew
	}
	return evidence, ""
}

// locate returns the index of the turn that has the quote's words in a row, or -1.
// Of several it prefers an unread one, and then the one that the model named.
func locate(q quote, turns []turn) int {
	quoted, found, best := strings.Join(words(q.Quote), " "), -1, -1
	for i, t := range turns {
		text := strings.Join(words(t.text), " ")
		whole := strings.TrimSpace(q.Quote) == t.text || quoted != "" && quoted == text
		if !whole && (len(quoted) < shortestQuote || !strings.Contains(" "+text+" ", " "+quoted+" ")) {
			continue
		}
		rank := 0
		if t.unread {
			rank += 2
		}
		if q.Turn == float64(i+1) {
			rank++
		}
		if rank > best {
			found, best = i, rank
		}
	}
	return found
}

// words returns the text's letters and numbers in lower case. In a script without spaces each letter is a word.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

// These match words joined by spaces.
var (
	agreement = regexp.MustCompile(`^(?:(?:oh|ah|well) )?(?:yes|yeah|yep|yup|correct|right|exactly|indeed|true|sure|absolutely|definitely|confirmed|agreed|` +
		`(?:that|it|you) (?:s|is|re|are) (?:right|correct|true|it)|ja|oui|sí|sì|sim|да|네|是|对|は い)(?: |$)`)
	denial   = regexp.MustCompile(`^(?:no|nope|not|never|nein|non|não|нет)(?: |$)`)
	negation = regexp.MustCompile(`(?:^| )(?:no|not|never|\w+n t|nicht|kein\w*|pas|non|não|не)(?: |$)`)
)

// confirms reports whether a person's reply to the assistant bears the fact out: it agrees,
// or the model quoted it and it gives part of the fact, or it denies what the fact denies.
func confirms(reply string, quoted bool, fact string) bool {
	said, stated := words(reply), words(fact)
	switch text := strings.Join(said, " "); {
	case agreement.MatchString(text):
		return true
	case !quoted:
		return false
	case denial.MatchString(text) && negation.MatchString(strings.Join(stated, " ")):
		return true
	}
	return slices.ContainsFunc(said, func(word string) bool {
		telling := len(word) > 3 || len(said) <= 2 || word[0] > unicode.MaxASCII || unicode.IsDigit(rune(word[0]))
		return telling && slices.Contains(stated, word)
	})
}
