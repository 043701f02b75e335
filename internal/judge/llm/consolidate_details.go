package llm

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/lexicon"
)

// details are what a text says that a merge must neither lose nor add.
type details struct {
	numbers   []number
	words     []word // the uncommon ones
	negations []negation
	// caseless says that it has no capital letter, so that nothing marks its names.
	caseless bool

	values, spellings map[string]bool // the keys of the numbers, and of all words
	affirmed, negated map[string]bool // the stems outside and inside a negation's clause
}

// A number is as it was written, with the key that lexicon.Number gives it.
type number struct{ text, key string }

type word struct {
	text, key, stem string
	kind            wordKind
}

type wordKind int

const (
	plainWord    wordKind = iota
	possibleName          // it begins a sentence, has a hyphen, or is in a script without capitals
	certainName           // it has a capital elsewhere, or is an identifier
)

// A negation is a negating word with the rest of its clause.
type negation struct {
	text  string
	stems []string
}

const (
	// A wordRune is no ideograph or kana, which are written without spaces.
	wordRune = `[^\pZ\pP\pS\pC\p{Han}\p{Hiragana}\p{Katakana}]`
	// compound keeps paths, addresses, versions, dates and options whole.
	compound = `(?:\B(?:--?|[./@#~]+))?` + wordRune + `+(?:(?:[-_./:@'=+]+|,\pN{3}\b|\b,\pN)` + wordRune + `*)*[+#]*`
)

var detailPattern = lazy.Regexp("`[^`\\s]+`|" + compound + `|\p{Han}|[\p{Katakana}ー]+|!=|[<>]=?|[%$€£¥≤≥≠.!?;:,\n。、]`)

func readDetails(text string) *details {
	d := &details{
		caseless: !strings.ContainsFunc(text, unicode.IsUpper),
		values:   map[string]bool{}, spellings: map[string]bool{}, affirmed: map[string]bool{}, negated: map[string]bool{},
	}
	startsSentence, negating := true, false
	for rest := detailTokens(text); len(rest) > 0; {
		token, key, used := rest[0], lexicon.Fold(rest[0]), 1
		var stems []string
		if value, length := lexicon.Number(rest); length > 0 {
			d.numbers = append(d.numbers, number{strings.Join(rest[:length], " "), value})
			d.values[value], stems, used = true, []string{value}, length
		} else if lexicon.MayNegate(key) || slices.Contains(cessations, key) {
			d.negations, negating = append(d.negations, negation{}), true
		} else if slices.Contains(clauseEnds, key) {
			negating = false
		} else {
			stems = d.addWord(token, startsSentence)
		}
		d.addClauseWords(strings.Join(rest[:used], " "), stems, negating)
		startsSentence, rest = slices.Contains(sentenceEnds, token), rest[used:]
	}
	return d
}

// detailTokens splits the marks that end a sentence or a quotation from its last word.
func detailTokens(text string) (tokens []string) {
	text = strings.NewReplacer("’", "'", "−", "-").Replace(norm.NFKC.String(text))
	for _, token := range detailPattern().FindAllString(text, -1) {
		bare := strings.TrimRight(token, "-_./:'=")
		if len(token) <= len("!=") && !strings.ContainsFunc(token, unicode.IsLetter) && !strings.ContainsFunc(token, unicode.IsNumber) {
			bare = token
		}
		if tokens = append(tokens, bare); strings.ContainsAny(token[len(bare):], ".:") {
			tokens = append(tokens, ".")
		}
	}
	return tokens
}

func (d *details) addClauseWords(text string, stems []string, negating bool) {
	seen := d.affirmed
	if negating {
		n := &d.negations[len(d.negations)-1]
		seen, n.stems = d.negated, append(n.stems, stems...)
		if len(n.text) < reasonBytes {
			n.text = strings.TrimSpace(n.text + " " + text)
		}
	}
	for _, stem := range stems {
		seen[stem] = true
	}
}

// addWord returns the stems of the token's uncommon words, of which one with hyphens has several.
func (d *details) addWord(token string, startsSentence bool) (stems []string) {
	quoted := strings.HasPrefix(token, "`")
	token = strings.Trim(token, "`")
	if before, after, found := strings.Cut(token, "'"); found && slices.Contains(clitics, lexicon.Fold(after)) {
		token = before
	}
	identifier := quoted || strings.ContainsAny(token, "_./:@#+=~") || strings.HasPrefix(token, "-")
	parts := []string{token}
	if !identifier {
		parts = strings.Split(token, "-")
	}
	for i, part := range parts {
		w := word{text: token, key: lexicon.Fold(part), stem: stem(lexicon.Fold(part)), kind: kindOfWord(part, startsSentence && i == 0)}
		if identifier {
			w.kind = certainName
		} else if len(parts) > 1 {
			w.kind = max(w.kind, possibleName)
		}
		d.spellings[w.key], d.spellings[strings.TrimSuffix(w.key, "s")+"s"] = true, true
		if strings.ContainsFunc(part, unicode.IsLetter) && part != "I" && (w.kind == certainName || !commonWords[w.key]) {
			d.words, stems = append(d.words, w), append(stems, w.stem)
		}
	}
	return stems
}

func kindOfWord(text string, startsSentence bool) wordKind {
	switch capital := strings.LastIndexFunc(text, unicode.IsUpper); {
	case capital > 0 || capital == 0 && !startsSentence:
		return certainName
	case capital == 0 || !strings.ContainsFunc(text, unicode.IsLower):
		return possibleName
	}
	return plainWord
}

func (d *details) has(stem string) bool { return d.affirmed[stem] || d.negated[stem] }

// stem takes one English ending off a word that keeps at least three letters, and then a last e.
func stem(key string) string {
	for _, ending := range []string{"ments", "ment", "ings", "ing", "ed", "es", "s"} {
		if rest, found := strings.CutSuffix(key, ending); found && len(rest) >= 3 && !strings.HasSuffix(key, "ss") {
			key = rest
			break
		}
	}
	return strings.TrimSuffix(key, "e")
}
