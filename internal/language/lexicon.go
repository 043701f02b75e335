package language

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed words.txt
var wordLists string

// A wordList is words.txt. It refers to a language by its index in languages, where English is first.
type wordList struct {
	languages []Language
	function  map[Language][]string
	words     map[string][]int
	letters   map[rune][]int
	endings   []ending

	shared, loans, particles, openers map[string]bool
}

type ending struct {
	suffix   string
	language int
}

var lexicon = sync.OnceValue(func() *wordList {
	l := &wordList{function: map[Language][]string{}, words: map[string][]int{}, letters: map[rune][]int{},
		shared: map[string]bool{}, loans: map[string]bool{}, particles: map[string]bool{}, openers: map[string]bool{}}
	sets := map[string]map[string]bool{"shared": l.shared, "loans": l.loans, "particles": l.particles, "openers": l.openers}
	for line := range strings.Lines(wordLists) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0 || fields[0] == "#":
		case sets[fields[0]] != nil:
			for _, entry := range fields[2:] {
				sets[fields[0]][entry] = true
			}
		default:
			l.add(Language(fields[0]), fields[1], fields[2:])
		}
	}
	return l
})

func (l *wordList) add(language Language, kind string, entries []string) {
	if !slices.Contains(l.languages, language) {
		l.languages = append(l.languages, language)
	}
	index := l.index(language)
	if kind == "function" {
		l.function[language] = entries
	}
	for _, entry := range entries {
		switch kind {
		case "letters":
			for _, r := range entry {
				l.letters[r] = append(l.letters[r], index)
			}
		case "endings":
			l.endings = append(l.endings, ending{entry, index})
		default:
			l.words[entry] = append(l.words[entry], index)
		}
	}
}

func (l *wordList) index(language Language) int { return slices.Index(l.languages, language) }

// weigh adds a lower-case word's evidence to the score of each language.
func (l *wordList) weigh(word string, scores []int) {
	if listed := l.words[word]; listed != nil {
		for _, i := range listed {
			if l.shared[word] && l.languages[i] != English {
				scores[i] += weak
			} else {
				scores[i] += strong
			}
		}
		return
	}
	if !l.weighEnding(word, scores) && !isASCII(word) && !l.loans[word] && utf8.RuneCountInString(word) > 1 {
		for _, i := range l.byLetter(word) {
			scores[i] += strong
		}
	}
}

func (l *wordList) weighEnding(word string, scores []int) (found bool) {
	if len(word) < shortestInflected {
		return false
	}
	for _, e := range l.endings {
		if strings.HasSuffix(word, e.suffix) {
			scores[e.language], found = scores[e.language]+strong, true
		}
	}
	return found
}

// byLetter returns the languages that use a word's first letter beyond ASCII.
func (l *wordList) byLetter(word string) []int {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(word, func(r rune) bool { return r < utf8.RuneSelf }))
	switch {
	case l.letters[r] != nil:
		return l.letters[r]
	case unicode.Is(unicode.Cyrillic, r):
		return []int{l.index(Russian)}
	}
	return []int{l.index(Other)}
}
