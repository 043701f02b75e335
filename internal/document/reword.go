package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

const (
	// A new fragment is an old one's new wording from this likeness on: under the same heading, and under another.
	likenessInPlace, likenessMoved = 0.3, 0.6
	// A word that is in more than commonWord of a version's fragments tells none apart. Leaving those out bounds the work.
	commonWord = 32
)

// rewordings returns, by id, the added fragments that take the place of gone ones. fragments are all of the new version's.
// Likeness is the share of words that two have in common, where a word counts for less the more fragments have it.
func rewordings(gone, added, fragments []*memory.Memory) map[int64]*memory.Memory {
	if len(gone) == 0 || len(added) == 0 {
		return nil
	}
	type candidate struct {
		old, next *memory.Memory
		score     float64
	}
	var candidates []candidate
	before, after := newBag(gone), newBag(added)
	kept := newBag(slices.DeleteFunc(slices.Clone(fragments), func(m *memory.Memory) bool { return m.ID >= added[0].ID }))
	weight := func(word string) float64 {
		if count := len(kept.holders[word]) + max(len(before.holders[word]), len(after.holders[word])); count <= commonWord {
			return 1 / float64(count)
		}
		return 0
	}
	oldTotals, newTotals := before.totals(weight), after.totals(weight)
	for _, next := range added {
		shared, heading := before.overlap(after.words[next.ID], weight), next.Metadata.Heading()
		alone := len(kept.under[heading]) == 0 && len(before.under[heading]) == 1 && len(after.under[heading]) == 1
		if alone { // all that a section says has changed
			candidates = append(candidates, candidate{before.under[heading][0], next, 0})
		}
		for id, common := range shared {
			old, least := before.byID[id], likenessMoved
			if old.Metadata.Heading() == heading {
				least = likenessInPlace
			}
			if likeness := 2 * common / (oldTotals[id] + newTotals[next.ID]); likeness >= least {
				candidates = append(candidates, candidate{old, next, likeness - least})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.old.ID, b.old.ID), cmp.Compare(a.next.ID, b.next.ID))
	})
	successors, taken := map[int64]*memory.Memory{}, map[int64]bool{}
	for _, c := range candidates {
		if successors[c.old.ID] == nil && !taken[c.next.ID] {
			successors[c.old.ID], taken[c.next.ID] = c.next, true
		}
	}
	return successors
}

// A bag indexes fragments by their words and headings.
type bag struct {
	byID           map[int64]*memory.Memory
	words          map[int64][]string
	holders, under map[string][]*memory.Memory
}

func newBag(fragments []*memory.Memory) bag {
	b := bag{map[int64]*memory.Memory{}, map[int64][]string{}, map[string][]*memory.Memory{}, map[string][]*memory.Memory{}}
	for _, m := range fragments {
		b.byID[m.ID] = m
		b.words[m.ID] = slices.Compact(slices.Sorted(strings.FieldsSeq(memory.Wording(m.Content))))
		for _, word := range b.words[m.ID] {
			b.holders[word] = append(b.holders[word], m)
		}
		b.under[m.Metadata.Heading()] = append(b.under[m.Metadata.Heading()], m)
	}
	return b
}

func (b bag) totals(weight func(string) float64) map[int64]float64 {
	totals := make(map[int64]float64, len(b.words))
	for id, words := range b.words {
		for _, word := range words {
			totals[id] += weight(word)
		}
	}
	return totals
}

// overlap returns the weight of the words that each fragment has among those.
func (b bag) overlap(words []string, weight func(string) float64) map[int64]float64 {
	shared := map[int64]float64{}
	for _, word := range words {
		if w := weight(word); w > 0 {
			for _, m := range b.holders[word] {
				shared[m.ID] += w
			}
		}
	}
	return shared
}
