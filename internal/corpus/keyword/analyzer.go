package keyword

import (
	_ "embed"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

const (
	maxWordBytes = 64 // a longer word is matched whole, neither stemmed nor split
	maxWordParts = 8  // a word with more parts is a hash or a key, whose parts mean nothing
)

// A term is the hash of a word, so it takes eight bytes however long the word is.
type term uint64

func termOf(word string) term { return term(xxhash.Sum64String(word)) }

//go:embed stopwords.txt
var stopWordList string

// Light words say little, which a small store's statistics cannot show. "Go" with a capital is not one.
//
//go:embed lightwords.txt
var lightWordList string

var stopWords, lightWords = wordSet(stopWordList), wordSet(lightWordList)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}

type role uint8

const (
	content    role = iota // counts towards the length of a document
	alternate              // another view of content: a compound or a part of a word
	light                  // content, but weak evidence
	character              // one character of a longer unspaced run, and so weak evidence
	stop                   // searched only when a query has nothing else
	hash                   // content that may be a hash, and so strong evidence
	hashPrefix             // the start of a longer hash
	longPrefix             // a hashPrefix of more than the usual length, and so weak further evidence
	fragment               // a run of letters or digits in a hash, and so weak evidence
)

func (r role) countsTowardsLength() bool { return r == content || r == light || r == hash }

type token struct {
	term term
	role role
}

// A spelling is a word as it is written, with its tokens.
type spelling struct {
	written string
	tokens  []token
	indexed *indexedSpelling // nil until an inverter has met it
}

// An analyzer turns documents and queries alike into tokens. It is not safe for concurrent use.
type analyzer struct {
	tokens  []token
	spelled []*spelling          // the last text's words in scripts with spaces
	words   map[string]*spelling // each spelling is folded, split and stemmed once
}

func newAnalyzer() *analyzer { return &analyzer{words: map[string]*spelling{}} }

// analyze returns the tokens of text, which are valid until the next call.
func (a *analyzer) analyze(text string) []token {
	a.tokens, a.spelled = a.tokens[:0], a.spelled[:0]
	whole := normalize(text)
	for text = whole; text != ""; {
		class, n := classAt(text)
		if startsNegative(text) && allowsSign(whole[:len(whole)-len(text)]) {
			class = spaced
		}
		switch class {
		case spaced:
			n = a.scanCompound(text)
		case unspaced:
			n = a.scanUnspaced(text)
		case symbol:
			n = symbolLen(text)
			a.emit(text[:n], content)
		case separator, mark:
		}
		text = text[n:]
	}
	return a.tokens
}

func (a *analyzer) emit(word string, r role) {
	a.tokens = append(a.tokens, token{termOf(word), r})
}

// scanCompound reads words tied by punctuation and returns the bytes read. It emits each word,
// each adjacent pair and the whole, so "max_retries" is also found inside "http.max_retries".
func (a *analyzer) scanCompound(text string) int {
	for start, previous, words := 0, 0, 1; ; words++ {
		n, clitic := a.scanWord(text[start:])
		end := start + n
		if words > 1 {
			a.emit(foldCase(text[previous:end]), alternate)
		}
		joiner := joinerLen(text[end+clitic:])
		if joiner == 0 {
			if words > 2 {
				a.emit(foldCase(text[:end]), alternate)
			}
			return end + clitic
		}
		previous, start = start, end+clitic+joiner
	}
}

// scanWord reads one word, and returns its length and that of a clitic after it.
func (a *analyzer) scanWord(text string) (n, clitic int) {
	n = len(text) - len(strings.TrimPrefix(text, "-")) // the sign of a negative number
	n += wordLen(text[n:])
	word := text[:n]
	clitic = cliticLen(text[n:])
	if strings.EqualFold(text[n:n+clitic], "'t") {
		word += text[n+1 : n+clitic] // "don't" is "dont", not "Don"
	}
	s := a.words[word]
	if s == nil {
		s = &spelling{written: word, tokens: wordTokens(word)}
		a.words[word] = s
	}
	a.tokens, a.spelled = append(a.tokens, s.tokens...), append(a.spelled, s)
	if sign := signLen(text[n:]); sign > 0 {
		n += sign
		a.emit(foldCase(text[:n]), alternate)
	}
	return n, clitic
}

// scanUnspaced reads a run of a script without spaces, emits its characters and their bigrams,
// and returns the bytes read.
func (a *analyzer) scanUnspaced(text string) int {
	previous, end := 0, 0
	for class := unspaced; class == unspaced; class, _ = classAt(text[end:]) {
		start := end
		end += characterLen(text[start:])
		a.emit(text[start:end], character)
		if start > 0 {
			a.emit(text[previous:end], content)
		}
		previous = start
	}
	if previous == 0 {
		a.tokens[len(a.tokens)-1].role = content
	}
	return end
}

// wordTokens returns the token of a word, followed by those of its parts if it is an identifier.
func wordTokens(word string) []token {
	if tokens := hashTokens(strings.TrimPrefix(word, "-")); tokens != nil { // so long a number is an id, and its sign says little
		return tokens
	}
	if len(word) > maxWordBytes {
		return []token{{termOf(foldCase(word)), content}}
	}
	return append([]token{wordToken(word, content)}, partTokens(word, alternate)...)
}

func partTokens(word string, r role) (tokens []token) {
	for _, part := range wordParts(word) {
		tokens = append(tokens, wordToken(part, r))
	}
	return tokens
}

// wordParts returns nil unless the word is an identifier.
func wordParts(word string) []string {
	if parts := splitIdentifier(word); 1 < len(parts) && len(parts) <= maxWordParts {
		return parts
	}
	return nil
}

func wordToken(word string, r role) token {
	folded := foldCase(word)
	if !stopWords[folded] {
		if r == content && lightWords[word] {
			r = light
		}
		return token{termOf(stem(folded)), r}
	}
	if !isAcronym(word) {
		r = stop
	}
	// The space keeps the stop word "will" apart from the stem of "willing".
	return token{termOf(" " + folded), r}
}

func isAcronym(word string) bool {
	return utf8.RuneCountInString(word) > 1 && word == strings.ToUpper(word)
}
