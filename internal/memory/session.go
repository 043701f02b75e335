package memory

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The limits on the record of a coding session.
const (
	// ActivityRetention is how long after it happened an observation is removed.
	ActivityRetention = 30 * 24 * time.Hour
	// MaxSessionObservations is the most observations that a session stores.
	MaxSessionObservations = 500
)

// The kinds of observation.
const (
	KindPrompt  = "prompt"
	KindEdit    = "edit"
	KindRead    = "read"
	KindCommand = "command" // one that passed
	KindFailure = "failure"
	KindTodos   = "todos" // the agent's open todos, one a line
	KindTool    = "tool"
)

// NoTodos is the text of KindTodos once all are done.
const NoTodos = "(all done)"

// An Observation is one thing that happened in a session.
type Observation struct {
	Key   string    `json:"key" doc:"It stays the same through an export and an import."`
	Kind  string    `json:"kind"`
	Text  string    `json:"text"`
	Error string    `json:"error,omitempty" doc:"What a failure printed."`
	Files []string  `json:"files,omitempty"`
	At    time.Time `json:"at"`
}

// Metadata returns that of the memory whose content is o.Text.
func (o Observation) Metadata(session string) (Metadata, error) {
	fields := map[string]any{"type": TypeObservation, "session": session, "key": o.Key, "kind": o.Kind, "occurred_at": o.At.Format(time.RFC3339Nano)}
	if o.Error != "" {
		fields["error"] = o.Error
	}
	if len(o.Files) > 0 {
		fields["files"] = o.Files
	}
	return NewMetadata(fields)
}

// Observation returns what an observation's memory holds.
func (m *Memory) Observation() (o Observation) {
	_ = json.Unmarshal([]byte(m.Metadata.String()), &o) // a field of another type stays empty
	o.Text, o.At = m.Content, m.OccurredAt()
	return o
}

// A Session is what a session's memory holds.
type Session struct {
	ID      string    `json:"session"`
	Agent   string    `json:"agent,omitempty"`
	EndedAt time.Time `json:"ended_at,omitzero"`
	// CappedAt is the time, to the minute, of the last observation that came after it was full.
	CappedAt time.Time `json:"capped_at,omitzero"`
	// Overflow is those of them that a hand-off needs, oldest first.
	Overflow []Observation `json:"overflow,omitempty"`
}

// Metadata returns the session as its memory holds it.
func (s Session) Metadata() (Metadata, error) {
	text, err := EncodeJSON(s)
	if err != nil {
		return Metadata{}, err
	}
	return Metadata{text: string(text)}.With(map[string]any{"type": TypeSession})
}

// Session returns what a session's memory holds.
func (m *Memory) Session() (s Session) {
	_ = json.Unmarshal([]byte(m.Metadata.String()), &s) // a field of another type stays empty
	return s
}

// SessionID returns metadata.session.
func (m Metadata) SessionID() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.session
}

// Overdue reports whether the memory is a session or an observation whose time is up. Nobody is shown it.
func (m *Memory) Overdue(now time.Time) bool { return m.IsActivity() && !m.ExpiresAt.After(now) }

// DropOverdue removes the overdue memories, with their states.
func (r *Records) DropOverdue(now time.Time) {
	overdue := map[int64]bool{}
	r.Memories = slices.DeleteFunc(r.Memories, func(m *Memory) bool {
		if m.Overdue(now) {
			overdue[m.ID] = true
		}
		return overdue[m.ID]
	})
	r.States = slices.DeleteFunc(r.States, func(s StateChange) bool { return overdue[s.ID] })
}

var privateTag = regexp.MustCompile(`(?i)<\s*(/?)\s*private(?:\s[^<>]*)?>`)

// WithoutPrivate puts a marker in the place of each <private> span. Spans may nest, and one that is not closed runs to the end.
func WithoutPrivate(text string) string {
	var public strings.Builder
	depth, from := 0, 0
	for _, tag := range privateTag.FindAllStringSubmatchIndex(text, -1) {
		switch closes := tag[3] > tag[2]; {
		case !closes:
			if depth++; depth == 1 {
				public.WriteString(text[from:tag[0]] + "[private]")
			}
		case depth > 0:
			depth, from = depth-1, tag[1]
		}
	}
	if depth == 0 {
		public.WriteString(text[from:])
	}
	return public.String()
}
