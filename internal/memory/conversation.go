package memory

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// TypeTurn is the type of a conversation's memories. Without a thread, a role and a position it is plain metadata.
const TypeTurn = "turn"

// ReasonEdited is why a memory is superseded by its own next version.
const ReasonEdited = "its text was edited"

// The limits on who spoke.
const (
	MaxRoleChars    = 64
	MaxSpeakerChars = 128
)

// A Turn is what a message's metadata says of it. A receipt hashes its JSON.
type Turn struct {
	Thread    string    `json:"-"`
	Position  int64     `json:"-"` // rises along the thread, and stays through an edit
	Role      string    `json:"role"`
	Name      string    `json:"name,omitempty"`
	MessageID string    `json:"id,omitempty"` // the client's own, or ""
	At        time.Time `json:"at,omitzero"`
	// ToolBytes is how much of the text's start is a tool's result, in a message that also has its sender's words.
	ToolBytes int    `json:"tool_bytes,omitempty"`
	Title     string `json:"-"` // of an imported conversation, or ""
	Dir       string `json:"-"` // where an imported session's agent worked, or ""
}

// Metadata returns the turn as a memory holds it.
func (t Turn) Metadata() (Metadata, error) {
	fields := map[string]any{"type": TypeTurn, "thread": t.Thread, "turn_position": t.Position, "role": t.Role, "occurred_at": t.At.Format(time.RFC3339Nano)}
	for key, text := range map[string]string{"name": t.Name, "message_id": t.MessageID, "title": t.Title, "cwd": t.Dir} {
		if text != "" {
			fields[key] = text
		}
	}
	if t.ToolBytes > 0 {
		fields["tool_bytes"] = t.ToolBytes
	}
	return NewMetadata(fields)
}

// MetadataOver is Metadata with a caller's own, less the keys that would act on a turn or on other memories.
func (t Turn) MetadataOver(given Metadata) (Metadata, error) {
	own, err := t.Metadata()
	if err != nil {
		return own, err
	}
	given, _ = given.Patched(StoredMetadata(`{"claim_key":null,"extracted":null,"message_id":null,"name":null,"tool_bytes":null}`)) // it only shrinks
	return Layered(given, own)
}

// turnKeys are the parts of a Turn that a snapshot reads often. They are zero for any other memory.
type turnKeys struct {
	position                 int64
	role, speaker, messageID string
	toolBytes                int64
	extracted                bool
}

func turnKeysOf(fields map[string]any) turnKeys {
	number, _ := fields["turn_position"].(json.Number)
	position, err := number.Int64()
	role := asText(fields["role"])
	if fields["type"] != TypeTurn || asText(fields["thread"]) == "" || role == "" || err != nil || position < 1 || position > MaxID {
		return turnKeys{}
	}
	number, _ = fields["tool_bytes"].(json.Number)
	toolBytes, _ := number.Int64() // 0 if there is none
	return turnKeys{position, role, cmp.Or(asText(fields["name"]), role), asText(fields["message_id"]), max(0, toolBytes), fields["extracted"] == true}
}

func (m Metadata) turn() turnKeys {
	if m.keys == nil {
		return turnKeys{}
	}
	return m.keys.turn
}

// IsTurn reports whether the memory is a message of a conversation, which is never judged and repeats no other.
func (m *Memory) IsTurn() bool { return m.Metadata.turn().position != 0 }

// threadTitle is what a search finds a conversation's first turn by, besides its text.
func (m *Memory) threadTitle() string {
	if m.Metadata.turn().position != 1 || m.Metadata.Text("title") == "" {
		return ""
	}
	return "\n" + m.Metadata.Text("title")
}

// MessageID returns the client's id of a turn, or "".
func (m *Memory) MessageID() string { return m.Metadata.turn().messageID }

// Role returns a turn's role, or "".
func (m *Memory) Role() string { return m.Metadata.turn().role }

// Speaker returns a turn's name or else its role, or "".
func (m *Memory) Speaker() string { return m.Metadata.turn().speaker }

// AfterToolText returns the content without the tool results at its start.
func (m *Memory) AfterToolText() string {
	return strings.ToValidUTF8(m.Content[min(m.Metadata.turn().toolBytes, int64(len(m.Content))):], "")
}

