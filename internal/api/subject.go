package api

import "time"

// The kinds of name in an inventory.
const (
	KindSubject = "subject"
	KindAgent   = "agent"
	KindThread  = "thread"
)

// A SubjectsRequest asks for one page of the inventory.
type SubjectsRequest struct {
	Kind        string `json:"kind" enum:"subject,agent,thread" doc:"Only names of this kind."`
	Query       string `json:"query" chars:"..2000" doc:"Text that the name has, in any letter case."`
	MetadataIDs bool   `json:"metadata_ids" doc:"Also count metadata.user_id as a subject, agent_id as an agent, and run_id as a thread."`
	Limit       int    `json:"limit" range:"1..10000" default:"200" doc:"Names on a page: subjects come first, then agents, then threads."`
	Cursor      string `json:"cursor" doc:"The next_cursor of the page before."`
}

// An Inventory is one page of the names in the memories that the caller may read. Each list goes by count, descending, and then by name.
type Inventory struct {
	Subjects   []Scope     `json:"subjects"`
	Agents     []Scope     `json:"agents" doc:"The owners of memories."`
	Threads    []Scope     `json:"threads" doc:"The values of metadata.thread."`
	Totals     ScopeTotals `json:"totals" doc:"The names on all pages, whatever the kind asked for."`
	NextCursor NullString  `json:"next_cursor"`
}

// A Scope is a subject, an agent or a thread.
type Scope struct {
	Name       string    `json:"name"`
	Count      int       `json:"count" doc:"Its active memories. A document counts by its fragments."`
	Retired    int       `json:"retired" doc:"Its superseded and deleted memories."`
	LastSeenAt time.Time `json:"last_seen_at" doc:"When the newest of all those was created."`
}

// ScopeTotals count the names of each kind.
type ScopeTotals struct {
	Subjects int `json:"subjects"`
	Agents   int `json:"agents"`
	Threads  int `json:"threads"`
}

// A SubjectExportRequest writes all about one subject as JSON Lines, in the format of a store's export.
type SubjectExportRequest struct {
	Name    string   `json:"name" chars:"1.."`
	To      Download `json:"-" in:"download" name:"file"`
	Vectors bool     `json:"vectors"`
}

// An EraseRequest destroys all about one subject.
type EraseRequest struct {
	Name   string `json:"name" chars:"1..128"`
	DryRun bool   `json:"dry_run" doc:"Report what would go, and change nothing."`
}

// Erased says what one request destroyed, or with DryRun would destroy, and what is left. It does not hold the name.
type Erased struct {
	DryRun    bool `json:"dry_run"`
	Memories  int  `json:"memories" doc:"In every state, with turns and the parts of documents."`
	Turns     int  `json:"turns"`
	Documents int  `json:"documents"`
	Images    int  `json:"images"`
	Replaced  int  `json:"replaced" doc:"The memories in what a replace has displaced, which the other counts leave out."`

	Shared     []int64 `json:"shared" doc:"Those of the memories that were also about other subjects."`
	Reassigned []int64 `json:"reassigned" doc:"Memories that stay, though they or their earlier versions were once about the subject."`
	Mentions   []int64 `json:"mentions" doc:"Other memories that stay, though they have the name."`

	TokensRevoked []string `json:"tokens_revoked" doc:"The ids of the subject's tokens and sign-ins that no longer open the store."`
	TokensLeft    []string `json:"tokens_left" doc:"Those that still do, as the tokens file could not be changed."`
	NotReached    []string `json:"not_reached" doc:"Where copies may be that no erasure reaches."`
}
