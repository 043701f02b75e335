package keyword

import (
	"maps"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/language"
)

// An inverter collects the postings of each term from documents given in order.
type inverter struct {
	terms   map[term]*postings
	total   int
	entries []string // of the vocabulary, with repeats
}

// An indexedSpelling has the terms that a word gets in a document and not in a query.
type indexedSpelling struct {
	forms    []string // see plainForms
	written  []term   // of the forms that the vocabulary has beside their stems
	language language.Language
	stems    []term // in that language
}

func buildSegment(docs []Document) *segment {
	words := newAnalyzer()
	inverted := inverter{terms: map[term]*postings{}}
	lengths := make([]uint32, len(docs))
	for i, doc := range docs {
		for _, t := range words.analyze(doc.Text) {
			inverted.count(t.term, ordinal(i))
			if t.role.countsTowardsLength() {
				lengths[i]++
			}
		}
		in := language.Of(doc.Text)
		inverted.countSpellings(words.spelled, in, ordinal(i))
		for _, tag := range doc.Tags {
			for _, t := range words.analyze(tag) {
				inverted.count(t.term, ordinal(i))
			}
			inverted.countSpellings(words.spelled, in, ordinal(i))
		}
	}
	s := newSegment(len(docs), len(inverted.terms), inverted.total)
	for i, doc := range docs {
		// A document of stop words alone still has a length, so the mean is never zero.
		s.appendDocument(doc.ID, max(lengths[i], 1))
	}
	for _, t := range slices.Sorted(maps.Keys(inverted.terms)) {
		s.appendPostings(*inverted.terms[t], 0)
		s.endTerm(t)
	}
	slices.Sort(inverted.entries)
	s.vocabulary = newVocabulary(slices.Compact(inverted.entries))
	return s.seal()
}

func (v *inverter) countSpellings(spelled []*spelling, in language.Language, doc ordinal) {
	if !in.Foreign() {
		in = language.Unknown
	}
	for _, s := range spelled {
		if s.indexed == nil {
			s.indexed = v.list(s.written)
			s.indexed.stemIn(in)
		} else if s.indexed.language != in {
			s.indexed.stemIn(in)
		}
		for _, t := range s.indexed.written {
			v.count(t, doc)
		}
		for _, t := range s.indexed.stems {
			v.count(t, doc)
		}
	}
}

// list adds a word to the vocabulary. A plural is near enough to its stem to need no entry of its own.
func (v *inverter) list(word string) *indexedSpelling {
	s := &indexedSpelling{forms: plainForms(word)}
	for _, form := range s.forms {
		stemmed := stem(form)
		if v.entries = append(v.entries, stemmed); form != stemmed && form != stemmed+"s" {
			v.entries, s.written = append(v.entries, form+asWritten), append(s.written, termOf(form+asWritten))
		}
	}
	return s
}

func (s *indexedSpelling) stemIn(in language.Language) {
	s.language, s.stems = in, s.stems[:0]
	for _, form := range s.forms {
		if t, found := textStem(form, in); found {
			s.stems = append(s.stems, t)
		}
	}
}

func (v *inverter) count(t term, doc ordinal) {
	p := v.terms[t]
	if p == nil {
		p = &postings{}
		v.terms[t] = p
	}
	if last := len(p.docs) - 1; last < 0 || p.docs[last] != doc {
		p.docs, p.counts = append(p.docs, doc), append(p.counts, 1)
		v.total++
	} else if p.counts[last] < math.MaxUint8 {
		p.counts[last]++
	}
}
