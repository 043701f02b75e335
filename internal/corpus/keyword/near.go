package keyword

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// The fewest letters that a query's word needs for each kind of near match. A shorter one is near too many others.
const (
	leastForPrefix      = 4 // or shortestListed, for a query's only word
	leastForInflection  = 4 // of the stem
	leastForTypo        = 5
	leastForFirstLetter = 6
	leastForTwoTypos    = 9
)

// nearWords finds the entries of vocabularies that one word of a query may have meant.
type nearWords struct {
	word    string
	alone   bool // it is the query's only word
	english bool // the query is known to be
	weights map[string]float64
}

type nearEntry struct {
	entry  string
	weight float64
}

func (n nearWords) possible() bool {
	return n.alone || utf8.RuneCountInString(n.word) >= leastForPrefix
}

func (n nearWords) in(x Index) (entries []nearEntry) {
	n.weights = map[string]float64{}
	stemmed := stem(n.word)
	x.segments = slices.DeleteFunc(slices.Clone(x.segments), x.skips)
	for _, s := range x.segments {
		for entry := range s.vocabulary.starting(n.word) {
			n.offer(entry, prefixWeight)
		}
		n.addTypos(s.vocabulary, n.word, stemmed)
	}
	n.addFirstLetterTypos(x)
	if !n.english {
		n.addInflections(x)
	}
	for entry, weight := range n.weights {
		entries = append(entries, nearEntry{entry, weight})
	}
	return entries
}

func (n nearWords) offer(entry string, weight float64) {
	n.weights[entry] = max(n.weights[entry], weight)
}

// addTypos reads the entries with the word's first letter. Two typos need its first two.
func (n nearWords) addTypos(v vocabulary, word, stemmed string) {
	letters := utf8.RuneCountInString(word)
	if letters < leastForTypo {
		return
	}
	if stemmed == word || len(stemmed) < leastForTypo {
		stemmed = ""
	}
	start, slack := firstLetters(word, 2), len(word)/letters // in bytes, of one typo
	oneTypoApart := func(a, b string) bool { return bytesApart(a, b) <= slack && withinEdits(a, b, 1) }
	from, to := v.span(firstLetters(word, 1))
	fromStart, toStart := v.span(start)
	end, stemEnd := lastTwoBytes(word), lastTwoBytes(cmp.Or(stemmed, word))
	for i := from; i < to; i++ {
		entry := v.at(i)
		spelled := strings.TrimSuffix(entry, asWritten)
		// One edit leaves a word's first two letters or its last two.
		if last := lastTwoBytes(spelled); (i < fromStart || i >= toStart) && last != end && last != stemEnd {
			continue
		}
		switch {
		case oneTypoApart(word, spelled), stemmed != "" && spelled == entry && oneTypoApart(stemmed, entry):
			n.offer(entry, typoWeight)
		case letters >= leastForTwoTypos && strings.HasPrefix(entry, start) && bytesApart(word, spelled) <= 2*slack && withinEdits(word, spelled, 2):
			n.offer(entry, twoTyposWeight)
		}
	}
}

func lastTwoBytes(word string) [2]byte {
	return [2]byte{word[max(0, len(word)-2)], word[len(word)-1]}
}

func bytesApart(a, b string) int { return max(len(a)-len(b), len(b)-len(a)) }

// addFirstLetterTypos looks up each word that differs in its first letter, which would otherwise take a pass over all entries.
func (n nearWords) addFirstLetterTypos(x Index) {
	if utf8.RuneCountInString(n.word) < leastForFirstLetter {
		return
	}
	first, two := firstLetters(n.word, 1), firstLetters(n.word, 2)
	rest := n.word[len(first):]
	guesses := []string{rest, two[len(first):] + first + n.word[len(two):]}
	for letter := 'a'; letter <= 'z' && isASCII(n.word); letter++ {
		guesses = append(guesses, string(letter)+rest, string(letter)+n.word)
	}
	for _, guess := range guesses {
		for _, entry := range slices.Compact([]string{guess + asWritten, guess, strings.TrimSuffix(guess, "s")}) {
			if x.has(termOf(entry)) {
				n.offer(entry, twoTyposWeight)
			}
		}
	}
}

// addInflections finds the word's other forms in texts that were too short to tell their language.
func (n nearWords) addInflections(x Index) {
	for _, s := range guessedStemmers {
		stemmed := s.stem(n.word)
		if len(stemmed) < leastForInflection || !s.reads(n.word) {
			continue
		}
		tried := map[string]bool{}
		for _, segment := range x.segments {
			for entry := range segment.vocabulary.starting(stemmed) {
				if !tried[entry] && s.stem(strings.TrimSuffix(entry, asWritten)) == stemmed {
					n.offer(entry, prefixWeight)
				}
				tried[entry] = true
			}
		}
	}
}

func (x Index) has(t term) bool {
	for _, s := range x.segments {
		if len(s.lookup(t).docs) > 0 {
			return true
		}
	}
	return false
}

func firstLetters(word string, count int) string {
	for at := range word {
		if count--; count < 0 {
			return word[:at]
		}
	}
	return word
}

// withinEdits reports whether so many edits turn a into b. An edit adds, drops or changes a letter, or swaps two neighbours.
func withinEdits(a, b string, edits int) bool {
	if edits == 0 {
		return a == b
	}
	x, i := utf8.DecodeRuneInString(a)
	y, j := utf8.DecodeRuneInString(b)
	for i > 0 && j > 0 && x == y {
		a, b = a[i:], b[j:]
		x, i = utf8.DecodeRuneInString(a)
		y, j = utf8.DecodeRuneInString(b)
	}
	switch {
	case i == 0 || j == 0:
		return utf8.RuneCountInString(a+b) <= edits
	case strings.HasPrefix(a[i:], b[:j]) && strings.HasPrefix(b[j:], a[:i]) && withinEdits(a[i+j:], b[i+j:], edits-1):
		return true
	}
	return withinEdits(a[i:], b[j:], edits-1) || withinEdits(a[i:], b, edits-1) || withinEdits(a, b[j:], edits-1)
}
