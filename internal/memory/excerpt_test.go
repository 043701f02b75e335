package memory

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAnExcerptHoldsWhatItIsToKeep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.RuneFrom([]rune("abcdefя猫 \n")), 1, 200).Draw(t, "text")
		start := rapid.IntRange(0, len(text)-1).Draw(t, "start")
		end, chars := rapid.IntRange(start, len(text)).Draw(t, "end"), rapid.IntRange(1, 200).Draw(t, "chars")
		got := Excerpt(string(text), Span{start, end}, chars)
		if utf8.RuneCountInString(got) > chars || !strings.Contains(string(text), strings.Trim(got, "…")) ||
			end-start <= chars-2 && !strings.Contains(got, string(text[start:end])) {
			t.Fatalf("got %q", got)
		}
	})
}
