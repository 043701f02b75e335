package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

// TurnOptions say how a file of conversations is imported.
type TurnOptions struct {
	// Subjects are whom all its turns are about, in order.
	Subjects []string
	// Project is the one that the request names, or "".
	Project string
	// Revive also writes the messages that were purged.
	Revive bool
	// File returns the project of a thread that the store lacks, given its first message. It is not asked if Project is set.
	File func(transfer.Message) (string, error)
	// Redact takes the secrets out of a text, or out of a named field.
	Redact interface {
		Text(string) string
		Field(name, value string) string
	}
	// Now stands for the times that the file leaves out.
	Now time.Time
}

// Turns is the plan for a file of conversations. Whatever the strategy, it writes only the messages that the store lacks.
// It holds no text: only a hash for each turn and thread, and two flags for each message.
type Turns struct {
	file    *transfer.File
	options TurnOptions

	threads map[digest]thread // as they are before the import
	isNew   []bool            // for each turn of the file
	secret  []bool            // for each message of the file
	first   int64             // the id of the first new turn

	names, cleanNames [3]string // the last thread, title and directory

	written, skipped int
	counts           map[string]int // by note
}

// NewTurns returns the plan, which is empty until Select.
func NewTurns(file *transfer.File, options TurnOptions) *Turns {
	return &Turns{file: file, options: options}
}

// Select decides which turns to write into a store that has these, and returns their number. It may be called again.
func (t *Turns) Select(ctx context.Context, stored *StoredTurns) (newIDs int64, _ error) {
	*t = Turns{file: t.file, options: t.options, threads: stored.threads, counts: map[string]int{}}
	for m, err := range t.file.Messages() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		clean := t.redactNames(m)
		// Redaction is most of the work. A turn that is known by its id, and too short to have been split, needs none.
		if len(m.Text) > memory.MaxContentChars/10 || !stored.hasID(clean) {
			clean.Text = t.options.Redact.Text(m.Text)
		}
		if t.secret = append(t.secret, clean != m); clean != m {
			t.counts["Messages whose secrets are redacted"]++
		}
		for i, part := range split(clean) {
			if i == 1 {
				t.counts[fmt.Sprintf("Messages of over %d characters, which are split into several turns", memory.MaxContentChars)]++
			}
			if err := t.selectTurn(part, stored); err != nil {
				return 0, err
			}
		}
	}
	return int64(t.written), nil
}

func (t *Turns) selectTurn(m transfer.Message, stored *StoredTurns) (err error) {
	known, name := stored.claim(m), hashOf(m.Thread)
	home, exists := t.threads[name]
	// A stub has only its time, and a whole second is easily that of another conversation's message.
	purged := !known && !t.options.Revive && (home.last > 0 || m.At.Nanosecond() != 0) && stored.claimStub(m.At)
	if t.isNew = append(t.isNew, !known && !purged); exists && t.options.Project != "" && home.project != t.options.Project {
		t.counts["Messages of conversations that the store has in another project, where they stay"]++
	}
	if purged {
		t.counts["Messages with the time of one that was purged or erased, which only the strategy append brings in"]++
	}
	if known || purged {
		t.skipped++
		return nil
	}
	if t.written++; exists {
		return nil
	}
	t.counts["Conversations that are new"]++
	if home.project = t.options.Project; home.project == "" {
		home.project, err = t.options.File(m)
	}
	t.threads[name] = home
	return err
}

func (t *Turns) redact(m transfer.Message) transfer.Message {
	m = t.redactNames(m)
	m.Text = t.options.Redact.Text(m.Text)
	return m
}

// redactNames cleans all but the text. What a conversation's messages share is cleaned once.
func (t *Turns) redactNames(m transfer.Message) transfer.Message {
	clean := t.options.Redact
	if names := [3]string{m.Thread, m.Title, m.Dir}; names != t.names {
		t.names, t.cleanNames = names, [3]string{clean.Field("thread", m.Thread), clean.Text(m.Title), clean.Text(m.Dir)}
	}
	m.Thread, m.Title, m.Dir, m.ID = t.cleanNames[0], t.cleanNames[1], t.cleanNames[2], clean.Field("message_id", m.ID)
	return m
}