// Extracted reports whether the memory is a turn whose facts have been extracted.
func (m *Memory) Extracted() bool { return m.Metadata.turn().extracted }

// MarkExtracted returns the records that say so of a turn.
func (m *Memory) MarkExtracted(at time.Time, by string) (Records, error) {
	metadata, err := m.Metadata.With(map[string]any{"extracted": true})
	return m.Relabel(Labels{Tags: m.Tags, Metadata: metadata}, m.Access, at, by), err
}

// RewordingTurn returns the metadata for a new text of m. A turn's has not been extracted,
// and counts as all a tool's if the tool results at its start have changed.
func (m *Memory) RewordingTurn(updated Metadata, text string) (Metadata, error) {
	if !m.IsTurn() {
		return updated, nil
	}
	fields := updated.Fields()
	delete(fields, "extracted")
	if !strings.HasPrefix(text, strings.TrimSuffix(m.Content, m.AfterToolText())) {
		fields["tool_bytes"] = len(text)
	}
	return NewMetadata(fields)
}

// Position orders the memories of a thread: a turn's own, or else the id.
func (m *Memory) Position() int64 { return cmp.Or(m.Metadata.turn().position, m.ID) }

// SameThread reports whether both are in one conversation: a thread's name is its own to each project, owner and set of subjects.
func SameThread(a, b *Memory) bool {
	return a.Metadata.Thread() == b.Metadata.Thread() && a.Project == b.Project && a.Owner == b.Owner && slices.Equal(a.Subjects, b.Subjects)
}

// A turnSlot is what the versions of one turn have in common, or what tells a structured memory from others with its text.
// It is zero for any other memory.
type turnSlot struct {
	thread, messageID string
	position          int64
}

func (m *Memory) turnSlot() turnSlot {
	switch {
	case m.IsActivity():
		return turnSlot{m.Metadata.SessionID(), m.Metadata.Text("key"), -1}
	case m.Structured:
		return turnSlot{position: -m.CreatedAt.UnixMicro()}
	case !m.IsTurn():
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
	if err := checkTurnPatch(was, fields); err != nil {
		return updated, err
	}
	if _, given := fields["extracted"]; !given && m.Extracted() {
		fields["extracted"] = true
	}
	for _, key := range []string{"type", "thread", "turn_position", "message_id", "tool_bytes"} {
		if fields[key] != nil && asText(fields[key]) != asText(was[key]) {
			return updated, Invalid("metadata."+key, "cannot be changed, as memory %d is a turn of a conversation", m.ID)
		}
		delete(fields, key)
	}
	for _, key := range []string{"type", "thread", "turn_position", "message_id", "tool_bytes", "role", "name", "occurred_at"} {
		if asText(fields[key]) == "" && was[key] != nil {
			fields[key] = was[key]
		}
	}
	return NewMetadata(fields)
}

// checkTurnPatch holds a new speaker or time to the rules for a message's.
func checkTurnPatch(was, fields map[string]any) error {
	for _, key := range []string{"role", "name", "occurred_at"} {
		text, isText := fields[key].(string)
		field, most := "metadata."+key, MaxSpeakerChars
		if key == "role" {
			most = MaxRoleChars
		}
		switch {
		case reflect.DeepEqual(fields[key], was[key]) || fields[key] == nil:
			continue
		case !isText || Blank(text):
			return Invalid(field, "must be a string that is not blank, on a turn of a conversation")
		case key == "occurred_at" && ParseTime(text).IsZero():
			return Invalid(field, "must be a date or time, such as 2027-03-01 or 2027-03-01T12:00:00Z")
		}
		if err := CheckText(field, text, 1, most); err != nil {
			return err
		}
	}
	return nil
}

// TurnWarnings tells a caller who gives a memory the type of a turn that this does not make it one.
func (m Metadata) TurnWarnings(given Metadata) []string {
	if given.Type() != TypeTurn || m.turn().position != 0 {
		return nil
	}
	return []string{"this metadata.type is kept as plain data; only a turn sent to /conversations is never judged or deduplicated"}
}
