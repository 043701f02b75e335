// Package prompt writes memories as text for a model: one line each, marked as data, and within a budget.
package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

const (
	headingChars = 80
	noteChars    = 160

	deadEnd = "dead end: tried and failed"
)

// NamedRivals bounds the conflicts that a line names, and so the other sides that get lines of their own.
const NamedRivals = 4

// WeakMatch is the note of a hit that is not relevant.
const WeakMatch = "weak match"

// A Line is one memory, as in: #7 2026-03-18 [conflicts with newer #9]: Runbook > Staging: Restarts every night
type Line struct {
	ID   int64
	Date time.Time // left out if zero
	// Notes are what the text must not be read without.
	Notes []string
	// Heading is where the text stood, or who said it.
	Heading, Text string
	// Match is the part of Text that a cut keeps. Chars is the most characters shown of it, or 0 for all.
	Match memory.Span
	Chars int
	// Preview, unless "", is a part of the text that stands in for it.
	Preview string
	// Project and Subjects are shown where the lines of one text differ in them.
	Project  string
	Subjects []string
}

// LineOf returns a memory's line, with its state, its kind and its warnings as notes.
func LineOf(m api.Memory, rivals []api.Rival) Line {
	l := Line{
		ID: m.ID, Date: cmp.Or(m.Metadata.OccurredAt(), m.CreatedAt), Heading: memory.Place(m.Document, m.Heading), Text: m.Content,
		Project: string(m.Project), Subjects: m.Subjects,
	}
	switch {
	case m.SupersededBy != 0:
		l = l.With(fmt.Sprintf("superseded by #%d", m.SupersededBy))
	case m.State != memory.Active:
		l = l.With(string(m.State))
	}
	switch kind := m.Metadata.Type(); {
	case kind == memory.TypeDeadEnd:
		l = l.With(deadEnd)
	case m.Structured && kind == memory.TypeExperiment && m.Metadata.Text("status") == memory.ExperimentFailed:
		l = l.With(deadEnd, m.Metadata.Finding())
	case m.Structured && kind == memory.TypeExperiment:
		l = l.With(m.Metadata.Text("status")+" experiment", m.Metadata.Finding())
	case m.Structured:
		l = l.With(kind)
	case m.Status != "":
		l = l.With(fmt.Sprintf("%.20s %.20s", m.Status, kind))
	}
	for _, rival := range rivals[:min(len(rivals), NamedRivals)] {
		age := "older"
		if rival.Newer {
			age = "newer"
		}
		l = l.With(fmt.Sprintf("conflicts with %s #%d", age, rival.ID))
	}
	if more := len(rivals) - NamedRivals; more > 0 {
		l = l.With(fmt.Sprintf("and %d more", more))
	}
	return l.With(strings.Split(strings.TrimSuffix(m.StaleWarning, "; "+memory.CheckAdvice), "; ")...)
}

// With returns the line with further notes. It drops the empty ones.
func (l Line) With(notes ...string) Line {
	l.Notes = slices.DeleteFunc(slices.Concat(l.Notes, notes), func(note string) bool { return note == "" })
	return l
}

// IsCut reports whether the line shows only a part of its text.
func (l Line) IsCut() bool {
	return l.Preview != "" || l.Chars > 0 && utf8.RuneCountInString(l.Text) > l.Chars
}

// String returns the line, without a line end.
func (l Line) String() string {
	text, heading := l.Text, headingChars
	if l.Preview != "" {
		text = l.Preview
	} else if l.IsCut() {
		text, heading = memory.Excerpt(text, l.Match, l.Chars), min(headingChars, max(l.Chars/2, 20))
	}
	return l.label() + Inline(memory.Headed(l.Heading, text, heading))
}

// Whole returns the line with all of its text, and its spacing. Each further line of the text starts with a bar.
func (l Line) Whole() string {
	text := terminal.Text(visible(memory.Headed(l.Heading, l.Text, len(l.Heading))))
	return l.label() + strings.ReplaceAll(defused(strings.TrimRight(text, "\n")), "\n", "\n  | ")
}

var roundBrackets = strings.NewReplacer("[", "(", "]", ")")

// label is all before the text. Its colon keeps a text that starts with a bracket from passing for a note.
func (l Line) label() string {
	label := fmt.Sprintf("#%d", l.ID)
	if !l.Date.IsZero() {
		label += " " + l.Date.UTC().Format(time.DateOnly)
	}
	if len(l.Notes) > 0 {
		notes := api.Each(l.Notes, func(note string) string { return memory.Excerpt(note, memory.Span{}, noteChars) })
		label += " [" + roundBrackets.Replace(Inline(strings.Join(notes, "; "))) + "]"
	}
	return label + ": "
}

// scoped notes each line's project and subjects, where the lines differ in them.
func scoped(lines []Line) []Line {
	projects := slices.ContainsFunc(lines, func(l Line) bool { return l.Project != lines[0].Project })
	subjects := slices.ContainsFunc(lines, func(l Line) bool { return !slices.Equal(l.Subjects, lines[0].Subjects) })
	return api.Each(lines, func(l Line) Line {
		if projects && l.Project != "" {
			l = l.With("in " + l.Project)
		}
		if subjects && len(l.Subjects) > 0 {
			l = l.With("about " + strings.Join(l.Subjects, ", "))
		}
		return l
	})
}

// Inline puts stored text on one line, in which it cannot pass for a marker or for the start of another memory.
func Inline(text string) string { return defused(terminal.Line(visible(text))) }

// visible drops the characters that a model reads and a person does not see: direction marks, zero-width spaces and
// Unicode's tags. Joiners stay, since words and emoji need them, and terminal spells out the overrides.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\u061c\u200b\u200e\u200f\u2060\ufeff", r) || unicode.Is(tags, r) {
			return -1
		}
		return r
	}, text)
}

var (
	tags      = &unicode.RangeTable{R32: []unicode.Range32{{Lo: 0xe0000, Hi: 0xe007f, Stride: 1}}}
	marker    = lazy.Regexp(`(?i)[<＜]([\s\pZ\p{Cf}/／]*` + strings.Join(strings.Split("memories", ""), `\p{Cf}*`) + `)`)
	lineStart = lazy.Regexp(`#(\d+[\s\pZ]+\d{4}-\d\d-\d\d)`)
)

func defused(text string) string {
	return lineStart().ReplaceAllString(marker().ReplaceAllString(text, "&lt;$1"), "&num;$1")
}
