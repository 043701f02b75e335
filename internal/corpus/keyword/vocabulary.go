package keyword

import (
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortestListed is the fewest letters of a word that has near matches.
const shortestListed = 3

// asWritten ends an entry that is a word with its ending, where the others are stems.
const asWritten = "="

// A vocabulary is a segment's words in ascending order. Each entry has postings of its own, under
// termOf(entry), so a document is found by its own spelling of a word and never by another's.
type vocabulary struct {
	text string
	ends []uint32 // of each entry in text
}

// newVocabulary takes ascending entries.
func newVocabulary(entries []string) vocabulary {
	v := vocabulary{strings.Clone(strings.Join(entries, "")), make([]uint32, len(entries))}
	end := 0
	for i, entry := range entries {
		end += len(entry)
		v.ends[i] = uint32(end)
	}
	return v
}

func (v vocabulary) at(i int) string {
	if i == 0 {
		return v.text[:v.ends[0]]
	}
	return v.text[v.ends[i-1]:v.ends[i]]
}

// span returns the places of the entries with that prefix, as a half-open range.
func (v vocabulary) span(prefix string) (from, to int) {
	from = sort.Search(len(v.ends), func(i int) bool { return v.at(i) >= prefix })
	return from, from + sort.Search(len(v.ends)-from, func(i int) bool { return !strings.HasPrefix(v.at(from+i), prefix) })
}

// starting yields the entries with that prefix.
func (v vocabulary) starting(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		i := sort.Search(len(v.ends), func(i int) bool { return v.at(i) >= prefix })
		for i < len(v.ends) && strings.HasPrefix(v.at(i), prefix) && yield(v.at(i)) {
			i++
		}
	}
}

func (v vocabulary) union(other vocabulary) vocabulary {
	entries, j := make([]string, 0, len(v.ends)+len(other.ends)), 0
	for entry := range v.starting("") {
		for ; j < len(other.ends) && other.at(j) <= entry; j++ {
			if other.at(j) != entry {
				entries = append(entries, other.at(j))
			}
		}
		entries = append(entries, entry)
	}
	for ; j < len(other.ends); j++ {
		entries = append(entries, other.at(j))
	}
	return newVocabulary(entries)
}

// heldBy returns the entries that have postings in s.
func (v vocabulary) heldBy(s *segment) vocabulary {
	var entries []string
	for entry := range v.starting("") {
		if len(s.lookup(termOf(entry)).docs) > 0 {
			entries = append(entries, entry)
		}
	}
	return newVocabulary(entries)
}

// plainForm returns a word folded if it is made of letters alone, and otherwise "". So no number, version or hash has one.
func plainForm(word string) string {
	if len(word) > maxWordBytes || utf8.RuneCountInString(word) < shortestListed ||
		strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		return ""
	}
	if folded := foldCase(word); !stopWords[folded] {
		return folded
	}
	return ""
}

// plainForms returns those of a word and of its parts.
func plainForms(word string) (forms []string) {
	if len(word) > maxWordBytes || hashTokens(word) != nil {
		return nil
	}
	for _, part := range append(wordParts(word), word) {
		if form := plainForm(part); form != "" {
			forms = append(forms, form)
		}
	}
	return forms
}
