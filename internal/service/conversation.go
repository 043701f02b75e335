package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

var conversationHandlers = []host.Handler{
	host.Handle(api.AppendTurns, appendTurns),
	host.HandleRead(api.GetConversation, getConversation),
}

// getConversation returns a page of a thread's live turns. A thread that the caller cannot read is an empty one.
func getConversation(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ConversationRequest) (api.Conversation, error) {
	after, err := parseThreadCursor(r.Cursor)
	if err != nil {
		return api.Conversation{}, err
	}
	r.Thread, _ = secrets.RedactField("thread", r.Thread)
	page := api.Conversation{Thread: r.Thread, Messages: []api.Message{}}
	member, err := findThread(c, snapshot, r)
	if member == nil {
		return page, err
	}
	turns := liveTurns(c, snapshot, member)
	page.Project, page.Owner, page.Subjects, page.Total = api.NullString(member.Project), member.Owner, member.Subjects, len(turns)
	turns = slices.DeleteFunc(turns, func(t placedTurn) bool { return t.first.Position() <= after })
	for _, t := range turns {
		if len(page.Messages) >= r.Limit && t.first.Position() > after { // Turns of one position stay on one page.
			page.NextCursor = api.NullString(base64.RawURLEncoding.EncodeToString(strconv.AppendInt(nil, after, 10)))
			break
		}
		page.Messages, after = append(page.Messages, t.message()), t.first.Position()
	}
	return page, nil
}

// parseThreadCursor returns the last position of the page before, which no edit changes.
func parseThreadCursor(cursor string) (position int64, _ error) {
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil && cursor != "" {
		position, err = strconv.ParseInt(string(text), 10, 64)
	}
	if err != nil {
		return 0, memory.Invalid("cursor", "is not one that a conversation returned")
	}
	return position, nil
}

// findThread returns a memory of the one thread that the request means, or nil.
// Of several it means the one to which the caller would write with the same fields.
func findThread(c host.Call, snapshot *corpus.Snapshot, r api.ConversationRequest) (*memory.Memory, error) {
	if r.TurnID != 0 {
		return threadMember(c, snapshot, r)
	}
	if err := checkFilter(c, api.Filter{Project: r.Project}); err != nil {
		return nil, err
	}
	threads := snapshot.Threads(r.Thread, func(project string, subjects []string) bool {
		return (r.Project == "" || project == r.Project) && !slices.ContainsFunc(r.Subjects, func(name string) bool { return !slices.Contains(subjects, name) })
	}, func(m *memory.Memory) bool {
		return m.Type() == memory.TypeTurn && c.Caller.MayRead(m) && (r.Owner == "" || m.Owner == r.Owner)
	})
	if len(threads) == 0 {
		return nil, nil
	}
	own, _ := newAccess(c.Caller, api.Sharing{Subjects: r.Subjects}) // what it cannot write is only not preferred
	for _, choice := range []struct {
		field, several string
		usual          *memory.Memory
		same           func(a, b *memory.Memory) bool
	}{
		{"subject", "subjects", &memory.Memory{Access: own}, func(a, b *memory.Memory) bool { return slices.Equal(a.Subjects, b.Subjects) }},
		{"owner", "agents", &memory.Memory{Access: own}, func(a, b *memory.Memory) bool { return a.Owner == b.Owner }},
		{"project", "projects", &memory.Memory{Project: c.Projects.Infer(nil, c.DefaultProject)}, func(a, b *memory.Memory) bool { return a.Project == b.Project }},
	} {
		threads = preferring(threads, func(m *memory.Memory) bool { return choice.same(m, choice.usual) })
		if slices.ContainsFunc(threads, func(m *memory.Memory) bool { return !choice.same(m, threads[0]) }) {
			return nil, memory.Invalid(choice.field, "is needed, since several %s have a thread of this name", choice.several)
		}
	}
	return threads[0], nil
}

// threadMember returns the memory by which the request picks one of the threads of its name.
func threadMember(c host.Call, snapshot *corpus.Snapshot, r api.ConversationRequest) (*memory.Memory, error) {
	if r.Project != "" || r.Owner != "" || len(r.Subjects) > 0 {
		return nil, memory.Invalid("turn_id", "cannot be given with project, subject or owner")
	}
	m, err := c.Find(snapshot, r.TurnID)
	if err == nil && m.Metadata.Thread() != r.Thread {
		return nil, memory.Invalid("turn_id", "memory %d is not in that thread", m.ID)
	}
	return m, err
}

// A placedTurn is a live memory of type turn, with the version that has its position and time.
type placedTurn struct{ live, first *memory.Memory }

func liveTurns(c host.Call, snapshot *corpus.Snapshot, member *memory.Memory) (turns []placedTurn) {
	for _, m := range snapshot.Thread(member) {
		if m.Type() == memory.TypeTurn && m.State() == memory.Active && c.Caller.MayRead(m) {
			turns = append(turns, placedTurn{m, firstVersion(c, snapshot, m)})
		}
	}
	slices.SortFunc(turns, func(a, b placedTurn) int {
		return cmp.Or(cmp.Compare(a.first.Position(), b.first.Position()), cmp.Compare(a.live.ID, b.live.ID))
	})
	return turns
}

// firstVersion follows the edits of a memory back, unless it has a position of its own.
func firstVersion(c host.Call, snapshot *corpus.Snapshot, m *memory.Memory) *memory.Memory {
	if m.IsTurn() {
		return m
	}
	edited := func(r memory.Retirement) bool { return r.Successor == m.ID && r.Reason == memory.ReasonEdited }
	for _, link := range snapshot.Links(m.ID) {
		if link.To < m.ID && c.Sees(snapshot, link.To) && slices.ContainsFunc(snapshot.Get(link.To).Retirements, edited) {
			return firstVersion(c, snapshot, snapshot.Get(link.To))
		}
	}
	return m
}

// displacedVersions deletes the live versions of a turn that is being restored, since a thread shows one version of each.
func displacedVersions(c host.Call, snapshot *corpus.Snapshot, restored *memory.Memory, now time.Time) (changes []memory.StateChange) {
	if !restored.IsTurn() || restored.Undone(restored.State(), now, "").State() != memory.Active {
		return nil
	}
	deletion := memory.Retirement{State: memory.Deleted, At: now, By: c.Caller.Name(), Reason: fmt.Sprintf("its version #%d was restored", restored.ID)}
	for i, versions := 0, []int64{restored.ID}; i < len(versions); i++ {
		for _, link := range snapshot.AllLinks(versions[i]) {
			m := snapshot.Get(link.Other(versions[i]))
			if m == nil || link.Type != memory.LinkSupersedes || slices.Contains(versions, m.ID) {
				continue
			}
			if versions = append(versions, m.ID); m.State() == memory.Active && m.IsTurn() && memory.SameThread(m, restored) && c.Caller.MayRead(m) && c.Caller.MayWrite(m) {
				changes = append(changes, memory.StateChange{ID: m.ID, Retirements: m.With(deletion)})
			}
		}
	}
	return changes
}

func (t placedTurn) message() api.Message {
	fields := t.live.Metadata.Fields()
	text := func(key string) string { value, _ := fields[key].(string); return value }
	at := cmp.Or(t.live.Metadata.OccurredAt(), t.first.CreatedAt)
	return api.Message{TurnID: t.live.ID, ID: t.live.MessageID(), Role: text("role"), Name: text("name"), Content: t.live.Content, At: at}
}
