package api

import (
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// MaxDocumentBytes bounds a document's text.
const MaxDocumentBytes = 512 << 10

// A StoreDocumentRequest stores Markdown under a key. A project has one document of each key.
type StoreDocumentRequest struct {
	Key         string          `json:"-" in:"header"`
	DocumentKey string          `json:"key" required:"true" chars:"1..1000"`
	Content     string          `json:"content" required:"true" doc:"Markdown, of at most 512 KiB. It may be empty."`
	Project     string          `json:"project,omitempty" form:"name"`
	Tags        []string        `json:"tags,omitempty" count:"..100" chars:"1..100"`
	Metadata    memory.Metadata `json:"metadata"`
	Folder      string          `json:"folder,omitempty" chars:"..2000" doc:"Names the folder that sync took it from."`
	Version     int             `json:"version,omitempty" range:"1..1000000000" doc:"The number of the new version, if that is higher than the next."`
	DryRun      bool            `json:"dry_run,omitempty" hash:"-"`
	Origin
	Sharing
}

// A Document describes one version of a document.
type Document struct {
	Key           string     `json:"key"`
	Project       NullString `json:"project"`
	Version       int        `json:"version"`
	RootID        int64      `json:"root_id"`
	Title         string     `json:"title,omitempty"`
	Tags          []string   `json:"tags"`
	Subjects      []string   `json:"subjects,omitempty"`
	Folder        string     `json:"folder,omitempty"`
	SHA256        string     `json:"sha256" doc:"Of the text as it was sent."`
	FragmentCount int        `json:"fragment_count"`
	UpdatedAt     time.Time  `json:"updated_at"`
}

// StoredDocument says what became of a document's fragments.
type StoredDocument struct {
	Document
	Changed    bool               `json:"changed" doc:"False if it was already as asked."`
	Added      int                `json:"added" doc:"New fragments that supersede none."`
	Unchanged  int                `json:"unchanged"`
	Superseded int                `json:"superseded"`
	Retired    int                `json:"retired"`
	NodeMap    map[string][]int64 `json:"node_map,omitempty" doc:"The fragments' ids, by node_kind. A dry run has none."`
	Redacted   []string           `json:"redacted" doc:"The kinds of secret that were taken out."`
	Warnings   Warnings           `json:"warnings,omitempty"`
}

// A DocumentsRequest asks for one page of the live documents.
type DocumentsRequest struct {
	Project string `json:"project" form:"name"`
	Folder  string `json:"folder" doc:"Only those that sync took from this folder."`
	Limit   int    `json:"limit" range:"1..10000" default:"1000"`
	Cursor  string `json:"cursor" doc:"The next_cursor of the page before."`
}

// Documents are part of a list, by key.
type Documents struct {
	Documents  []Document `json:"documents"`
	Total      int        `json:"total" doc:"On all pages."`
	NextCursor NullString `json:"next_cursor"`
}

// A DocumentRequest asks for one document.
type DocumentRequest struct {
	DocumentKey string `json:"key" required:"true" chars:"1..1000"`
	Project     string `json:"project" form:"name" doc:"Needed only if several projects have the key."`
	Version     int    `json:"version" range:"1..2147483647" doc:"The latest, if left out."`
	RootID      int64  `json:"root_id" doc:"Picks one of several documents with the key."`
}

// A WholeDocument has the text, and the fragments in its order.
type WholeDocument struct {
	Document
	Content   string   `json:"content"`
	Root      Memory   `json:"root"`
	Fragments []Memory `json:"fragments"`
}

// A DeleteDocumentRequest retires a document.
type DeleteDocumentRequest struct {
	Key         string `json:"-" in:"header"`
	DocumentKey string `json:"key" required:"true" chars:"1..1000"`
	Project     string `json:"project,omitempty" form:"name" doc:"Needed only if several projects have the key."`
	RootID      int64  `json:"root_id,omitempty" doc:"Picks one of several documents with the key."`
	Version     int    `json:"version,omitempty" range:"1..2147483647" doc:"Retire it only if this is still its latest version."`
}

// DeletedDocument names the memories that were retired.
type DeletedDocument struct {
	Key        string   `json:"key"`
	DeletedIDs []int64  `json:"deleted_ids" doc:"The root, and then its fragments."`
	Roots      int      `json:"deleted_roots" doc:"More than one if an import had copied the document."`
	Warnings   Warnings `json:"warnings,omitempty"`
}
