package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
)

// spareNoteBytes is how much longer a note may be than its sources together.
const spareNoteBytes = 200

var (
	errNoNote   = errors.New("the model's answer has no note")
	errLongNote = errors.New("the model's note is longer than its sources together")
)

var mergeTask = task{
	instructions: `Decide whether the memories are about the very same thing and agree, so that one note can replace them all.
If they disagree, or are about different things, people, environments or events, say false and leave the note empty.
Otherwise say true and write the note, in their language. It says all that they say, once, and nothing more.
Keep to their words. Copy every name, number, unit, date, version and identifier exactly, and keep every negation.`,
	form:   `"reason": "...", "merge": true or false, "note": "..."`,
	schema: chat.Object(nonceField, reasonField, chat.Boolean.Named("merge"), chat.String.Named("note")),
}

// Merge has the model write one note for the texts, or else says why they stay apart. Both have been
// through redact. The caller must check the note with Unfaithful. The errors quote nothing.
func Merge(ctx context.Context, model *chat.Model, texts []string, redact func(string) string) (note, whyNot string, _ error) {
	p := newPrompt(mergeTask)
	for i, text := range texts {
		p.block(fmt.Sprint("MEMORY ", i+1), text)
	}
	if p.tainted {
		return "", "one of the texts addresses the model or imitates its delimiters", nil
	}
	var reply struct {
		Reason, Note string
		Merge        *bool
	}
	if err := ask(ctx, model.NewRound(), p, &reply); err != nil {
		return "", "", err
	}
	switch note = strings.TrimSpace(withoutControls(reply.Note)); {
	case reply.Merge == nil:
		return "", "", errUnreadable
	case !*reply.Merge:
		return "", "the model keeps them apart: " + shortLine(redact(reply.Reason)), nil
	case memory.Blank(note):
		return "", "", errNoNote
	case len(note) > len(strings.Join(texts, " "))+spareNoteBytes:
		return "", "", errLongNote
	}
	return redact(note), "", nil
}
