package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mentions reports whether the text has the name, in any letter case, and not as a part of a longer word or number. No text has "".
func Mentions(text, name string) bool {
	if name == "" {
		return false
	}
	text, name = strings.ToLower(text), strings.ToLower(name)
	for from := 0; ; from++ {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		from += at
		if !splitsWord(text, from) && !splitsWord(text, from+len(name)) {
			return true
		}
	}
}

// splitsWord reports whether the offset lies inside a word. In a script without spaces, none does.
func splitsWord(text string, offset int) bool {
	inWord := func(r rune, _ int) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	}
	return inWord(utf8.DecodeLastRuneInString(text[:offset])) && inWord(utf8.DecodeRuneInString(text[offset:]))
}

// Mentions reports whether any text of the memory has the name: also its labels, its agents and the reasons for its states.
func (m *Memory) Mentions(name string) bool {
	texts := slices.Concat([]string{m.Content, m.Project, m.Source, m.Author, m.Owner, m.Document, m.Metadata.String()}, m.Tags, m.Readers, m.Writers)
	for _, r := range m.Retirements {
		texts = append(texts, r.By, r.UndoneBy, r.Reason)
	}
	for _, image := range m.Images {
		texts = append(texts, image.Caption)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return Mentions(text, name) })
}

// WasAbout reports whether the edit changed an access that had the subject.
func (e Edit) WasAbout(subject string) bool {
	return e.Access != nil && slices.Contains(e.Access.Subjects, subject)
}

// EraseRevisions takes one memory that stays, with its edits in order and its attachments. It returns what overwrites
// its revisions up to the last that was about the subject, and the texts of a document that only those had.
func (r Records) EraseRevisions(subject string) Records {
	end := 0
	for i, e := range r.Edits {
		if e.WasAbout(subject) {
			end = i + 1
		}
	}
	erased, later := Records{Edits: r.Edits[:end]}, r.Edits[end:]
	for _, a := range r.Attachments {
		had := func(e Edit) bool { return strings.Contains(e.Metadata.String(), a.SHA256) }
		has := func(m *Memory) bool {
			return strings.Contains(m.Metadata.String(), a.SHA256) || !m.IsRoot() || m.keeps(a)
		}
		if slices.ContainsFunc(erased.Edits, had) && !slices.ContainsFunc(later, had) && !slices.ContainsFunc(r.Memories, has) {
			erased.Attachments = append(erased.Attachments, a)
		}
	}
	return Purge{Subject: subject}.Of(erased)
}
