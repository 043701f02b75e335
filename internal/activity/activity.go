// Package activity has the rules for the record of a coding session: what is kept of an observation, and what a hand-off says. It does no I/O.
package activity

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

const (
	textChars, todosChars = 400, 2000
	mostFiles, filesBytes = 40, 4000
	// repeatWindow is the time within which the same again is dropped.
	repeatWindow = 5 * time.Minute
	// overflowBytes bounds what a full session keeps of later observations.
	overflowBytes = 64 << 10
)

// Clean returns what may be stored of an observation: it is short, and has no secret or private span. Its Text is "" if nothing is left.
func Clean(session string, sent api.SentObservation, now time.Time, redactor *secrets.Redactor) (memory.Observation, error) {
	o := memory.Observation{Kind: sent.Kind, At: now}
	if sent.At != "" {
		at := memory.ParseTime(sent.At)
		if at.IsZero() {
			return o, memory.Invalid("at", "must be a date or time, such as 2027-03-01T12:00:00Z")
		}
		if at.Before(now) { // A clock that is ahead must not make it last longer.
			o.At = memory.Timestamp(at)
		}
	}
	clean := func(text string) string { return strings.TrimSpace(redactor.Text(memory.WithoutPrivate(text))) }
	room := filesBytes
	for _, file := range sent.Files[:min(len(sent.Files), mostFiles)] {
		if file = CleanPath(clean(file)); file != "." && len(file) <= room && !slices.Contains(o.Files, file) {
			o.Files, room = append(o.Files, file), room-len(file)
		}
	}
	text, chars := clean(sent.Text), textChars
	if o.Kind == memory.KindTodos {
		text, chars = cmp.Or(text, memory.NoTodos), todosChars
	}
	if text = cmp.Or(text, strings.Join(o.Files, ", ")); !memory.Blank(text) {
		o.Text, o.Error = memory.Excerpt(text, memory.Span{}, chars), memory.Excerpt(clean(sent.Error), memory.Span{}, textChars)
	}
	id := cmp.Or(sent.ID, fmt.Sprintf("%q %q %q %d", o.Kind, o.Text, o.Files, o.At.UnixMicro()))
	o.Key = fmt.Sprintf("%.8x", sha256.Sum256([]byte(session+"\x00"+id)))
	return o, nil
}

// CleanPath returns a path as observations hold it.
func CleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// OldestFirst orders observations by their time.
func OldestFirst(a, b memory.Observation) int { return a.At.Compare(b.At) }

// sameSubject reports whether the later of the two takes the place of the other: as the outcome of one command, or as the list of todos.
func sameSubject(a, b memory.Observation) bool {
	if a.Kind == memory.KindTodos || b.Kind == memory.KindTodos {
		return a.Kind == b.Kind
	}
	return a.Text == b.Text && (a.Kind == memory.KindPrompt) == (b.Kind == memory.KindPrompt)
}

// Repeats reports whether o was sent before, or says what the last one about its subject said, a moment ago.
// So a command that fails, passes and fails again is kept three times.
func Repeats(known []memory.Observation, o memory.Observation) bool {
	var last *memory.Observation
	for i, other := range known {
		if other.Key == o.Key {
			return true
		}
		if sameSubject(other, o) && !other.At.After(o.At) && (last == nil || !other.At.Before(last.At)) {
			last = &known[i]
		}
	}
	return last != nil && last.Kind == o.Kind && last.Text == o.Text && slices.Equal(last.Files, o.Files) && o.At.Sub(last.At) < repeatWindow
}

// Overflow adds o to what a full session keeps beyond its stored observations: the last prompt, the last
// list of todos, the last edit of each file, and the last outcome of each command that has failed.
func Overflow(stored, overflow []memory.Observation, o memory.Observation) []memory.Observation {
	all := slices.SortedStableFunc(slices.Values(append(slices.Clone(overflow), o)), OldestFirst)
	var kept []memory.Observation // newest first
	seen, edited := map[string]bool{}, map[string]bool{}
	for _, o := range slices.Backward(all) {
		subject := "\x00" + o.Text
		if o.Kind == memory.KindPrompt || o.Kind == memory.KindTodos {
			subject = o.Kind
		}
		needed := !seen[subject] && (subject == o.Kind || o.Kind == memory.KindFailure ||
			slices.ContainsFunc(stored, func(s memory.Observation) bool { return s.Kind == memory.KindFailure && s.Text == o.Text }))
		seen[subject] = true
		for _, file := range o.Files {
			if o.Kind == memory.KindEdit && !edited[file] {
				needed, edited[file] = true, true
			}
		}
		if needed {
			kept = append(kept, o)
		}
	}
	slices.Reverse(kept)
	return trimmed(kept)
}

// trimmed drops the oldest edits, and then the oldest outcomes, until the rest fits.
func trimmed(overflow []memory.Observation) []memory.Observation {
	size := func(o memory.Observation) int {
		text, _ := memory.EncodeJSON(o) // strings and a time of this century always encode
		return len(text)
	}
	excess := -overflowBytes
	for _, o := range overflow {
		excess += size(o)
	}
	for _, kinds := range [][]string{{memory.KindEdit}, {memory.KindFailure}, {memory.KindCommand, memory.KindRead, memory.KindTool}} {
		overflow = slices.DeleteFunc(overflow, func(o memory.Observation) bool {
			dropped := excess > 0 && slices.Contains(kinds, o.Kind)
			if dropped {
				excess -= size(o)
			}
			return dropped
		})
	}
	return overflow
}
