package api

// MaxRefileMoves bounds the moves of one request.
const MaxRefileMoves = 1000

// Moved says where a memory came from. An update to that project undoes the move.
type Moved struct {
	From     NullString `json:"from"`
	Memories int        `json:"memories" doc:"With its earlier versions, and a document's fragments."`
}

// A RefilePreviewRequest asks for one page of proposals.
type RefilePreviewRequest struct {
	Limit  int    `json:"limit" range:"1..1000" default:"1000"`
	Cursor string `json:"cursor" doc:"The next_cursor of the page before."`
}

// A RefilePreview is one page of proposals, by id. A page may be short, or empty, and not be the last.
type RefilePreview struct {
	Rows       []RefileRow `json:"rows"`
	Examined   int         `json:"examined" doc:"The live memories that this page covers. A document counts as one."`
	Remaining  int         `json:"remaining" doc:"Those that later pages cover."`
	NextCursor NullString  `json:"next_cursor"`
}

// The statuses of a RefileRow.
const (
	RefileProposed   = "proposed"
	RefileNeedsHuman = "needs-human"
)

// A RefileRow is a memory that some evidence puts into another project than its own.
type RefileRow struct {
	ID       int64          `json:"id"`
	Preview  string         `json:"preview" doc:"The start of its text, or a document's key."`
	Stored   Fingerprint    `json:"stored"`
	Evidence []Evidence     `json:"evidence"`
	Status   string         `json:"status" enum:"proposed,needs-human"`
	Reason   string         `json:"reason,omitempty" doc:"Why it needs a human."`
	Proposal RefileProposal `json:"proposal"`
	Approved bool           `json:"approved" doc:"Always false. It is for the reviewer to set."`
}

// A Fingerprint is a memory as a preview saw it.
type Fingerprint struct {
	Project        NullString `json:"project"`
	ContentSHA256  string     `json:"content_sha256"`
	MetadataSHA256 string     `json:"metadata_sha256" doc:"Of its tags and metadata."`
}

// Evidence is one thing that names a project for a memory.
type Evidence struct {
	Source  string `json:"source" doc:"metadata.project, metadata.section, or \"tag\" or \"rule\" and its name."`
	Project string `json:"project"`
}

// A RefileProposal says where a memory should go.
type RefileProposal struct {
	Project *string `json:"project" doc:"Null if the evidence does not settle it."`
}

// A RefileRequest moves the memories of approved rows, as many as fit one commit.
type RefileRequest struct {
	Key    string       `json:"-" in:"header"`
	Moves  []RefileMove `json:"moves" required:"true" form:"objects" count:"1..1000" doc:"Each memory once."`
	Undo   bool         `json:"undo,omitempty" doc:"Take back these moves, where they are a memory's last."`
	DryRun bool         `json:"dry_run,omitempty" hash:"-"`
}

// A RefileMove is an approved row.
type RefileMove struct {
	ID             int64  `json:"id" required:"true"`
	From           string `json:"from,omitempty" form:"name" doc:"The row's stored.project, unless that is null."`
	To             string `json:"to,omitempty" form:"name" doc:"The project to move it to, or left out for none."`
	ContentSHA256  string `json:"content_sha256" required:"true" chars:"64..64"`
	MetadataSHA256 string `json:"metadata_sha256" required:"true" chars:"64..64"`
}

// The outcomes of a RefileMove.
const (
	RefileApplied        = "applied"
	RefileAlreadyApplied = "already-applied"
	RefileStale          = "skipped-stale"
	RefileMissing        = "skipped-missing"
	RefileRetired        = "skipped-retired"
	RefileRefused        = "refused"
)

// Refiled has the outcomes of the first moves of a request, in order.
type Refiled struct {
	Results   []RefileResult `json:"results"`
	Remaining int            `json:"remaining" doc:"The last moves, which did not fit the commit. Send them again, under a new key."`
}

// A RefileResult says what became of one move.
type RefileResult struct {
	ID       int64    `json:"id"`
	Outcome  string   `json:"outcome" enum:"applied,already-applied,skipped-stale,skipped-missing,skipped-retired,refused"`
	Reason   string   `json:"reason,omitempty"`
	Warnings Warnings `json:"warnings,omitempty"`
}

// A RenameRequest moves as many of a project's memories as fit one commit. The other project may have memories already.
type RenameRequest struct {
	Key    string `json:"-" in:"header"`
	From   string `json:"from" required:"true" form:"name"`
	To     string `json:"to" required:"true" form:"name"`
	Undo   bool   `json:"undo,omitempty" doc:"Move back what a rename with this from and to has moved, and nothing else."`
	Cursor string `json:"cursor,omitempty" doc:"The next_cursor of the request before."`
	DryRun bool   `json:"dry_run,omitempty" hash:"-"`
}

// Renamed says what one request of a rename did.
type Renamed struct {
	RenameCounts
	NotMoved   []NotMoved `json:"not_moved"`
	Examined   int        `json:"examined" doc:"A memory with its versions counts as one, and so does a document."`
	Remaining  int        `json:"remaining" doc:"Those that are still to be examined."`
	NextCursor NullString `json:"next_cursor" doc:"Until it is null, send the request again with it, under a new key."`
	Note       string     `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
}

// RenameCounts count what a rename moved.
type RenameCounts struct {
	Moved      int `json:"moved" doc:"Memories, in every state."`
	Documents  int `json:"documents"`
	Conflicts  int `json:"conflicts" doc:"Opened with a memory that has the same claim key."`
	Duplicates int `json:"duplicates" doc:"Live memories whose wording was there already."`
	Tagged     int `json:"tagged" doc:"Live memories that keep a tag under the former name, by which its filter still finds them."`
}

// Add adds other's counts.
func (c *RenameCounts) Add(other RenameCounts) {
	*c = RenameCounts{c.Moved + other.Moved, c.Documents + other.Documents, c.Conflicts + other.Conflicts, c.Duplicates + other.Duplicates, c.Tagged + other.Tagged}
}

// NotMoved is a memory that stayed behind, with its earlier versions.
type NotMoved struct {
	ID     int64  `json:"id"`
	Reason string `json:"reason"`
}
