package memory

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

var memoryKind = &kind[*Memory]{
	name:       "memory",
	list:       func(r *Records) *[]*Memory { return &r.Memories },
	inSnapshot: true,
	ids:        func(m **Memory) []*int64 { return []*int64{&(*m).ID} },
	compare:    func(a, b *Memory) int { return cmp.Compare(a.ID, b.ID) },
	encode: func(m *Memory, row *Row) error {
		return row.setJSON(memoryCommon{m.Project, m.Source, m.Author, m.Document, m.Structured, m.Access, m.Tags, storedMetadata{m.Metadata}},
			memoryBody{m.Content, m.CreatedAt, m.Revision, m.Recheck, m.ExpiresAt, m.Boost, m.Images, m.Uploads})
	},
	decode: decodeMemory,
	format: func(m *Memory) int {
		return formatIf(2, m.Document != "" || m.Structured || m.Boost != 0 || len(m.Images)+len(m.Uploads) > 0)
	},
	line: func(r *Records) func(*Memory) any {
		vectors := make(map[int64]Vector, len(r.Vectors))
		for _, v := range r.Vectors {
			vectors[v.ID] = v
		}
		return func(m *Memory) any { return newMemoryLine(m, vectors[m.ID]) }
	},
	read:  readMemory,
	purge: purgeMemory,
}

