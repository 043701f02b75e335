package api

import (
	"io"
	"time"
)

// An Upload is a file to send.
type Upload interface {
	// Contents returns the file from its start. A client that retries calls it again.
	Contents() io.Reader
}

// An ImportRequest brings a file into a store.
type ImportRequest struct {
	Key      string   `json:"-" in:"header"`
	File     Upload   `json:"-" in:"upload" name:"file"`
	Strategy string   `json:"strategy" required:"true" enum:"append,merge,replace"`
	Project  string   `json:"project,omitempty" form:"name" doc:"The project of the memories that name none."`
	Subjects []string `json:"subject,omitempty" count:"..100" chars:"1..128" doc:"Whom the memories are about that name nobody."`
	Origin
	SkipInvalid bool   `json:"skip_invalid,omitempty"`
	DryRun      bool   `json:"dry_run,omitempty" hash:"-"`
	DateOrder   string `json:"date_order,omitempty" hash:"-" enum:"dmy,mdy" doc:"Whether a CSV date such as 01/02/2024 has its day or its month first."`
	// Progress, if set, is told how many of the memories to write are staged. A server does not tell.
	Progress func(done, total int) `json:"-"`
}

// An ImportReport says what an import did, or with DryRun would do.
type ImportReport struct {
	Strategy string `json:"strategy" enum:"append,merge,replace"`
	Format   string `json:"format"`
	DryRun   bool   `json:"dry_run"`
	ImportCounts
	Replaced        int             `json:"replaced" doc:"The memories that a replace displaced."`
	Unscored        int             `json:"unscored" doc:"The memories written without a vector, which a worker with the store's model fills in. A dry run leaves it 0."`
	ModulesRemoved  []string        `json:"modules_removed,omitempty"`
	ModulesRestored []string        `json:"modules_restored,omitempty"`
	Problems        []ImportProblem `json:"problems,omitempty"`
	Notes           []string        `json:"notes,omitempty"`
}

// ImportCounts say what an import writes, skips and refuses.
type ImportCounts struct {
	Written   int `json:"written"`
	Skipped   int `json:"skipped" doc:"The memories that a merge found in the store or earlier in the file, and stubs of purged ones."`
	Refused   int `json:"refused" doc:"Invalid lines."`
	Links     int `json:"links"`
	Decisions int `json:"decisions"`
	Conflicts int `json:"conflicts" doc:"Supersessions of the store's own memories, which a merge flags instead."`
}

// An ImportProblem is one refused line.
type ImportProblem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// An UndoRequest brings back what the last replace displaced.
type UndoRequest struct {
	Key   string `json:"-" in:"header"`
	Force bool   `json:"force,omitempty" doc:"Go on despite later writes, or undo an undo. What that displaces is kept like any replaced generation."`
}

// Undone says what came back.
type Undone struct {
	ReplacedAt time.Time `json:"replaced_at" doc:"When the restored contents had been displaced."`
	Displaced  int       `json:"displaced" doc:"The memories that the store showed until now."`
}

// ReplyHeader carries the reply, as JSON, of an operation whose body is a download.
const ReplyHeader = "X-Memweir-Reply"

// A Download takes a file.
type Download interface {
	// Begin is called once, with the operation's reply, when the file is sure to follow.
	Begin(reply any) io.Writer
}

// WriteTo is the Download into a writer.
type WriteTo struct{ io.Writer }

// Begin implements Download.
func (w WriteTo) Begin(any) io.Writer { return w.Writer }

// An ExportRequest writes all that a store holds as JSON Lines.
type ExportRequest struct {
	To      Download `json:"-" in:"download" name:"file"`
	Vectors bool     `json:"vectors"`
}

// Exported counts what an export holds.
type Exported struct {
	Memories  int `json:"memories"`
	Vectors   int `json:"vectors"`
	Links     int `json:"links"`
	Decisions int `json:"decisions"`
}

// A SweepRequest says how old a thing must be to be removed. A nil age is the usual one.
type SweepRequest struct {
	ImportAgeSeconds  *int `json:"import_age_seconds" range:"0..2147483647" doc:"For imports that are unpublished and have no live lease."`
	UndoWindowSeconds *int `json:"undo_window_seconds" range:"0..2147483647" doc:"For the generations that replaces displaced."`
}

// Swept counts what a sweep removed.
type Swept struct {
	Imports     int `json:"imports"`
	Generations int `json:"generations"`
	Rows        int `json:"rows"`
}
