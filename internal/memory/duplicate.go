package memory

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// SameScope reports whether two memories are filed alike, so that the same
// wording would make one a duplicate of the other. Two different headings part them; one that is lacking does not.
// A turn shares its scope only with its own versions.
func SameScope(a, b *Memory) bool {
	return a.Project == b.Project && a.Document == b.Document && a.Type() == b.Type() && a.Metadata.ClaimKey() == b.Metadata.ClaimKey() && SameUser(a, b) &&
		a.Owner == b.Owner && slices.Equal(a.Readers, b.Readers) && a.SameAudience(b.Access) && slices.Equal(a.Subjects, b.Subjects) &&
		!HeadingsDiffer(a, b) && a.turnSlot() == b.turnSlot()
}

// A DuplicateKey is equal for memories of the same scope and wording, whatever their headings.
type DuplicateKey [16]byte

// DuplicateKey hashes what SameScope and Wording compare, but for the heading.
func (m *Memory) DuplicateKey() DuplicateKey {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q %q %q %q %#v %s",
		m.Project, m.Document, m.Type(), m.Metadata.ClaimKey(), m.Metadata.UserID(), m.Owner, m.Readers, m.audience(), m.Subjects, m.turnSlot(), Wording(m.Content)))
	return DuplicateKey(sum[:16])
}

// Wording returns a text's words, numbers, signs and symbols, one space apart,
// without its Unicode form, letter case, spacing and sentence punctuation. Where
// a mark might carry meaning it stays: a missed duplicate costs a row, a false one a fact.
func Wording(text string) string {
	runes := foldText(text)
	out := make([]byte, 0, len(text)+8)
	last := gap
	for i, r := range runes {
		class := classOf(r)
		if class == symbol && sentenceMark(runes, i) {
			class = gap
		}
		if class == accent {
			class = last
		} else if class != gap && len(out) > 0 && (class != last || class == symbol) {
			out = append(out, ' ')
		}
		if class != gap {
			out = utf8.AppendRune(out, r)
		}
		last = class
	}
	if len(out) == 0 {
		return strings.TrimSpace(string(runes))
	}
	return string(out)
}

type runeClass int

const (
	gap runeClass = iota
	letter
	digit
	accent
	symbol // a token by itself, as each ideograph is too
)

func classOf(r rune) runeClass {
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case unicode.IsSpace(r):
		return gap
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return symbol
	case unicode.IsLetter(r):
		return letter
	case unicode.IsMark(r):
		return accent
	}
	return symbol
}

var plainMarks = strings.NewReplacer(
	"‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "「", `"`, "」", `"`,
	"‐", "-", "−", "-", "–", "-", "。", ". ", "、", ", ", "।", ". ", "؟", "?", "،", ",", "¿", " ", "¡", " ",
	"\u00ad", "", "\u200b", "", "\ufeff", "",
)

func foldText(text string) []rune {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return []rune(strings.ToLower(text))
	}
	// Superscripts and fractions keep their form: NFKC would make 10⁶ into 106.
	var folded strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return unicode.Is(unicode.No, r) })
		if end < 0 {
			end = len(text)
		}
		_, width := utf8.DecodeRuneInString(text[end:])
		folded.WriteString(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text[:end]))))
		folded.WriteString(text[end : end+width])
		text = text[end+width:]
	}
	return []rune(plainMarks.Replace(folded.String()))
}

// sentenceMark reports whether the mark at i only punctuates: not the dot of 1.5
// or .env, the ! of !=, the ' of we're or 6', or the - of -5.
func sentenceMark(runes []rune, i int) bool {
	before, after := neighbour(runes, i, -1, ""), neighbour(runes, i, +1, "")
	switch runes[i] {
	case '.', ',', ';', ':', '!', '?':
		if runes[i] == ':' && (before == ':' || after == ':') {
			return false
		}
		const run = `.,;:!?"'`
		before, after = neighbour(runes, i, -1, run), neighbour(runes, i, +1, run)
		if before == '/' && runes[i] == '.' && neighbour(runes, i, +1, "") == '.' {
			return false // as in ./...
		}
		if after == ' ' || after == ')' {
			return before != ' ' || !mentioned(runes, i)
		}
		if runes[i] == ',' || runes[i] == ';' {
			return !unicode.IsDigit(before) || !unicode.IsDigit(after)
		}
		return (unicode.IsLetter(before) || unicode.IsDigit(before)) && unicode.IsLetter(after)
	case '"', '\'':
		inWord := runes[i] == '\'' && unicode.IsLetter(before) && unicode.IsLetter(after)
		return !inWord && (!unicode.IsDigit(before) || slices.Contains(runes[:i], runes[i]))
	case '-', '—':
		spaced := runes[i] == '—' || before == ' ' && after == ' '
		return spaced && unicode.IsLetter(neighbour(runes, i, +1, " "))
	}
	return false
}

// mentioned reports whether a mark that touches no word is itself what the text
// speaks of, as in: the delimiter is ';', split on : or cd ..
func mentioned(runes []rune, i int) bool {
	before, after := neighbour(runes, i, -1, ""), neighbour(runes, i, +1, "")
	switch {
	case before == after && (before == '"' || before == '\''):
		return true
	case runes[i] == '.':
		return before == ' ' && after == '.' && neighbour(runes, i+1, +1, "") != '.'
	}
	endsText := len(runes)-i <= 3 && neighbour(runes, i, +1, ". ") == ' '
	return before == ' ' && endsText && strings.ContainsRune(",;:", runes[i])
}

// neighbour returns the nearest rune in that direction that is not in skip. Any
// white space, and either end of the text, is ' '. It looks only a few runes far.
func neighbour(runes []rune, i, step int, skip string) rune {
	const reach = 16
	for j := i + step; j >= 0 && j < len(runes) && (j-i)*step <= reach; j += step {
		r := runes[j]
		if unicode.IsSpace(r) {
			r = ' '
		}
		if !strings.ContainsRune(skip, r) {
			return r
		}
	}
	return ' '
}
