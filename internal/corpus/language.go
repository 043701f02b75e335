package corpus

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/memweir/memweir/internal/language"
	"github.com/memweir/memweir/internal/memory"
)

// languageSample is how many memories stand for a store's text.
const languageSample = 32

// A LanguageMix counts the memories of a sample by language. Those too terse to tell are in neither count.
type LanguageMix struct{ English, Foreign, Sampled int }

// MostlyForeign reports whether most of the text is not English.
func (m LanguageMix) MostlyForeign() bool { return m.Foreign > m.English && 3*m.Foreign >= m.Sampled }

// Languages samples the active memories that a caller may read, evenly by age, at a cost that does not follow the store's size.
func (s *Snapshot) Languages(reader memory.Caller) (mix LanguageMix) {
	const lookAhead = 16 // from each place, past memories that do not count
	count := s.Len()
	for from, step := 0, (count+languageSample-1)/languageSample; from < count; from += step {
		for i := from; i < min(from+min(step, lookAhead), count); i++ {
			if m := s.nth(i); m.Content != "" && m.State() == memory.Active && reader.MayRead(m) {
				mix.count(languageOf(m.Content))
				break
			}
		}
	}
	return mix
}

// sampledLanguages goes by the hash of a text. Each search samples much the same memories.
var sampledLanguages, _ = lru.New[uint64, language.Language](32 * languageSample) // only a size below 1 is an error

func languageOf(text string) language.Language {
	hash := hashOf(text)
	l, known := sampledLanguages.Get(hash)
	if !known {
		l = language.Of(text)
		sampledLanguages.Add(hash, l)
	}
	return l
}

// nth counts the file's memories first, and then those added since.
func (s *Snapshot) nth(n int) *memory.Memory {
	t := &s.memories
	if n < len(t.stored) {
		return s.Get(t.stored[n])
	}
	change, _ := t.changes.GetAt(n - len(t.stored) + t.masked.Len())
	return change.value
}

func (m *LanguageMix) count(l language.Language) {
	m.Sampled++
	if l.Foreign() {
		m.Foreign++
	} else if l == language.English {
		m.English++
	}
}

// IsForeign reports whether a query is known not to be in English.
func IsForeign(query string) bool { return language.Of(query).Foreign() }
