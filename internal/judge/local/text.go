package local

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A text is a fact's words, as written.
type text []word

type word struct {
	written, folded string
	opensSentence   bool
}

var (
	// A word may hold the marks of a path, a version, a time or an identifier. Each ideograph is a word.
	wordPattern   = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|\pL+['’]\pL\pL?\b|(?:\B-\d|[\pL\pM\pN_])[\pL\pM\pN_]*(?:[./:@][\pL\pM\pN_]+|,\d{3}\b)*[+#]*`)
	numberPattern = regexp.MustCompile(`(?:^-)?\d+(?:[.:]\d+)*`)
	// numerals lets "two" stand for 2. "One" is as often no number, so it is never a detail, though it can supply one.
	numerals = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
)

func read(fact string) (words text) {
	last := 0
	for _, at := range wordPattern.FindAllStringIndex(fact, -1) {
		written, _, _ := strings.Cut(strings.ReplaceAll(fact[at[0]:at[1]], "’", "'"), "'s")
		opens := len(words) == 0 || strings.ContainsAny(fact[last:at[0]], ".!?:\n")
		words, last = append(words, word{written, strings.ToLower(written), opens}), at[1]
	}
	return words
}

func (t text) folded() []string {
	folded := make([]string, len(t))
	for i, w := range t {
		folded[i] = w.folded
	}
	return folded
}

// overlap is the share of both texts' different words that are in both.
func (t text) overlap(other text) float64 {
	distinct := func(words []string) float64 { return float64(len(slices.Compact(slices.Sorted(slices.Values(words))))) }
	a, b := t.folded(), other.folded()
	either := distinct(slices.Concat(a, b))
	return (distinct(a) + distinct(b) - either) / max(either, 1)
}

// latin reports whether the text is in the script that the model was trained on.
func (t text) latin() bool {
	return !slices.ContainsFunc(t, func(w word) bool {
		return strings.ContainsFunc(w.written, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
	})
}

// covers reports whether t has every number and name of other. It is the guard on a restatement,
// since the model reads those least exactly.
func (t text) covers(other text) bool {
	words, numbers := t.folded(), t.numbers()
	if slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(other.folded()))) {
		return false // the same words in another order may have changed roles
	}
	for _, number := range other.numbers() {
		if number != "one" && !slices.Contains(numbers, number) && (number != "1" || !slices.Contains(numbers, "one")) {
			return false
		}
	}
	for i, w := range other {
		if other.isName(i, t) && !slices.ContainsFunc(words, func(own string) bool { return sameName(own, w.folded) }) {
			return false
		}
	}
	return true
}

func (t text) numbers() (numbers []string) {
	for _, w := range t {
		switch value := slices.Index(numerals, w.folded); {
		case value == 1:
			numbers = append(numbers, w.folded)
		case value >= 0:
			numbers = append(numbers, strconv.Itoa(value))
		}
		for _, number := range numberPattern.FindAllString(strings.ReplaceAll(w.folded, ",", ""), -1) {
			numbers = append(numbers, strings.TrimSuffix(number, ":00"))
		}
	}
	return numbers
}

// isName reports whether word i is a name or an identifier. A capital that opens a sentence
// shows one only if the other text has another capitalised word before the same next word.
func (t text) isName(i int, other text) bool {
	w := t[i]
	switch {
	case len(w.written) < 2 || unicode.IsDigit(rune(w.written[0])) || strings.HasPrefix(w.written, "I'"):
		return false
	case strings.ContainsAny(w.written, "./@_+#") || strings.ContainsFunc(w.written[1:], unicode.IsUpper):
		return true
	case w.written == w.folded || !w.opensSentence:
		return w.written != w.folded
	}
	return i == 0 && min(len(t), len(other)) > 1 && other[0].written != other[0].folded && other[1].folded == t[1].folded
}

// sameName lets a plural stand for its singular, as in "Friday" and "Fridays".
func sameName(a, b string) bool { return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s") }
