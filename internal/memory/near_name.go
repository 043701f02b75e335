package memory

import (
	"cmp"
	"slices"
	"strings"
)

var nameSeparators = strings.NewReplacer("-", " ", "_", " ")

// NearNames returns the valid names that a typo may have turned into the given one, the nearest first:
// by other separators, a wrong letter in four, or words added, left out or swapped.
func NearNames(given string, names []string) []string {
	wordsOf := func(name string) []string { return strings.Fields(nameSeparators.Replace(name)) }
	words, distances := wordsOf(given), map[string]int{}
	letters := strings.Join(words, "")
	var near []string
	for _, name := range names {
		other := wordsOf(name)
		distances[name] = editDistance(letters, strings.Join(other, ""))
		if distances[name] <= max(1, len(letters)/4) || hasAll(words, other) || hasAll(other, words) {
			near = append(near, name)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return near
}

func hasAll(words, wanted []string) bool {
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

// editDistance counts the bytes to insert, delete, replace or swap with the next.
func editDistance(a, b string) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		twoBack, previous, row = previous, row, twoBack
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(previous[j], previous[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoBack[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
