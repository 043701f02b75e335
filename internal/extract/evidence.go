package extract

import (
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
	distorted   flaw = "they change a number of their evidence, or leave out its negation"
	passing     flaw = "they hold only for the moment"
	notNew      flaw = "their evidence is only in earlier turns"
	tooMany     flaw = "one piece of a conversation gives at most 100"
)

var flaws = []flaw{malformed, unquoted, unconfirmed, distorted, passing, notNew, tooMany}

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
		if cutFromNegation(q.Quote, turns[i].text) && !negated(p.Fact) || changesNumber(p.Fact, turns[i], turns) {
			return nil, distorted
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
	quoted, found, best := spaced(q.Quote), -1, -1
	for i, t := range turns {
		text := spaced(t.text)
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
	var apart strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			apart.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			apart.WriteRune(r)
		default:
			apart.WriteByte(' ')
		}
	}
	return strings.Fields(apart.String())
}
