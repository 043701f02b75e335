package memory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory/fields"
)

// A Chunk is a part of the bytes with that hash: a module's code, or an attachment.
type Chunk struct {
	SHA256 string `json:"sha256"`
	Index  int    `json:"index"`
	Data   []byte `json:"data"`
}

// ChunksOf splits the code with that hash into chunks of ChunkBytes, which share its bytes.
func ChunksOf(sha256 string, code []byte) (chunks []Chunk) {
	for data := range slices.Chunk(code, ChunkBytes) {
		chunks = append(chunks, Chunk{SHA256: sha256, Index: len(chunks), Data: data})
	}
	return chunks
}

// ChunkPart returns the part in the key of a chunk's row. The parts of one code sort by index.
func ChunkPart(sha256 string, index int) string { return fmt.Sprintf("%s %03d", sha256, index) }

var chunkKind = &kind[Chunk]{
	name:    "chunk",
	list:    func(r *Records) *[]Chunk { return &r.Chunks },
	part:    func(c Chunk) string { return ChunkPart(c.SHA256, c.Index) },
	compare: func(a, b Chunk) int { return cmp.Or(cmp.Compare(a.SHA256, b.SHA256), cmp.Compare(a.Index, b.Index)) },
	obsolete: func(c Chunk, r *Records) bool {
		return !slices.ContainsFunc(r.Modules, func(m Module) bool {
			return slices.ContainsFunc(m.Versions, func(d Deployment) bool { return d.SHA256 == c.SHA256 })
		})
	},
	read: readChunk,
}

func readChunk(o *fields.Object) Records {
	chunk := Chunk{
		SHA256: readSHA256(o), Index: int(o.Integer("index", 0, MaxModuleBytes/ChunkBytes-1)),
		Data: fields.Decode[[]byte](o, "data", "base64"),
	}
	if len(chunk.Data) == 0 || len(chunk.Data) > ChunkBytes {
		o.Fail("data", "must have 1 to %d bytes", ChunkBytes)
	}
	return Records{Chunks: []Chunk{chunk}}
}
