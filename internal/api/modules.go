package api

import (
	"encoding/json"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// Modules are a store's modules, in the order in which they run.
type Modules struct {
	Modules []memory.Module `json:"modules"`
}

// A Candidate is a module that is to be deployed or replayed.
type Candidate struct {
	Name       string          `json:"name" form:"name"`
	Code       []byte          `json:"-" in:"upload" name:"module"`
	Config     json.RawMessage `json:"config,omitempty" doc:"Any JSON value. If left out, the deployed module's is kept."`
	MayApprove bool            `json:"may_approve,omitempty" doc:"Its approval counts as evidence."`
	Shadow     bool            `json:"shadow,omitempty" doc:"It runs and is recorded, but decides nothing."`
}

// A DeployRequest activates a candidate.
type DeployRequest struct {
	Key string `json:"-" in:"header"`
	Candidate
}

// A ModuleRequest changes the module of that name.
type ModuleRequest struct {
	Key  string `json:"-" in:"header"`
	Name string `json:"name" chars:"1.."`
}

// A Replay says what a candidate would have made of the recorded decisions.
type Replay struct {
	Replayed int              `json:"replayed" doc:"The decisions that reached the modules."`
	Failed   int              `json:"failed" doc:"The candidate's failures on them."`
	Changes  []ReplayedChange `json:"changes"`
}

// A ReplayedChange is a decision that the candidate would have changed.
type ReplayedChange struct {
	At         time.Time      `json:"at"`
	New        int64          `json:"new"`
	Old        int64          `json:"old"`
	NewContent string         `json:"new_content"`
	OldContent string         `json:"old_content"`
	Was        memory.Outcome `json:"was"`
	WouldBe    memory.Outcome `json:"would_be"`
	Reason     string         `json:"reason"`
}

// A LogsRequest asks for the last recorded calls of all modules.
type LogsRequest struct {
	Limit   int    `json:"limit" range:"1..1000" default:"50"`
	Verdict string `json:"verdict" chars:"1..64" doc:"Only the calls that gave it, such as veto or failed."`
	Cursor  string `json:"cursor" doc:"The next_cursor of the page before."`
}

// A ModuleLogsRequest asks for those of one module.
type ModuleLogsRequest struct {
	Name string `json:"name" chars:"1.."`
	LogsRequest
}

// ModuleCalls are recorded calls, oldest first.
type ModuleCalls struct {
	Calls      []ModuleCall `json:"calls"`
	NextCursor string       `json:"next_cursor,omitempty" doc:"Left out unless there are earlier calls."`
}

// A ModuleCall is one recorded call of a module.
type ModuleCall struct {
	At   time.Time `json:"at"`
	Hook string    `json:"hook" enum:"gate,project"`
	New  int64     `json:"new" doc:"The memory that it was about."`
	Old  int64     `json:"old,omitempty" doc:"The one that a gate weighed it against."`
	memory.GateVerdict
}
