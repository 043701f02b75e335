package memory

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/memweir/memweir/internal/memory/fields"
)

// MaxAttachmentBytes bounds one image, or one text of a document.
const MaxAttachmentBytes = 10 << 20

// An Attachment is a chunk of bytes that a memory owns: an image, or a document's text. No snapshot holds it.
type Attachment struct {
	ID int64 `json:"id"`
	Chunk
}

// Attach splits the bytes into attachments of that memory, and returns the hash by which they are read back.
func Attach(id int64, data []byte) (attachments []Attachment, hash string) {
	hash = fmt.Sprintf("%x", sha256.Sum256(data))
	for _, chunk := range ChunksOf(hash, data) {
		attachments = append(attachments, Attachment{id, chunk})
	}
	return attachments, hash
}

var attachmentKind = &kind[Attachment]{
	name: "attachment",
	list: func(r *Records) *[]Attachment { return &r.Attachments },
	ids:  func(a *Attachment) []*int64 { return []*int64{&a.ID} },
	part: func(a Attachment) string { return ChunkPart(a.SHA256, a.Index) },
	compare: func(a, b Attachment) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), chunkKind.compare(a.Chunk, b.Chunk))
	},
	format:   func(Attachment) int { return 2 },
	obsolete: func(a Attachment, r *Records) bool { return len(a.Data) == 0 || unlisted(a, r.Memories) },
	check:    checkBlobs,
	noun:     func(Attachment) string { return "an attachment" },
	read: func(o *fields.Object) Records {
		o.Require("id")
		return Records{Attachments: []Attachment{{readID(o, "id"), readChunk(o).Chunks[0]}}}
	},
	purge: func(a Attachment, p *purge) {
		for _, m := range p.sharers {
			if m.lists(a) {
				return
			}
		}
		a.Data = nil
		p.Attachments = append(p.Attachments, a)
	},
}
