package corpus

import "github.com/memweir/memweir/internal/memory"

// ScoredAmong returns the snapshot with keyword scores that go by the readable memories alone, since a word's
// weight would otherwise tell how many others hold it. Queries must accept no other memory. The first one reads every memory.
func (s *Snapshot) ScoredAmong(readable func(*memory.Memory) bool) *Snapshot {
	view := *s
	view.text = s.text.ScoredAmong(func(yield func(int64) bool) {
		for m := range s.All() {
			if readable(m) && !yield(m.ID) {
				return
			}
		}
	})
	return &view
}