type memoryBody struct {
	Content   string    `json:"content"`
	CreatedAt time.Time `json:"created_at"`
	Revision  int       `json:"revision,omitempty"`
	Recheck   bool      `json:"recheck,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Boost     float64   `json:"boost,omitempty"`
	Images    []Image   `json:"images,omitempty"`
	Uploads   []Upload  `json:"uploads,omitempty"`
}

type memoryCommon struct {
	Project    string `json:"project,omitempty"`
	Source     string `json:"source,omitempty"`
	Author     string `json:"author,omitempty"`
	Document   string `json:"document,omitempty"`
	Structured bool   `json:"structured,omitempty"`
	Access
	Tags     []string       `json:"tags,omitempty"`
	Metadata storedMetadata `json:"metadata"`
}

// storedMetadata is decoded without being checked again.
type storedMetadata struct{ Metadata }

func (m *storedMetadata) UnmarshalJSON(data []byte) error {
	m.Metadata = StoredMetadata(string(data))
	return nil
}

func decodeMemory(d *RowDecoder, row Row, m **Memory) error {
	common := d.commons[row.Common]
	if common == nil {
		common = new(memoryCommon)
		if err := decodeJSON(common, row.Common); err != nil {
			return err
		}
		if d.commons == nil {
			d.commons = map[string]*memoryCommon{}
		}
		d.commons[row.Common] = common
	}
	var body memoryBody
	err := decodeJSON(&body, row.Body)
	*m = &Memory{
		ID: row.ID, Content: body.Content, CreatedAt: body.CreatedAt, Revision: body.Revision, Recheck: body.Recheck, ExpiresAt: body.ExpiresAt, Boost: body.Boost,
		Project: common.Project, Source: common.Source, Author: common.Author, Document: common.Document, Structured: common.Structured, Access: common.Access,
		Labels: Labels{Tags: common.Tags, Metadata: common.Metadata.Metadata}, Images: body.Images, Uploads: body.Uploads,
	}
	return err
}

type memoryLine struct {
	ID           int64     `json:"id"`
	Content      string    `json:"content"`
	Project      string    `json:"project"`
	Tags         []string  `json:"tags"`
	Metadata     Metadata  `json:"metadata"`
	CreatedAt    time.Time `json:"created_at"`
	State        State     `json:"state"`
	SupersededBy *int64    `json:"superseded_by"`
	Source       string    `json:"source,omitempty"`
	Author       string    `json:"author,omitempty"`
	Revision     int       `json:"revision,omitempty"`
	Recheck      bool      `json:"recheck,omitempty"`
	ExpiresAt    time.Time `json:"expires_at,omitzero"`
	Document     string    `json:"document,omitempty"`
	Structured   bool      `json:"structured,omitempty"`
	Boost        float64   `json:"boost,omitempty"`
	Images       []Image   `json:"images,omitempty"`
	Access
	Retirements []Retirement `json:"retirements,omitempty"`
	Vector      *vectorField `json:"vector,omitempty"`
}

func newMemoryLine(m *Memory, vector Vector) memoryLine {
	line := memoryLine{
		ID: m.ID, Content: m.Content, Project: m.Project, Tags: append([]string{}, m.Tags...),
		Metadata: m.Metadata, CreatedAt: m.CreatedAt, State: m.State(), Source: m.Source, Author: m.Author,
		Revision: m.Revision, Recheck: m.Recheck, ExpiresAt: m.ExpiresAt, Document: m.Document, Boost: m.Boost,
		Structured: m.Structured, Images: m.Images, Access: m.Access, Retirements: m.Retirements,
	}
	if successor := m.Successor(); successor != 0 {
		line.SupersededBy = &successor
	}
	if m.State() != Purged {
		line.Vector = newVectorField(vector)
	}
	return line
}

func readMemory(o *fields.Object) Records {
	m := &Memory{
		ID: readID(o, "id"), Project: readProject(o), Source: readBoundedText(o, "source", MaxSourceChars),
		Author: o.Text("author"), CreatedAt: o.Time("created_at"), Revision: readRevision(o, "revision"),
		Recheck: o.Flag("recheck"), ExpiresAt: o.Time("expires_at"), Document: o.Text("document"), Boost: readBoost(o, "boost"),
		Labels: Labels{Tags: o.List("tags"), Metadata: readMetadata(o)},
		Access: readAccess(o), Structured: o.Flag("structured"),
	}
	if m.Structured {
		o.Check(m.Metadata.CheckStructured())
	}
	if m.IsActivity() && m.ExpiresAt.IsZero() {
		o.Fail("expires_at", "is needed for a session or an observation")
	}
	o.Check(TagPolicy{}.Check(m.Tags))
	m.Retirements = readRetirements(o, m.ID)
	m.Content, m.Images = readContent(o, m.State()), readImages(o, m)
	records := Records{Memories: []*Memory{m}}
	if raw := o.Take("vector"); raw != nil {
		vector := fields.Nested(o, "vector", raw, readVector)
		vector.ID = m.ID
		records.Vectors = []Vector{vector}
		if m.State() == Purged {
			o.Fail("vector", "a purged memory has none")
		}
	}
	return records
}

func readContent(o *fields.Object, state State) string {
	if state != Purged {
		o.Require("content")
	}
	content := o.Text("content")
	switch {
	case state != Purged && Blank(content):
		o.Fail("content", "is blank")
	case state != Purged:
		o.Check(CheckText("content", content, 1, MaxContentChars))
	case content != "":
		o.Fail("content", "must be empty, as the memory is purged")
	}
	return content
}

func readProject(o *fields.Object) string {
	project := o.Text("project")
	if project != "" {
		o.Check(Projects{}.Check("project", project))
	}
	return project
}

// purgeMemory makes a purged memory a stub, and takes the reasons from the states of those that it superseded.
func purgeMemory(m *Memory, p *purge) {
	if !p.ids[m.ID] {
		if slices.ContainsFunc(m.Retirements, func(r Retirement) bool { return p.ids[r.Successor] && r.Reason != "" }) {
			p.States = append(p.States, StateChange{ID: m.ID, Retirements: m.withoutReasons()})
		}
		return
	}
	// One that is a stub already may still have its subjects: 0.1.0 left them, and so does an unfinished erasure.
	if stub := p.stub(m); m.Content != "" || !stub.SameAccess(m.Access) || stub.Project != m.Project {
		dropped := m.dropImages(m.Images, stub, maps.Values(p.sharers))
		p.Memories, p.Attachments = append(p.Memories, dropped.Memories...), append(p.Attachments, dropped.Attachments...)
		for _, sharer := range dropped.Memories[1:] {
			p.sharers[sharer.ID] = sharer
		}
	}
	if retirements := p.retirements(m); !slices.Equal(retirements, m.Retirements) {
		p.States = append(p.States, StateChange{ID: m.ID, Retirements: retirements})
	}
}
