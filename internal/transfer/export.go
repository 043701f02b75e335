package transfer

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

type memoryLine struct {
	Kind         string          `json:"kind"`
	ID           int64           `json:"id"`
	Content      string          `json:"content"`
	Project      string          `json:"project"`
	Tags         []string        `json:"tags"`
	Metadata     memory.Metadata `json:"metadata"`
	CreatedAt    time.Time       `json:"created_at"`
	State        memory.State    `json:"state"`
	SupersededBy *int64          `json:"superseded_by"`
	Source       string          `json:"source,omitempty"`
	Author       string          `json:"author,omitempty"`
	Revision     int             `json:"revision,omitempty"`
	Recheck      bool            `json:"recheck,omitempty"`
	ExpiresAt    time.Time       `json:"expires_at,omitzero"`
	memory.Access
	Retirements []memory.Retirement `json:"retirements,omitempty"`
	Vector      *vectorField        `json:"vector,omitempty"`
}

type linkLine struct {
	Kind string `json:"kind"`
	memory.Link
}

type decisionLine struct {
	Kind string `json:"kind"`
	memory.Decision
}

type editLine struct {
	Kind string `json:"kind"`
	memory.Edit
}

// Export writes the records in their order. The bytes depend on nothing but the arguments.
// Memories carry their retirements, so r.States is ignored.
func Export(w io.Writer, nextID int64, r memory.Records) error {
	vectors := make(map[int64]memory.Vector, len(r.Vectors))
	for _, v := range r.Vectors {
		vectors[v.ID] = v
	}
	out := newLineWriter(w)
	out.write(headerLine{formatName, formatVersion, nextID, len(r.Memories) + len(r.Links) + len(r.Decisions) + len(r.Edits) +
		len(r.Filings) + len(r.Modules) + len(r.Chunks)})
	for _, m := range r.Memories {
		out.write(newMemoryLine(m, vectors[m.ID]))
	}
	for _, link := range r.Links {
		out.write(linkLine{kindLink, link})
	}
	for _, decision := range r.Decisions {
		out.write(decisionLine{kindDecision, decision})
	}
	for _, edit := range r.Edits {
		out.write(editLine{kindEdit, edit})
	}
	for _, filing := range r.Filings {
		out.write(filingLine{kindFiling, filing})
	}
	for _, module := range r.Modules {
		out.write(moduleLine{kindModule, module})
	}
	for _, chunk := range r.Chunks {
		out.write(chunkLine{kindChunk, chunk})
	}
	return out.finish()
}

func newMemoryLine(m *memory.Memory, vector memory.Vector) memoryLine {
	line := memoryLine{
		Kind: kindMemory, ID: m.ID, Content: m.Content, Project: m.Project, Tags: append([]string{}, m.Tags...),
		Metadata: m.Metadata, CreatedAt: m.CreatedAt, State: m.State(), Source: m.Source, Author: m.Author,
		Revision: m.Revision, Recheck: m.Recheck, ExpiresAt: m.ExpiresAt, Access: m.Access, Retirements: m.Retirements,
	}
	if successor := m.Successor(); successor != 0 {
		line.SupersededBy = &successor
	}
	if m.State() != memory.Purged {
		line.Vector = encodeVector(vector)
	}
	return line
}

// A lineWriter writes nothing after its first error.
type lineWriter struct {
	buffer  *bufio.Writer
	encoder *json.Encoder
	err     error
}

func newLineWriter(w io.Writer) *lineWriter {
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return &lineWriter{buffer: buffer, encoder: encoder}
}

func (l *lineWriter) write(line any) {
	if l.err == nil {
		l.err = l.encoder.Encode(line)
	}
}

func (l *lineWriter) finish() error {
	if l.err == nil {
		l.err = l.buffer.Flush()
	}
	if l.err != nil {
		return fmt.Errorf("write the export: %w", l.err)
	}
	return nil
}
