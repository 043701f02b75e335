// Package entity finds the paths, identifiers, URLs, tickets and proper names in a text, by rules alone.
package entity

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/language"
)

// A Kind is what sort of thing a name stands for, judged by its form.
type Kind string

// The kinds.
const (
	Path       Kind = "path"
	Identifier Kind = "identifier"
	URL        Kind = "url"
	Ticket     Kind = "ticket"
	Name       Kind = "name"
)

// maxURLBytes and maxNameBytes bound a mention. What is longer is data, not a name.
const maxURLBytes, maxNameBytes = 1000, 255

// A Mention is an entity as one text has it.
type Mention struct {
	// Text is a part of that text, without a possessive ending, a path's line number or the punctuation around it.
	Text string
	// Key is the same for all spellings of one entity.
	Key  string
	Kind Kind
	// Doubtful says that its capital may be there for another reason, as at the start of a sentence.
	// It names an entity only if some other text mentions that key without doubt.
	Doubtful bool
}

// Find returns the mentions in a text, each key once, in the order of their first appearance. Its cost is linear.
func Find(text string) []Mention {
	f := finder{text: text, words: scan(text)}
	spoken := language.Of(text)
	f.german = spoken == "de"
	f.english = spoken == language.English || spoken == language.Unknown && language.MayBeEnglish(text, isCommon)
	for i := 0; i < len(f.words); {
		if w := f.words[i]; w.literal.Kind != "" {
			f.add(w.literal)
			i++
		} else {
			i += f.readName(i)
		}
	}
	return f.found
}

// A finder collects the mentions of one text.
type finder struct {
	text  string
	words []word
	found []Mention
	index map[string]int // into found, by key

	english, german bool
}

func (f *finder) add(m Mention) {
	if len(m.Text) > maxURLBytes || len(m.Text) > maxNameBytes && m.Kind != URL {
		return
	}
	if m.Key = Key(m.Text); !strings.ContainsFunc(m.Key, isAlphanumeric) {
		return
	}
	if f.index == nil {
		f.index = map[string]int{}
	}
	switch i, seen := f.index[m.Key]; {
	case !seen:
		f.index[m.Key], f.found = len(f.found), append(f.found, m)
	case f.found[i].Doubtful && !m.Doubtful:
		f.found[i] = m
	}
}

// Key returns what the spellings of a name have in common. It ignores letter case, the accents of Latin and Greek letters,
// the width of spaces, the direction of slashes, a leading "./", and a closing slash or dot.
func Key(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		name = cases.Fold().String(withoutAccents(name))
	}
	name = strings.ReplaceAll(strings.ToLower(name), `\`, "/")
	if strings.ContainsFunc(name, unicode.IsSpace) {
		name = strings.Join(strings.Fields(name), " ")
	}
	return strings.TrimRight(strings.TrimPrefix(name, "./"), "/.")
}

func withoutAccents(text string) string {
	base := ' '
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			base = '\''
		case !unicode.IsMark(r):
			base = r
		case unicode.In(base, unicode.Latin, unicode.Greek):
			return -1
		default:
			return r
		}
		return base
	}, norm.NFKD.String(text)))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
