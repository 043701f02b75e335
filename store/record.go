package store

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strconv"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// The kinds of record.
const (
	kindMemory   = "memory"
	kindState    = "state"
	kindVector   = "vector"
	kindLink     = "link"
	kindDecision = "decision"
	kindEdit     = "edit"
	kindFiling   = "filing"
	kindModule   = "module"
	kindChunk    = "chunk"
	kindBookmark = "bookmark"
)

// A record is one row of memweir_records. Its key is (kind, id, part).
type record struct {
	kind    string
	id      int64
	part    string
	otherID int64  // a second memory to find it by, or 0
	common  string // what the records of one call have alike, sent once
	body    string
}

type memoryBody struct {
	Content   string    `json:"content"`
	CreatedAt time.Time `json:"created_at"`
	Revision  int       `json:"revision,omitempty"`
	Recheck   bool      `json:"recheck,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

type memoryCommon struct {
	Project string `json:"project,omitempty"`
	Source  string `json:"source,omitempty"`
	Author  string `json:"author,omitempty"`
	memory.Access
	Tags     []string       `json:"tags,omitempty"`
	Metadata storedMetadata `json:"metadata"`
}

// storedMetadata is decoded without being checked again.
type storedMetadata struct{ memory.Metadata }

func (m *storedMetadata) UnmarshalJSON(data []byte) error {
	m.Metadata = memory.StoredMetadata(string(data))
	return nil
}

type decisionCommon struct {
	Caller  string `json:"caller,omitempty"`
	Context string `json:"context,omitempty"`
}

// encoder turns values into records, and keeps the first error.
type encoder struct{ err error }

func (e *encoder) json(value any) string {
	text, err := memory.EncodeJSON(value)
	if e.err == nil {
		e.err = err
	}
	return string(text)
}

func encodeRecords(in memory.Records) ([]record, error) {
	var e encoder
	out := make([]record, 0, in.Len())
	for _, m := range in.Memories {
		out = append(out, record{kind: kindMemory, id: m.ID,
			common: e.json(memoryCommon{m.Project, m.Source, m.Author, m.Access, m.Tags, storedMetadata{m.Metadata}}),
			body:   e.json(memoryBody{m.Content, m.CreatedAt, m.Revision, m.Recheck, m.ExpiresAt})})
	}
	for _, s := range in.States {
		out = append(out, record{kind: kindState, id: s.ID, body: e.json(s.Retirements)})
	}
	for _, v := range in.Vectors {
		out = append(out, record{kind: kindVector, id: v.ID, part: v.Model, body: encodeEmbedding(v.Embedding)})
	}
	// A record about two memories goes under the higher id. For an import that is
	// one of its own, so its staged rows collide with nobody's.
	for _, l := range in.Links {
		r := record{kind: kindLink, id: max(l.From, l.To), part: fmt.Sprintf("%d %s %d", l.From, l.Type, l.To), body: e.json(l)}
		if l.Reason != "" { // a purge of either end must find it
			r.otherID = min(l.From, l.To)
		}
		out = append(out, r)
	}
	for _, d := range in.Decisions {
		common := e.json(decisionCommon{d.Caller, d.Context})
		d.Caller, d.Context = "", ""
		out = append(out, record{kind: kindDecision, id: max(d.New, d.Old), otherID: min(d.New, d.Old),
			part: fmt.Sprintf("%d %d %d", d.New, d.Old, d.At.UnixMicro()), common: common, body: e.json(d)})
	}
	for _, edit := range in.Edits {
		out = append(out, record{kind: kindEdit, id: edit.ID, part: strconv.Itoa(edit.Revision), body: e.json(edit)})
	}
	for _, filing := range in.Filings {
		out = append(out, record{kind: kindFiling, id: filing.ID, body: e.json(filing)})
	}
	for _, module := range in.Modules {
		out = append(out, record{kind: kindModule, part: module.Name, body: e.json(module)})
	}
	for _, chunk := range in.Chunks {
		out = append(out, record{kind: kindChunk, part: chunkPart(chunk.SHA256, chunk.Index), body: e.json(chunk)})
	}
	if e.err != nil {
		return nil, fmt.Errorf("encode a record: %w", e.err)
	}
	return out, nil
}

// encodeEmbedding returns "DIMENSION:" and the base64 of all windows as little-endian int16.
func encodeEmbedding(embedding memory.Embedding) string {
	if len(embedding) == 0 {
		return ""
	}
	raw := make([]byte, 0, 2*len(embedding)*len(embedding[0]))
	for _, window := range embedding {
		for _, x := range window {
			raw = binary.LittleEndian.AppendUint16(raw, uint16(x))
		}
	}
	return strconv.Itoa(len(embedding[0])) + ":" + base64.StdEncoding.EncodeToString(raw)
}
