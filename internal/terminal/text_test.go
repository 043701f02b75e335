package terminal

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAnyTextIsMadeSafe(t *testing.T) {
	hostile := rapid.RuneFrom([]rune("\x00\a\b\t\n\r\x1b\x7f\u0085\u009b\u2028\u202e\u2066\\\"é备"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(hostile), rapid.Just("\x9b\xff")).Draw(t, "text")
		if line := Excerpt(text); !utf8.ValidString(line) || strings.ContainsAny(line, "\x00\a\b\t\n\r\x1b\x7f\u0085\u009b\u2028\u202e\u2066") {
			t.Fatalf("excerpt gave %q", line)
		}
		if !strings.ContainsFunc(text, unsafeRune) && utf8.ValidString(text) && Text(text) != text {
			t.Fatalf("harmless text became %q", Text(text))
		}
	})
}

func TestColumnsFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(2, 160).Draw(t, "width")
		left, right := rapid.StringMatching(`[a語 \n]{0,200}`).Draw(t, "left"), rapid.StringMatching(`[b語 \x1b]{0,200}`).Draw(t, "right")
		var out strings.Builder
		SideBySide(&out, width, []string{left}, []string{right})
		for line := range strings.SplitSeq(out.String(), "\n") {
			if len([]rune(line))+strings.Count(line, "語") > width || strings.Contains(line, "\x1b") {
				t.Fatalf("bad line %q", line)
			}
		}
		if strings.Count(out.String(), "語") != strings.Count(left+right, "語") {
			t.Fatalf("text was lost in %q", out.String())
		}
	})
}
