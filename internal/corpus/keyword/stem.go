package keyword

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"

	"github.com/memweir/memweir/internal/language"
)

// stem gives a word's own term, in a text of any language. The other stemmers add a term beside it.
func stem(word string) string {
	if !isASCII(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

type stemmer struct {
	language language.Language
	script   *unicode.RangeTable
	run      func(*snowballstem.Env) bool
	// respelled are pairs of an ending as it is folded, and as the stemmer needs it. The first that fits counts.
	respelled []string
}

var stemmers = []stemmer{
	{"de", unicode.Latin, german.Stem, nil},
	{"es", unicode.Latin, spanish.Stem, []string{"cion", "ción"}},
	{"fr", unicode.Latin, french.Stem, []string{"ees", "é", "ee", "é", "ites", "ité", "ite", "ité"}},
	{"it", unicode.Latin, italian.Stem, nil},
	{"pt", unicode.Latin, portuguese.Stem, []string{"coes", "ção", "cao", "ção", "oes", "ão", "ao", "ão"}},
	{"nl", unicode.Latin, dutch.Stem, nil},
	{"sv", unicode.Latin, swedish.Stem, nil},
	{"da", unicode.Latin, danish.Stem, nil},
	{"no", unicode.Latin, norwegian.Stem, nil},
	{"fi", unicode.Latin, finnish.Stem, nil},
	{"hu", unicode.Latin, hungarian.Stem, nil},
	{"ro", unicode.Latin, romanian.Stem, nil},
	{"tr", unicode.Latin, turkish.Stem, nil},
	{language.Russian, unicode.Cyrillic, russian.Stem, nil},
	{"ar", unicode.Arabic, arabic.Stem, nil},
	{"ta", unicode.Tamil, tamil.Stem, nil},
}

// guessedStemmers are tried on the words of texts whose language was not known. With more, chance matches would be common.
var guessedStemmers = stemmers[:6]

func (s stemmer) stem(word string) string {
	for i := 0; i < len(s.respelled); i += 2 {
		if start, found := strings.CutSuffix(word, s.respelled[i]); found {
			word = start + s.respelled[i+1]
			break
		}
	}
	env := snowballstem.NewEnv(word)
	s.run(env)
	return env.Current()
}

// term matches only words that the same stemmer has read, so English texts never hold it.
func (s stemmer) term(word string) term { return termOf(string(s.language) + " " + s.stem(word)) }

func (s stemmer) reads(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.Is(s.script, first)
}

// textStem returns the further term of a word in a text of that language. Outside Latin, the script chooses the stemmer.
func textStem(word string, l language.Language) (_ term, found bool) {
	for _, s := range stemmers {
		if (s.language == l || s.script != unicode.Latin) && s.reads(word) {
			return s.term(word), true
		}
	}
	return 0, false
}

// queryStems returns each further term that a word could have, as a query is too short to be sure of its language.
func queryStems(word string, l language.Language) (terms []term) {
	for _, s := range stemmers {
		if (l != language.English || s.script != unicode.Latin) && s.reads(word) {
			terms = append(terms, s.term(word))
		}
	}
	return terms
}
