package llm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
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

// A number is a quantity with its unit, a version, a date or any other word with a digit. Its key is the same for "three days" and "3-day".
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

var (
	detailPattern = regexp.MustCompile("`[^`\\s]+`|" + compound + `|\p{Han}|[\p{Katakana}ー]+|!=|[<>]=?|[%$€£¥≤≥≠.!?;:,\n。、]`)
	plainNumber   = regexp.MustCompile(`^(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d[\d.:]*)-?(\pL*)$`)
	versionPrefix = regexp.MustCompile(`^v(\d)`)
)

func readDetails(text string) *details {
	d := &details{
		caseless: !strings.ContainsFunc(text, unicode.IsUpper),
		values:   map[string]bool{}, spellings: map[string]bool{}, affirmed: map[string]bool{}, negated: map[string]bool{},
	}
	startsSentence, negating := true, false
	for rest := detailTokens(text); len(rest) > 0; {
		token, key, used := rest[0], fold(rest[0]), 1
		var stems []string
		if n, length := readNumber(rest); length > 0 {
			d.numbers, d.values[n.key], stems, used = append(d.numbers, n), true, []string{n.key}, length
		} else if strings.HasSuffix(key, "n't") || slices.Contains(negationWords, key) || slices.Contains(cessations, key) {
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
	for _, token := range detailPattern.FindAllString(text, -1) {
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
	if before, after, found := strings.Cut(token, "'"); found && slices.Contains(clitics, fold(after)) {
		token = before
	}
	identifier := quoted || strings.ContainsAny(token, "_./:@#+=~") || strings.HasPrefix(token, "-")
	parts := []string{token}
	if !identifier {
		parts = strings.Split(token, "-")
	}
	for i, part := range parts {
		w := word{text: token, key: fold(part), stem: stem(fold(part)), kind: kindOfWord(part, startsSentence && i == 0)}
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

// readNumber returns the number that the tokens start with, and how many it takes, or 0.
func readNumber(tokens []string) (_ number, length int) {
	at := func(i int) string {
		if i >= len(tokens) {
			return ""
		}
		return strings.TrimSuffix(strings.Trim(fold(tokens[i]), "`"), "'s")
	}
	first := versionPrefix.ReplaceAllString(at(0), "$1")
	key, length := spelledNumber(at)
	if plain := plainNumber.FindStringSubmatch(first); plain != nil && (plain[2] == "" || units[plain[2]] != "") {
		key, length = strings.TrimSpace(strings.ReplaceAll(plain[1], ",", "")+" "+units[plain[2]]), 1
	} else if strings.ContainsFunc(first, unicode.IsNumber) {
		return number{tokens[0], first}, 1
	}
	switch {
	case length > 0 && !strings.Contains(key, " ") && units[at(length)] != "":
		key, length = key+" "+units[at(length)], length+1
	case length > 0:
	case (first == "every" || first == "each") && slices.Contains(periods, at(1)):
		key, length = "every "+at(1), 2
	case numberLike[first] != "":
		key, length = numberLike[first], 1
	}
	return number{strings.Join(tokens[:length], " "), key}, length
}

// spelledNumber reads English number words, such as "twenty-five", "two hundred" or "three-day", from the tokens that at returns.
func spelledNumber(at func(int) string) (key string, length int) {
	var total, part int64
	const longest = 6 // tokens, which keeps the value within an int64
	for ; length < longest; length++ {
		nextTotal, nextPart := total, part
		for i, name := range strings.SplitN(at(length), "-", 3) {
			switch value, known := numberWords[name]; {
			case !known && i > 0 && units[name] != "":
				return strconv.FormatInt(nextTotal+nextPart, 10) + " " + units[name], length + 1
			case !known, value < 100 && nextPart%100 > 0 && (nextPart%10 > 0 || nextPart%100 < 20 || value > 9):
				return strconv.FormatInt(total+part, 10), length
			case value < 100:
				nextPart += value
			case value == 100:
				nextPart = max(nextPart, 1) * value
			default:
				nextTotal, nextPart = nextTotal+max(nextPart, 1)*value, 0
			}
		}
		total, part = nextTotal, nextPart
	}
	return strconv.FormatInt(total+part, 10), length
}
