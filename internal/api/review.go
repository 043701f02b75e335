package api

import "time"

// A ConflictsRequest asks for one page of the open conflicts of which a side passes the filter.
type ConflictsRequest struct {
	Limit  int `json:"limit" range:"1..1000" default:"50"`
	Offset int `json:"offset" range:"0..2147483647" default:"0"`
	Filter
}

// Conflicts are one page of open conflicts.
type Conflicts struct {
	Conflicts []Conflict `json:"conflicts"`
	Total     int        `json:"total" doc:"On all pages."`
	Note      string     `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
}

// A Conflict is two live memories that seem to contradict each other.
type Conflict struct {
	New      Memory    `json:"new"`
	Old      Memory    `json:"old"`
	Reason   string    `json:"reason"`
	RaisedAt time.Time `json:"raised_at"`
}

// Keep says which side of a conflict stays live.
type Keep string

// The ways to settle a conflict.
const (
	KeepNew  Keep = "new"
	KeepOld  Keep = "old"
	KeepBoth Keep = "both" // and never raise the pair again
)

// A ResolveRequest settles the conflict between two memories, given in either order.
type ResolveRequest struct {
	Key     string `json:"-" in:"header"`
	ID      int64  `json:"id" required:"true"`
	OtherID int64  `json:"other_id,omitempty" doc:"Needed unless id has just one open conflict. It may be a memory that absorb showed as near."`
	Keep    Keep   `json:"keep" required:"true"`
	Force   bool   `json:"force,omitempty" doc:"Lets an admin overrule a module."`
}

// A Settlement is what settling a conflict did, besides retiring a side.
type Settlement struct {
	At         time.Time `json:"at" doc:"Names it, for an undo."`
	AlsoClosed []int64   `json:"also_closed" doc:"The others that the retired side was in conflict with. Those conflicts end with it."`
}

// A ReopenRequest undoes one settlement of the conflict between two memories, given in either order.
type ReopenRequest struct {
	Key       string    `json:"-" in:"header"`
	ID        int64     `json:"id" required:"true"`
	OtherID   int64     `json:"other_id" required:"true"`
	SettledAt time.Time `json:"settled_at" required:"true" doc:"The settlement.at of the answer that settled it."`
}

// A DuplicatesRequest looks for live memories that say the same.
type DuplicatesRequest struct {
	Threshold *float64 `json:"threshold" range:"0..1" default:"0.85" doc:"The least cosine."`
	Limit     int      `json:"limit" range:"1..1000" default:"50"`
	Offset    int      `json:"offset" range:"0..2147483647" default:"0"`
	Judge     *bool    `json:"judge" default:"true" doc:"The judge takes out the pairs that only look alike."`
	Filter    `without:"as_of,all_states"`
}

// Duplicates are clusters of memories that say the same, the closest first.
type Duplicates struct {
	Clusters   []Cluster `json:"clusters"`
	Total      int       `json:"total" doc:"The clusters, with those beyond the limit."`
	Candidates int       `json:"candidates" doc:"The pairs that reached the threshold."`
	Judged     int       `json:"judged" doc:"Those of them that the judge read."`
	ByLLM      bool      `json:"by_llm" doc:"The judge is an LLM."`
}

// A Cluster is memories of one scope that one merge could replace, oldest first.
type Cluster struct {
	IDs        []int64     `json:"ids"`
	Similarity float64     `json:"similarity" doc:"Of its closest pair."`
	Memories   []Memory    `json:"memories"`
	Pairs      []AlikePair `json:"pairs" doc:"What joins them, the closest first."`
}

// An AlikePair is two memories that seem to say the same.
type AlikePair struct {
	Old        int64   `json:"old"`
	New        int64   `json:"new"`
	Similarity float64 `json:"similarity"`
	Verdict    string  `json:"verdict,omitempty" enum:"duplicate,similar" doc:"The judge's, if it read the pair. Similar ones each have a detail of their own."`
	Confidence float64 `json:"confidence,omitempty"`
	Reason     string  `json:"reason,omitempty"`
}

// MergeStrategy says how a merge makes its text, if the request gives none.
type MergeStrategy string

// The strategies. The first two join the texts that differ, with a line of "---" between them.
const (
	MergeAppend  MergeStrategy = "append" // in the order of the ids; the default
	MergePrepend MergeStrategy = "prepend"
	MergeReplace MergeStrategy = "replace" // the last one's alone
)

// A MergeRequest makes one memory of several.
type MergeRequest struct {
	Key      string        `json:"-" in:"header"`
	IDs      []int64       `json:"ids" required:"true" count:"2..100" doc:"Each once. Where their metadata differs, the first one's wins."`
	Content  *string       `json:"content,omitempty" chars:"1..50000"`
	Strategy MergeStrategy `json:"strategy,omitempty" doc:"How their texts make the new one, without content."`
	Force    bool          `json:"force,omitempty" doc:"Lets an admin overrule a module."`
}

// A ScanRequest looks over a store for what absorb missed, from where the last scan stopped.
type ScanRequest struct {
	Auto    bool `json:"auto" doc:"Supersede where absorb would have. Otherwise pairs are only flagged."`
	Restart bool `json:"restart" doc:"Start from the beginning."`
}

// Scanned says what one request of a scan did.
type Scanned struct {
	Scanned   int `json:"scanned"`
	Resumed   int `json:"resumed" doc:"The memories that earlier requests had looked at."`
	Remaining int `json:"remaining"`
	Reviewed
}

// Reviewed counts the pairs that a review acted on.
type Reviewed struct {
	Flagged    int `json:"flagged"`
	Superseded int `json:"superseded"`
	Vetoed     int `json:"vetoed"`
	Failed     int `json:"failed" doc:"The pairs that the judge gave no answer about."`
}

// Add adds other's counts.
func (r *Reviewed) Add(other Reviewed) {
	*r = Reviewed{r.Flagged + other.Flagged, r.Superseded + other.Superseded, r.Vetoed + other.Vetoed, r.Failed + other.Failed}
}
