package memory

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// TypeTurn is the type of a conversation's memories. Without a thread, a role and a position it is plain metadata.
const TypeTurn = "turn"

// ReasonEdited is why a memory is superseded by its own next version.
const ReasonEdited = "its text was edited"

// A Turn is what a message's metadata says of it. A receipt hashes its JSON.
type Turn struct {
	Thread    string    `json:"-"`
	Position  int64     `json:"-"` // rises along the thread, and stays through an edit
	Role      string    `json:"role"`
	Name      string    `json:"name,omitempty"`
	MessageID string    `json:"id,omitempty"` // the client's own, or ""
	At        time.Time `json:"at,omitzero"`
}

// Metadata returns the turn as a memory holds it.
func (t Turn) Metadata() (Metadata, error) {
	fields := map[string]any{"type": TypeTurn, "thread": t.Thread, "turn_position": t.Position, "role": t.Role, "occurred_at": t.At.Format(time.RFC3339Nano)}
	for key, text := range map[string]string{"name": t.Name, "message_id": t.MessageID} {
		if text != "" {
			fields[key] = text
		}
	}
	return NewMetadata(fields)
}

// turnKeys are the parts of a Turn that a snapshot reads often. They are zero for any other memory.
type turnKeys struct {
	position           int64
	speaker, messageID string
}

func turnKeysOf(fields map[string]any) turnKeys {
	number, _ := fields["turn_position"].(json.Number)
	position, err := number.Int64()
	role := asText(fields["role"])
	if fields["type"] != TypeTurn || asText(fields["thread"]) == "" || role == "" || err != nil || position < 1 || position > MaxID {
		return turnKeys{}
	}
	return turnKeys{position, cmp.Or(asText(fields["name"]), role), asText(fields["message_id"])}
}

func (m Metadata) turn() turnKeys {
	if m.keys == nil {
		return turnKeys{}
	}
	return m.keys.turn
}

// IsTurn reports whether the memory is a message of a conversation, which is never judged and repeats no other.
func (m *Memory) IsTurn() bool { return m.Metadata.turn().position != 0 }

// MessageID returns the client's id of a turn, or "".
func (m *Memory) MessageID() string { return m.Metadata.turn().messageID }

// Position orders the memories of a thread: a turn's own, or else the id.
func (m *Memory) Position() int64 { return cmp.Or(m.Metadata.turn().position, m.ID) }

// SameThread reports whether both are in one conversation: a thread's name is its own to each project, owner and set of subjects.
func SameThread(a, b *Memory) bool {
	return a.Metadata.Thread() == b.Metadata.Thread() && a.Project == b.Project && a.Owner == b.Owner && slices.Equal(a.Subjects, b.Subjects)
}

// A turnSlot is what the versions of one turn have in common. It is zero for any other memory.
type turnSlot struct {
	thread, messageID string
	position          int64
}

func (m *Memory) turnSlot() turnSlot {
	if !m.IsTurn() {
		return turnSlot{}
	}
	return turnSlot{m.Metadata.Thread(), m.MessageID(), m.Position()}
}

// KeepingTurn returns the metadata that an update gives m. A turn keeps the keys that
// the update leaves out. Its speaker and time may be corrected, but not its place.
func (m *Memory) KeepingTurn(updated Metadata) (Metadata, error) {
	if !m.IsTurn() {
		return updated, nil
	}
	was, fields := m.Metadata.Fields(), updated.Fields()
	for _, key := range []string{"type", "thread", "turn_position", "message_id"} {
		if fields[key] != nil && asText(fields[key]) != asText(was[key]) {
			return updated, Invalid("metadata."+key, "cannot be changed, as memory %d is a turn of a conversation", m.ID)
		}
		delete(fields, key)
	}
	for _, key := range []string{"type", "thread", "turn_position", "message_id", "role", "name", "occurred_at"} {
		if asText(fields[key]) == "" && was[key] != nil {
			fields[key] = was[key]
		}
	}
	return NewMetadata(fields)
}

// TurnWarnings tells a caller who gives a memory the type of a turn that this does not make it one.
func (m Metadata) TurnWarnings(given Metadata) []string {
	if given.Type() != TypeTurn || m.turn().position != 0 {
		return nil
	}
	return []string{"this metadata.type is kept as plain data; only a turn sent to /conversations is never judged or deduplicated"}
}
