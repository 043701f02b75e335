package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/store"
)

// An appending is a request to add turns, which has passed every check that needs no snapshot.
type appending struct {
	host.Call
	request  api.AppendTurnsRequest
	access   memory.Access
	messages []message
	redactor secrets.Redactor
	found    *memory.Memory // a turn of the thread, if there are no messages
}

// appendTurns stores the messages that the thread lacks, in one commit. It embeds only those. Extraction comes after that commit.
func appendTurns(ctx context.Context, c host.Call, r api.AppendTurnsRequest) (api.AppendedTurns, error) {
	a, err := newAppending(c, r)
	if err != nil {
		return api.AppendedTurns{}, err
	}
	r.Messages = nil // A repeat may spell them otherwise.
	w, end, err := c.BeginWrite(r.Key, "append turns", []any{api.Hashed(r), a.messages})
	if err != nil {
		return api.AppendedTurns{}, err
	}
	defer end()
	if err := a.redact(); err != nil {
		return api.AppendedTurns{}, err
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return api.AppendedTurns{}, err
	}
	if len(a.messages) == 0 {
		if err := a.findThread(snapshot); err != nil {
			return api.AppendedTurns{}, err
		}
	}
	embedded := newPassageVectors(c)
	if records, _, room, err := a.plan(snapshot); err == nil { // A refusal is left to the commit, since the key may have a receipt.
		embedded.embed(ctx, snapshot, records.Memories, nil, room)
	}
	result, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, api.AppendedTurns, error) {
		records, result, room, err := a.plan(snapshot)
		records.Vectors = embedded.vectors(snapshot, records.Memories, nil, room)
		return store.Change{Records: records}, result, err
	})
	if err == nil && r.Extract {
		var warnings []string
		result.Extracted, warnings = a.extraction(w, result).run(ctx)
		result.Warnings = append(result.Warnings, warnings...)
	}
	return result, err
}

// findThread has a request without messages mean the thread that a read with its fields would.
func (a *appending) findThread(snapshot *corpus.Snapshot) (err error) {
	r := a.request
	a.found, err = findThread(a.Call, snapshot, api.ConversationRequest{Thread: r.Thread, Project: r.Project, Owner: r.Owner, Subjects: r.Subjects})
	if err != nil {
		return err
	}
	if a.found == nil {
		return fmt.Errorf("the thread %q: %w", r.Thread, api.ErrNotFound)
	}
	a.request.Project = a.found.Project
	return nil
}

// extraction is that of the request's messages, whether this write stored them or an earlier one did. With none, it is the whole thread's.
func (a *appending) extraction(w *commit.Write, stored api.AppendedTurns) *extraction {
	const retry = `a request for this thread with "messages": [] and "extract": true`
	sent := map[string]bool{}
	for _, m := range a.messages {
		sent[m.MessageID] = m.MessageID != ""
	}
	thread := &memory.Memory{Project: string(stored.Project), Access: a.access}
	thread.Metadata, _ = memory.NewMetadata(map[string]any{"thread": a.request.Thread}) // the turns hold it too
	return &extraction{Call: a.Call, write: w, base: absorb.Call{Source: "conversation"}, thread: cmp.Or(a.found, thread), retry: retry, wanted: func(m *memory.Memory) bool {
		_, isNew := slices.BinarySearch(stored.TurnIDs, m.ID)
		return isNew || sent[m.MessageID()] || len(sent) == 0
	}}
}

func newAppending(c host.Call, r api.AppendTurnsRequest) (a *appending, err error) {
	if memory.Blank(r.Thread) {
		return nil, memory.Invalid("thread", "must not be blank")
	}
	if err := checkFiling(c, r.Project, r.Sharing); err != nil {
		return nil, err
	}
	if r.Extract {
		if err := c.CheckLLM("extract"); err != nil {
			return nil, err
		}
	}
	a = &appending{Call: c, request: r}
	if a.access, err = newAccess(c.Caller, r.Sharing); err != nil {
		return nil, err
	}
	if a.messages, err = parseMessages(r.Messages); err == nil && len(a.messages) == 0 && !r.Extract {
		err = memory.Invalid("messages", "must not be empty, unless extract is set")
	}
	return a, err
}

