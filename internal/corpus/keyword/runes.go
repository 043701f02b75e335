package keyword

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type runeClass uint8

const (
	separator runeClass = iota
	spaced              // a digit, or a letter of a script that puts spaces between words
	unspaced            // a letter of a script that does not
	mark
	symbol
)

// Hangul has spaces, but its particles attach to the word, so bigrams serve it too.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Yi,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
	unicode.Tai_Le, unicode.New_Tai_Lue, unicode.Tai_Tham, unicode.Javanese, unicode.Balinese,
}

// classAt returns the class and size of the first rune; the end of text is a separator.
func classAt(text string) (class runeClass, size int) {
	if text == "" {
		return separator, 0
	}
	if text[0] < utf8.RuneSelf {
		if isASCIIAlphanumeric(text[0]) {
			return spaced, 1
		}
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text)
	return classOf(r), size
}

func isASCIIAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLetter(r), unicode.IsNumber(r):
		if r == 'ー' || unicode.In(r, unspacedScripts...) {
			return unspaced
		}
		return spaced
	case unicode.IsMark(r):
		return mark
	case unicode.In(r, unicode.So, unicode.Sc, unicode.Sm), isPictograph(r):
		return symbol
	}
	return separator
}

// isPictograph covers emoji newer than Go's Unicode tables. Skin tones are not words.
func isPictograph(r rune) bool {
	return 0x1F300 <= r && r <= 0x1FAFF && !unicode.Is(unicode.Sk, r)
}

// wordLen measures the letters, digits and marks at the start of text.
func wordLen(text string) int {
	n := 0
	for n < len(text) && isASCIIAlphanumeric(text[n]) {
		n++
	}
	for {
		class, size := classAt(text[n:])
		if class != spaced && class != mark {
			return n
		}
		n += size
	}
}

// characterLen measures the first rune with its marks.
func characterLen(text string) int {
	_, n := utf8.DecodeRuneInString(text)
	for {
		class, size := classAt(text[n:])
		if class != mark {
			return n
		}
		n += size
	}
}

// symbolLen measures the first symbol. A flag is two runes.
func symbolLen(text string) int {
	first, n := utf8.DecodeRuneInString(text)
	second, size := utf8.DecodeRuneInString(text[n:])
	if unicode.Is(unicode.Regional_Indicator, first) && unicode.Is(unicode.Regional_Indicator, second) {
		return n + size
	}
	return n
}

// joinerLen measures the punctuation that ties the next word to the last: "-", "::", "://".
func joinerLen(text string) int {
	const longest = 3
	n := 0
	for n < min(len(text), longest) && strings.IndexByte(`-_./:\@'&`, text[n]) >= 0 {
		n++
	}
	if class, _ := classAt(text[n:]); class != spaced || text[:n] == "..." || n > 1 && startsNegative(text[n-1:]) && allowsSign(text[:n-1]) {
		return 0
	}
	return n
}

func startsNegative(text string) bool {
	return len(text) > 1 && text[0] == '-' && '0' <= text[1] && text[1] <= '9'
}

// allowsSign reports whether a dash after the text can be a minus sign, and not a hyphen as in "5%-10%".
func allowsSign(before string) bool {
	r, size := utf8.DecodeLastRuneInString(before)
	return size == 0 || unicode.IsSpace(r) || strings.ContainsRune("([{=:,~<>\"'`*", r)
}

// signLen measures the ending of a name such as C# or C++.
func signLen(text string) int {
	if strings.HasPrefix(text, "++") {
		return 2
	}
	if strings.HasPrefix(text, "#") {
		return 1
	}
	return 0
}

// cliticLen measures an English ending that follows an apostrophe, as in "Ana's" and "we'll".
func cliticLen(text string) int {
	if !strings.HasPrefix(text, "'") {
		return 0
	}
	n := 1 + wordLen(text[1:])
	switch strings.ToLower(text[1:n]) {
	case "s", "t", "d", "m", "re", "ve", "ll":
		return n
	}
	return 0
}

// splitIdentifier cuts a word where its case changes or digits meet letters.
func splitIdentifier(word string) []string {
	var parts []string
	start, previous := 0, rune(0)
	for i, r := range word {
		if i > 0 && startsPart(previous, r, word[i+utf8.RuneLen(r):]) {
			parts = append(parts, word[start:i])
			start = i
		}
		previous = r
	}
	return append(parts, word[start:])
}

func startsPart(previous, r rune, rest string) bool {
	if unicode.IsDigit(previous) != unicode.IsDigit(r) {
		return previous != '-'
	}
	if !unicode.IsUpper(r) {
		return false
	}
	// The S of HTTPServer starts a part; the L of URLs does not.
	next, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsLower(previous) || unicode.IsLower(next) && rest != "s"
}
