// Package document plans what storing, retiring and restoring a Markdown document writes.
// It reads a snapshot and returns records; it does no I/O and commits nothing.
//
// A document is one root and the fragments that extend it. The root keeps its id through all versions. It owns
// the text of each as an attachment, and its metadata describes the latest, so its edits describe the others.
// A fragment holds neither its place nor a version, so that a change of the text rewrites no other fragment.
package document

import (
	"encoding/json"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// A Version is what a root's metadata says of one version.
type Version struct {
	Number int `json:"document_version"`
	// SHA256 is of the text as it was sent, and Attachment of the text without its secrets.
	SHA256     string `json:"document_sha256"`
	Attachment string `json:"document_attachment"`
	Title      string `json:"document_title"`
	Folder     string `json:"document_folder"`
	Fragments  int    `json:"document_fragments"`
	// BySubject says that a token bound to the document's subject has stored it.
	BySubject bool `json:"document_by_subject,omitempty"`
	// At is later than all that was done to the document before. The version's fragments are those live then.
	At time.Time `json:"document_updated_at"`
}

// VersionIn reads the metadata of a root, or of one of its edits.
func VersionIn(metadata memory.Metadata) (v Version) {
	_ = json.Unmarshal([]byte(metadata.String()), &v) // what an imported file has garbled stays zero
	return v
}

func (v Version) over(metadata memory.Metadata) (memory.Metadata, error) {
	text, err := memory.EncodeJSON(v)
	if err != nil {
		return memory.Metadata{}, err
	}
	return metadata.With(memory.StoredMetadata(string(text)).Fields())
}

// Describe returns a root as a reply has it.
func Describe(root *memory.Memory) api.Document {
	v := VersionIn(root.Metadata)
	return api.Document{
		Key: root.Document, Project: api.NullString(root.Project), Version: v.Number, RootID: root.ID, Title: v.Title,
		Tags: api.OrEmpty(root.Tags), Subjects: root.Subjects, Folder: v.Folder, SHA256: v.SHA256, FragmentCount: v.Fragments, UpdatedAt: v.At,
	}
}

// FragmentsAt returns the fragments that the document had at that time, by ascending id.
func FragmentsAt(snapshot *corpus.Snapshot, root *memory.Memory, at time.Time) (fragments []*memory.Memory) {
	for _, m := range snapshot.Fragments(root) {
		if m.LiveAt(at) {
			fragments = append(fragments, m)
		}
	}
	return fragments
}

// An Author is who changes a document, and when.
type Author struct {
	Name string
	Now  time.Time
}

// after returns the author at a time past the root's last change, whatever the clock of the worker that made that.
func (a Author) after(root *memory.Memory) Author {
	times := []time.Time{VersionIn(root.Metadata).At}
	for _, r := range root.Retirements {
		times = append(times, r.At, r.UndoneAt)
	}
	for _, at := range times {
		if !a.Now.After(at) {
			a.Now = at.Add(time.Microsecond)
		}
	}
	return a
}