// split cuts a message into parts that each fit a memory. Those after the first have #2, #3 and so on after its id.
func split(m transfer.Message) (parts []transfer.Message) {
	for rest := m.Text; rest != ""; {
		part := m
		end := partEnd(rest)
		if part.Text, rest = rest[:end], rest[end:]; len(parts) > 0 {
			part.ID = fmt.Sprintf("%s#%d", m.ID, len(parts)+1)
		}
		if !memory.Blank(part.Text) {
			parts = append(parts, part)
		}
	}
	return parts
}

// partEnd prefers the end of a paragraph, line, sentence or word in the second half of what fits.
func partEnd(text string) (end int) {
	if len(text) <= memory.MaxContentChars {
		return len(text)
	}
	for range memory.MaxContentChars {
		_, width := utf8.DecodeRuneInString(text[end:])
		end += width
	}
	for _, gap := range []string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[:end], gap); end < len(text) && at > end/2 {
			return at + len(gap)
		}
	}
	return end
}

// Number has the new turns' ids count up from first, and returns the next free id.
func (t *Turns) Number(first int64) (next int64, _ error) {
	if t.first, next = first, first+int64(t.written); next > memory.MaxID+1 {
		return 0, errOutOfIDs
	}
	return next, nil
}

// Emit reads the file again and passes on each new turn, placed after the last of its thread.
func (t *Turns) Emit(ctx context.Context, to func(memory.Records) error) (api.ImportCounts, error) {
	counts, added := api.ImportCounts{Skipped: t.skipped}, map[digest]int64{}
	secret, isNew := t.secret, t.isNew
	for m, err := range t.file.Messages() {
		if err := cmp.Or(err, ctx.Err()); err != nil || counts.Written == t.written {
			return counts, err
		}
		if secret[0] {
			m = t.redact(m)
		}
		secret = secret[1:]
		parts, name := split(m), hashOf(m.Thread)
		for i, part := range parts {
			if !isNew[i] {
				continue
			}
			added[name]++
			turn, err := t.turn(part, t.first+int64(counts.Written), t.threads[name].project, t.threads[name].last+added[name])
			if err == nil {
				err = to(memory.Records{Memories: []*memory.Memory{turn}})
			}
			if counts.Written++; err != nil {
				return counts, err
			}
		}
		isNew = isNew[len(parts):]
	}
	return counts, nil
}

// turn is created at the message's time, which is all of it that a purge leaves.
func (t *Turns) turn(m transfer.Message, id int64, project string, position int64) (*memory.Memory, error) {
	if position > memory.MaxID {
		return nil, memory.Invalid("file", "the thread %q has used up its positions", m.Thread)
	}
	at := memory.Timestamp(cmp.Or(m.At, t.options.Now))
	metadata, err := memory.Turn{Thread: m.Thread, Position: position, Role: m.Role, MessageID: m.ID, At: at, Title: m.Title, Dir: m.Dir}.Metadata()
	return &memory.Memory{ID: id, Content: m.Text, Project: project, Source: m.Source, CreatedAt: at,
		Labels: memory.Labels{Metadata: metadata}, Access: memory.Access{Subjects: t.options.Subjects}}, err
}

// Selected returns the number of turns to write.
func (t *Turns) Selected() int { return t.written }

// Overtaken never holds: only another import brings these messages, and the lease keeps that out.
func (*Turns) Overtaken(*corpus.Snapshot) func(*corpus.Snapshot) bool {
	return func(*corpus.Snapshot) bool { return false }
}

// Problems returns none, as the notes count what is left out.
func (*Turns) Problems() []api.ImportProblem { return nil }

// Notes returns what a person should know about the file.
func (t *Turns) Notes() []string {
	notes := slices.Clone(t.file.Header().Notes)
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		notes = append(notes, fmt.Sprintf("%s: %d.", what, t.counts[what]))
	}
	return notes
}
