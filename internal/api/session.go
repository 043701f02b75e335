package api

import (
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// MaxObservations is the most observations that one request takes.
const MaxObservations = 200

// An ObserveRequest adds to the record of a coding session. It takes no key: an observation with an id is stored once.
type ObserveRequest struct {
	Session      string            `json:"session" required:"true" chars:"1..200" doc:"The agent's id of the conversation. Each owner and set of subjects has its own session of an id."`
	Agent        string            `json:"agent,omitempty" chars:"..64" doc:"The program, such as codex."`
	Project      string            `json:"project,omitempty" form:"name" doc:"A session stays in the project of its first request."`
	Observations []SentObservation `json:"observations,omitempty" form:"objects" count:"..200"`
	EndedAt      time.Time         `json:"ended_at,omitzero" doc:"When the session ended. A later observation opens it again."`
	Origin
	Sharing
}

// A SentObservation is one thing that happened in a session.
type SentObservation struct {
	ID    string   `json:"id,omitempty" chars:"..200" doc:"An observation whose id the session has is skipped."`
	Kind  string   `json:"kind" required:"true" enum:"prompt,edit,read,command,failure,todos,tool" doc:"A command is one that passed."`
	Text  string   `json:"text,omitempty" chars:"..50000" doc:"The prompt, the command line, or what a tool did; of todos, each open one on a line. It is cut to 400 characters, or 2,000 for todos."`
	Error string   `json:"error,omitempty" chars:"..50000" doc:"What a failure printed. It is cut to 400 characters."`
	Files []string `json:"files,omitempty" count:"..1000" chars:"1..4096" doc:"Paths from the repository's root, or absolute ones outside it. The first 40 are kept."`
	At    string   `json:"at,omitempty" chars:"..64" doc:"An ISO time. Now, if left out."`
}

// Observed says what became of the observations.
type Observed struct {
	Stored   int        `json:"stored"`
	Skipped  int        `json:"skipped" doc:"Repeats, and those that are empty or too old to keep."`
	OverCap  int        `json:"over_cap" doc:"Those that came after the session was full. The hand-off still goes by them."`
	Project  NullString `json:"project"`
	Redacted []string   `json:"redacted" doc:"The kinds of secret that were taken out."`
}

// A SessionsRequest asks for the sessions that were last active.
type SessionsRequest struct {
	Project string `json:"project" form:"name"`
	Limit   int    `json:"limit" range:"1..1000" default:"20"`
	Offset  int    `json:"offset" range:"0..2147483647" default:"0"`
}

// Sessions are listed from the one that was last active.
type Sessions struct {
	Sessions []Session `json:"sessions"`
	Total    int       `json:"total"`
}

// A Session is one conversation of a coding agent.
type Session struct {
	ID           string     `json:"id"`
	MemoryID     int64      `json:"memory_id"`
	Agent        string     `json:"agent,omitempty"`
	Owner        string     `json:"owner,omitempty"`
	Project      NullString `json:"project"`
	Status       string     `json:"status" enum:"active,ended"`
	StartedAt    time.Time  `json:"started_at"`
	LastAt       time.Time  `json:"last_at"`
	EndedAt      time.Time  `json:"ended_at,omitzero"`
	Observations int        `json:"observation_count"`
	Capped       bool       `json:"capped" doc:"It was full, and holds of what came later only what the hand-off needs."`
	FirstPrompt  string     `json:"first_prompt,omitempty"`
}

// An Observation is one entry of a session's record.
type Observation struct {
	ID      int64  `json:"id,omitempty" doc:"The memory that holds it. One that came after the session was full has none."`
	Session string `json:"session"`
	memory.Observation
}

// TextWithFiles returns its text, and after that its files unless the text has them.
func (o Observation) TextWithFiles() string {
	if files := strings.Join(o.Files, ", "); !strings.Contains(o.Text, files) {
		return o.Text + " (" + files + ")"
	}
	return o.Text
}

// A TimelineRequest asks for a session's observations.
type TimelineRequest struct {
	Session string `json:"session" chars:"1..200" doc:"Its id, or the start of that. Needed unless there is an anchor."`
	Anchor  int64  `json:"anchor" doc:"Only the observations around this one. A session's memory_id gives all of that session."`
	Before  *int   `json:"before" range:"0..1000" doc:"How many before the anchor; 5 by default."`
	After   *int   `json:"after" range:"0..1000" doc:"How many after it; 5 by default."`
}

// A Timeline is a session's observations, oldest first.
type Timeline struct {
	Session      Session       `json:"session"`
	Observations []Observation `json:"observations"`
}

// A FileHistoryRequest asks what sessions did with files.
type FileHistoryRequest struct {
	Paths   []string `json:"path" required:"true" count:"1..40" chars:"1..4096" doc:"A file or a folder, from the repository's root. An absolute path also finds the longest recorded path that it ends with."`
	Project string   `json:"project" form:"name"`
	Limit   int      `json:"limit" range:"1..1000" default:"50"`
	Offset  int      `json:"offset" range:"0..2147483647" default:"0"`
}

// A FileHistory is the observations that name the files, newest first.
type FileHistory struct {
	Observations []Observation `json:"observations"`
	Total        int           `json:"total"`
}

// A HandoffRequest asks where a session's work stands.
type HandoffRequest struct {
	Session      string `json:"session" chars:"1..200" doc:"Its id, or the start of that. Without it, the session that was last active."`
	Project      string `json:"project" form:"name" doc:"Without session: the last one of this project."`
	Except       string `json:"except" chars:"1..200" doc:"Without session: the id of one to pass over, such as the caller's own."`
	BudgetTokens int    `json:"budget_tokens" range:"100..10000" default:"500" doc:"For text."`
}

// A Handoff is what the next session needs to know of one. It is empty if there is no session to hand off.
type Handoff struct {
	Session    *Session  `json:"session,omitempty"`
	Goal       string    `json:"goal" doc:"The first prompt."`
	LastPrompt string    `json:"last_prompt,omitempty"`
	Files      []string  `json:"files_changed" doc:"The last changed first."`
	Failures   []Failure `json:"failures" doc:"What failed and was not later seen to pass, the last first."`
	Todos      []string  `json:"open_todos" doc:"The agent's own list, and then the open todos that were stored in the project since the session began."`
	Text       string    `json:"text" doc:"All that within the budget, marked as data and ready for a prompt."`
}

// A Failure is a command or a tool call that failed.
type Failure struct {
	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
}
