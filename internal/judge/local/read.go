package local

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	stemmer "github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const longestPhrase = 4

var (
	// A token is a word with its inner punctuation (db.host, 10:30, -2.5, C#), or one sign.
	tokenPattern = regexp.MustCompile(`[-+/#@.~]?[\pL\pN_][\pL\pN\pM_]*(?:(?:[-./@']|://)[\pL\pN_][\pL\pN\pM_]*|[:,]\d[\pL\pN]*)*[+#]*|[\n.!?;:,&%\pS]`)
	withUnit     = regexp.MustCompile(`^(-?[\d.,:]*\d)-?(\pL+)$`)
	contractions = strings.NewReplacer("can't", "can not", "Can't", "can not", "cannot", "can not", "won't", "will not",
		"n't", " not", "'re ", " are ", "'m ", " am ", "'ve ", " have ", "'ll ", " will ", "'d ", " would ",
		"it's", "it is", "It's", "it is", "here's", "here is", "!=", " not = ")
)

// read splits a text into sentences of classified words.
func read(text string) (sentences []phrase) {
	text = contractions.Replace(strings.ReplaceAll(norm.NFKC.String(text), "’", "'"))
	var sentence phrase
	for _, token := range append(tokenPattern.FindAllString(text, -1), "\n") {
		switch {
		case token == "`", token == "." && len(sentence) > 0 && sentence[len(sentence)-1].abbreviated():
		case !strings.Contains("\n.!?;", token):
			sentence = append(sentence, wordsOf(token, sentence)...)
		case len(sentence) > 0:
			if token == "?" || sentence[0].in(asking) && !sentence[:min(2, len(sentence))].has(negation) {
				sentence = append(sentence, word{text: "?", stem: "?", class: hedge})
			}
			sentences, sentence = append(sentences, markNew(markNouns(joinPhrases(joinNames(sentence))))), nil
		}
	}
	return sentences
}

func (w word) abbreviated() bool {
	return w.in(abbreviation) && (w.is(proper) || !w.is(unit)) || len(w.text) == 1 && w.is(proper)
}

// wordsOf classifies a token, which is two words if it is a number with its unit.
func wordsOf(token string, before phrase) phrase {
	if parts := withUnit.FindStringSubmatch(token); parts != nil {
		if u := classify(strings.ToLower(parts[2]), true); u.is(unit) {
			return phrase{classify(parts[1], false), u}
		}
	}
	if number, rest, found := strings.Cut(token, "-"); found { // three-week
		if n, u := classify(number, false), classify(rest, true); n.is(numeral) && u.is(unit) {
			return phrase{n, u}
		}
	}
	w := classify(token, len(before) > 0 && before[len(before)-1].is(numeral))
	if len(before) > 0 && token == "May" {
		w.class = month | listed
	}
	if len(before) == 0 && w.is(listed) && !w.is(city|country) && token[1:] == strings.ToLower(token[1:]) { // any sentence starts with a capital
		w.class &^= proper
	}
	if len(before) > 0 && token == "A" { // a label, as in "plan A"
		w.class = proper
	}
	return phrase{w}
}

func classify(token string, afterNumber bool) word {
	text, owns := strings.CutSuffix(strings.ToLower(token), "'s")
	w := word{text: text, stem: stem(text), class: vocabulary().classes[text]}
	w.stem = cmp.Or(vocabulary().stems[w.stem], w.stem)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(token, "-+v~"))
	switch {
	case text == "am" && afterNumber:
		w.class = unit | clock
	case unicode.IsDigit(first):
		w.class |= numeral
		if strings.Contains(text, ":") {
			w.class |= clock
		}
	case strings.ToLower(token) != token, strings.ContainsAny(text, "-_./@#0123456789"):
		w.class |= proper
	}
	if w.is(unit) && !w.is(money|clock) && !afterNumber {
		w.class &^= unit | span | bytes | mass
	}
	if !afterNumber && strings.ContainsAny(text, "_.") { // max_connections, db.port
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '_' || r == '.' }) {
			w.class |= vocabulary().classes[part] & (attribute | setting)
		}
	}
	if owns {
		w.class |= possessive
	}
	return w
}

func stem(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return text
	}
	env := snowballstem.NewEnv(text)
	stemmer.Stem(env)
	if stemmed := env.Current(); strings.HasSuffix(text, "ry") { // expiry, expires
		return strings.TrimSuffix(stemmed, "i")
	}
	return env.Current()
}

// joinPhrases makes one word of each listed phrase, the longest first.
func joinPhrases(words phrase) (joined phrase) {
	for i := 0; i < len(words); {
		w, length, text := words[i], 1, words[i].text
		for n := 2; n <= longestPhrase && i+n <= len(words); n++ {
			text += " " + words[i+n-1].text
			if classes := vocabulary().classes[text]; classes != 0 {
				w, length = word{text: text, stem: text, class: classes | w.class&proper}, n
			}
		}
		joined, i = append(joined, w), i+length
	}
	return joined
}

// markNouns takes the verb's classes from the likes of "return" in "the tax return is due".
func markNouns(sentence phrase) phrase {
	if at := sentence.mainVerb(); at < len(sentence) && !sentence[:at].has(personal) {
		for i, w := range sentence[:at] {
			if w.is(verb) && !w.endsInS() && w.text != "can" {
				sentence[i].class &^= many
			}
		}
	}
	return sentence
}

// joinNames takes the ampersand out of "Lee & Sons", where it starts no second claim.
func joinNames(sentence phrase) (joined phrase) {
	for i, w := range sentence {
		inName := w.text == "&" && i > 1 && i+1 < len(sentence) && sentence[i-1].is(proper) && sentence[i+1].is(proper)
		if !inName {
			joined = append(joined, w)
		}
	}
	return joined
}

// markNew reads "new" as a cue in "Ann's new address is ...". Elsewhere it tells siblings apart.
func markNew(sentence phrase) phrase {
	subject := sentence.subject()
	if i := subject.find(word{stem: "new"}); i > 0 && subject[i-1].is(possessive|article) && len(subject[i+1:].until(preposition)) > 0 && subject[i+1:].until(preposition).all(attribute) {
		sentence[i].class = filler | cue | listed
	}
	return sentence
}

// inEnglish wants some sign of English and none of another language. Names may be in any.
func inEnglish(p phrase) bool {
	accented := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	alien := p[0].in(foreign) || slices.ContainsFunc(p.without(proper), func(w word) bool {
		return w.in(foreign) || strings.ContainsFunc(w.text, accented)
	})
	var known phrase
	for _, w := range p.only(listed).without(unit) {
		if len(w.text) > 1 && known.find(w) < 0 {
			known = append(known, w)
		}
	}
	assigns := slices.ContainsFunc(p, func(w word) bool { return w.text == "=" })
	return !alien && (assigns || len(known) >= 2 || known.hasAny(english) || known.has(verb) || len(known) > 0 && p.has(possessive))
}