func (a *appending) redact() (err error) {
	a.request.Thread = a.redactor.Field("thread", a.request.Thread)
	for i := range a.messages {
		m := &a.messages[i]
		if m.Text == "" {
			continue
		}
		m.Role, m.Name, m.MessageID = a.redactor.Text(m.Role), a.redactor.Text(m.Name), a.redactor.Field("message_id", m.MessageID)
		own := m.Text[m.ToolBytes:]
		if m.Text, err = a.redactor.Content(fmt.Sprintf("messages[%d].content", i), m.Text); err != nil {
			return err
		}
		if m.ToolBytes > 0 { // A secret that spans both makes all of it the tool's.
			m.ToolBytes = len(strings.TrimSuffix(m.Text, a.redactor.Text(own)))
		}
	}
	return nil
}

// plan also returns the bytes that the commit has left for vectors.
func (a *appending) plan(snapshot *corpus.Snapshot) (records memory.Records, result api.AppendedTurns, room int, err error) {
	like, rules, err := a.template(snapshot)
	if err != nil {
		return records, result, 0, err
	}
	if records.Memories, result, err = a.newTurns(snapshot, like); err != nil {
		return records, result, 0, err
	}
	if len(rules) > 0 && len(result.TurnIDs) > 0 {
		records.Filings = []memory.Filing{{ID: result.TurnIDs[0], At: like.CreatedAt, Rules: rules}}
	}
	if limitsInVain(a.request.Sharing, a.access) {
		result.Warnings = []string{"readers and writers have no effect: " + openToAll}
	}
	const idBytes = len("9007199254740991,")
	room, err = store.Room(snapshot.Head(), records)
	if room -= receiptRoom + idBytes*len(result.TurnIDs); err == nil && room < 0 {
		err = &api.Error{Code: api.PayloadTooLarge, Message: fmt.Sprintf("messages: the %d new ones are %d bytes too much for one commit; send fewer at once", len(result.TurnIDs), -room)}
	}
	return records, result, room, err
}

// template returns what all the new turns have in common, and what the project rules said.
// The rules see the thread's name and no message, so that a conversation stays in one project.
func (a *appending) template(snapshot *corpus.Snapshot) (like *memory.Memory, rules []memory.GateVerdict, err error) {
	r := a.request
	like = &memory.Memory{Content: r.Thread, Project: r.Project, Author: a.Caller.Name(), CreatedAt: memory.Timestamp(time.Now()), Access: a.access}
	if like.Metadata, err = memory.NewMetadata(map[string]any{"type": memory.TypeTurn, "thread": r.Thread}); err == nil && like.Project == "" {
		like.Project, rules, err = a.Policy(snapshot).File(like, r.Origin, like.CreatedAt)
	}
	return like, rules, err
}

func (a *appending) newTurns(snapshot *corpus.Snapshot, like *memory.Memory) (turns []*memory.Memory, result api.AppendedTurns, err error) {
	result = api.AppendedTurns{TurnIDs: []int64{}, Project: api.NullString(like.Project), Redacted: api.OrEmpty(a.redactor.Kinds)}
	known, last := map[string]bool{}, int64(0)
	for _, m := range snapshot.Thread(like) {
		known[m.MessageID()], last = true, max(last, m.Position())
	}
	for _, sent := range a.messages {
		switch {
		case sent.Text == "":
			result.WithoutText++
			continue
		case sent.MessageID != "" && known[sent.MessageID]:
			result.Skipped++
			continue
		}
		m := *like
		m.ID, m.Content, last = snapshot.Head().NextID+int64(len(turns)), sent.Text, last+1
		if max(m.ID, last) > memory.MaxID {
			return nil, result, memory.Invalid("messages", "the store has used up its ids, or the thread its positions")
		}
		sent.Thread, sent.Position, sent.At = a.request.Thread, last, cmp.Or(sent.At, like.CreatedAt)
		if m.Metadata, err = sent.Metadata(); err != nil {
			return nil, result, err
		}
		turns, result.TurnIDs, known[sent.MessageID] = append(turns, &m), append(result.TurnIDs, m.ID), true
	}
	return turns, result, nil
}
