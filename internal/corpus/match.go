package corpus

import (
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

// wordsWeight is what all of a query's words add to the cosine of a sentence's window.
const wordsWeight = 0.6

// Match returns the sentence of m's content that best matches a query, by keyword and by meaning, or the zero span if none does.
// A sentence of more than so many characters counts as several. The windows are the parts of m.Passage()
// that its last vectors stand for; without them, or without the query's vector, only keywords count.
func (s *Snapshot) Match(m *memory.Memory, query string, vector []int16, windows []memory.Span, chars int) (best memory.Span) {
	text := []rune(m.Content)
	spans := sentences(text, chars)
	documents := make([]keyword.Document, len(spans))
	for i, span := range spans {
		documents[i] = keyword.Document{ID: int64(i + 1), Text: string(text[span.Start:span.End])}
	}
	scores := s.windowScores(m, vector, windows, spans)
	words, index := keyword.ParseQuery(query), keyword.Index{}.Add(documents)
	hits, full := index.TopK(words, len(spans), nil), index.FullScore(words)
	for _, hit := range hits {
		scores[hit.ID-1] += wordsWeight * hit.Score / max(full, hits[0].Score)
	}
	most := 0.0
	for i, score := range scores {
		if score > most {
			best, most = spans[i], score
		}
	}
	return best
}

// windowScores gives each sentence the best cosine of the windows that are mostly in it, or that it is mostly in.
func (s *Snapshot) windowScores(m *memory.Memory, vector []int16, windows, sentences []memory.Span) []float64 {
	scores, vectors := make([]float64, len(sentences)), s.Embedding(m.ID)
	if vector == nil || len(windows) < 2 || len(windows) > len(vectors) {
		return scores
	}
	vectors = vectors[len(vectors)-len(windows):]
	heading, first := len([]rune(m.Passage()))-len([]rune(m.Content)), 0
	for w, window := range windows {
		start, end, cosine := window.Start-heading, window.End-heading, vec.Cosine(vector, vectors[w])
		for first < len(sentences) && sentences[first].End <= start {
			first++
		}
		for i := first; i < len(sentences) && sentences[i].Start < end; i++ {
			if span := sentences[i]; 2*(min(end, span.End)-max(start, span.Start)) >= min(end-start, span.End-span.Start) {
				scores[i] = max(scores[i], cosine)
			}
		}
	}
	return scores
}

// sentences cuts a text after each sentence and line, and a longer one after at most so many characters, between words if it can.
func sentences(text []rune, chars int) (spans []memory.Span) {
	ends := func(at int) bool {
		return strings.ContainsRune("\n。！？", text[at-1]) || strings.ContainsRune(".!?", text[at-1]) && unicode.IsSpace(text[at])
	}
	for start := 0; start < len(text); {
		if unicode.IsSpace(text[start]) {
			start++
			continue
		}
		end, space := start+1, 0
		for ; end < len(text) && !ends(end); end++ {
			if unicode.IsSpace(text[end]) {
				space = end
			}
			if end-start >= chars {
				if space > start+chars/2 {
					end = space
				}
				break
			}
		}
		spans, start = append(spans, memory.Span{Start: start, End: end}), end
	}
	return spans
}
