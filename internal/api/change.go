package api

import "github.com/memweir/memweir/internal/memory"

// An UpdateRequest changes a memory's text, its labels, its sharing or its project. A nil field stays as it is.
type UpdateRequest struct {
	Key             string           `json:"-" in:"header"`
	ID              int64            `json:"id"`
	Content         *string          `json:"content,omitempty" chars:"1..50000"`
	Tags            *[]string        `json:"tags,omitempty" count:"..100" chars:"1..100"`
	Metadata        *memory.Metadata `json:"metadata,omitempty" doc:"A patch, in which null removes a key."`
	ReplaceMetadata bool             `json:"replace_metadata,omitempty" doc:"Take metadata as the whole of it."`
	Sharing         `without:"owner"`
	Force           bool `json:"force,omitempty" doc:"Lets an admin overrule a module."`
	// Project has no form, which would refuse the empty one.
	Project *string `json:"project,omitempty" chars:"..64" doc:"Moves it there, with its earlier versions and typed tags. The empty text is no project."`
	CodeState
}

// A DeleteRequest takes one memory out of service.
type DeleteRequest struct {
	Key    string `json:"-" in:"header"`
	ID     int64  `json:"id"`
	Reason string `json:"reason,omitempty" chars:"..500"`
}

// A RestoreRequest brings one memory back.
type RestoreRequest struct {
	Key string `json:"-" in:"header"`
	ID  int64  `json:"id"`
}

// A LinkRequest reads "From Type To". The caller must be able to write From and to read To.
type LinkRequest struct {
	Key  string          `json:"-" in:"header"`
	From int64           `json:"from" name:"id"`
	To   int64           `json:"to" required:"true"`
	Type memory.LinkType `json:"type,omitempty" default:"references"`
}

// An UnlinkRequest removes links from From to To.
type UnlinkRequest struct {
	Key  string          `json:"-" in:"header"`
	From int64           `json:"from" name:"id"`
	To   int64           `json:"to"`
	Type memory.LinkType `json:"type,omitempty"`
}

// A Change is a memory as a write left it. A repeat of the key gets that memory as it is now.
type Change struct {
	Memory     LinkedMemory      `json:"memory"`
	Changed    bool              `json:"changed" doc:"False if it was already as asked."`
	Redacted   []string          `json:"redacted" doc:"The kinds of secret that were taken out."`
	Warnings   Warnings          `json:"warnings,omitempty"`
	Unlinked   []memory.LinkType `json:"unlinked,omitempty" doc:"The types of the links that were removed."`
	Moved      *Moved            `json:"moved,omitempty" doc:"Present if it went to another project."`
	Settlement *Settlement       `json:"settlement,omitempty" doc:"Present if it settled an open conflict."`
}

// Purged says what is left of a purged text.
type Purged struct {
	ID        int64   `json:"id"`
	Copies    []int64 `json:"copies" doc:"Others with the same text, which were not touched."`
	Fragments []int64 `json:"fragments,omitempty" doc:"Those that went with a document's root."`
}
