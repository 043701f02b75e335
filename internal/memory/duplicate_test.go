package memory

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestWordingIgnoresFormCaseSpacingAndPunctuation(t *testing.T) {
	for _, texts := range [][2]string{
		{"Billing runs on PostgreSQL 16.", "  billing  RUNS on\npostgresql 16"},
		{"Hello, world!", "hello , world ."},
		{"Wait... what?!", "wait ... what"},
		{"caf\u00e9", "CAFE\u0301"},
		{"Пароль сменён", "пароль СМЕНЁН."},
		{"ＡＰＩ ｖ２", "api v2"},
		{"don’t say “yes”", "Don't say yes"},
		{`He said "stop."`, "he said stop"},
		{"数据库备份每天运行。", "数据库 备份 每天运行"},
		{"takes 10ms", "takes 10 ms"},
		{"one — two", "one - two"},
		{"it is −5", "it is -5"},
		{"Steps: build; ship", "steps build ship"},
	} {
		if a, b := Wording(texts[0]), Wording(texts[1]); a != b {
			t.Errorf("%q should be one wording, but give %q and %q", texts, a, b)
		}
	}
}

func TestWordingKeepsWhatCarriesMeaning(t *testing.T) {
	for _, texts := range [][2]string{
		{"it is -5", "it is 5"}, {"uses C#", "uses C"}, {"uses C++", "uses C"},
		{"version 16", "version 18"}, {"1.5", "15"}, {"1.5", "1 5"}, {"1,500", "1.500"}, {".5", "5"},
		{"a != b", "a = b"}, {"a < b", "a > b"}, {"$5", "€5"}, {"5%", "5"},
		{"edit .env", "edit env"}, {"we're", "were"}, {"6' long", `6" long`},
		{"10⁶", "106"}, {"résumé", "resume"}, {"now here", "nowhere"}, {"a b", "b a"},
		{"pass --force", "pass -force"}, {"👍", "👎"}, {"?", "!"},
		{"The delimiter is ';'", "The delimiter is ','"},
		{`Split on ":" first`, `Split on "." first`},
		{"The delimiter is ;", "The delimiter is ,"},
		{"Build from ..", "Build from ."}, {"go build ./...", "go build ./"}, {"std::move", "std.move"},
	} {
		if a := Wording(texts[0]); a == Wording(texts[1]) {
			t.Errorf("%q should differ, but both give %q", texts, a)
		}
	}
}

func TestWordingOfRespelledSentences(t *testing.T) {
	word := rapid.StringMatching(`[a-zéñж]{1,6}|-?[0-9]{1,3}|[a-z][#+]`)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 8).Draw(t, "words")
		var respelled strings.Builder
		for _, w := range words {
			respell := rapid.SampledFrom([]func(string) string{strings.ToUpper, norm.NFD.String, strings.Clone})
			respelled.WriteString(respell.Draw(t, "respell")(w))
			respelled.WriteString(rapid.SampledFrom([]string{" ", "\t\n", "\u00a0", ", ", ". ", "?! "}).Draw(t, "gap"))
		}
		want := Wording(strings.Join(words, " "))
		if got := Wording(respelled.String()); got != want {
			t.Fatalf("%q gives %q, want %q", respelled.String(), got, want)
		}
		i := rapid.IntRange(0, len(words)-1).Draw(t, "changed")
		words[i] += rapid.SampledFrom([]string{"x", "7", "#", "%"}).Draw(t, "suffix")
		if Wording(strings.Join(words, " ")) == want {
			t.Fatalf("%q still gives %q", words, want)
		}
	})
}

func FuzzWording(f *testing.F) {
	for _, seed := range []string{"", "C# is -5.", "cd ..", "';'", "10⁶ cafe\u0301", "数据库。", "\xff"} {
		f.Add(seed)
	}
	asciiDigits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		wording := Wording(text)
		if !utf8.ValidString(wording) {
			t.Fatalf("%q is not UTF-8", wording)
		}
		if Wording(text+" 1") == Wording(text+" 2") {
			t.Fatalf("a number after %q is lost", text)
		}
		if len(asciiDigits(wording)) < len(asciiDigits(text)) {
			t.Fatalf("%q lost a digit of %q", wording, text)
		}
	})
}
