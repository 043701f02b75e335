package memory

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

// An Edit records one patch of a memory's labels, access, lifetime or project, with what they were before it.
type Edit struct {
	ID int64 `json:"id"`
	// Revision is the one that the edit ended, which Tags and Metadata belong to.
	Revision int       `json:"revision"`
	At       time.Time `json:"at"`
	By       string    `json:"by,omitempty"`
	Tags     []string  `json:"tags,omitempty"`
	Metadata Metadata  `json:"metadata"`
	// Access is what it was, if the edit changed it.
	Access *Access `json:"access,omitempty"`
	// Boost is set if the edit changed it.
	Boost *BoostChange `json:"boost,omitempty"`
	// ExpiresAt is what it was, if the edit changed it. NewExpiresAt is what it became, or zero for never.
	ExpiresAt    time.Time `json:"expires_at,omitzero"`
	NewExpiresAt time.Time `json:"new_expires_at,omitzero"`
	// Move is set if the edit changed the project. Project is what that was, and NewProject what it became.
	Move       MoveCause `json:"move,omitempty" enum:"update,refile,rename,undo" doc:"What moved it to another project, if this edit did."`
	Project    string    `json:"project,omitempty" doc:"The project that a move took it from, unless that was none."`
	NewProject string    `json:"new_project,omitempty" doc:"The project that a move took it to, unless that was none."`
}

var editKind = &kind[Edit]{
	name:    "edit",
	list:    func(r *Records) *[]Edit { return &r.Edits },
	ids:     func(e *Edit) []*int64 { return []*int64{&e.ID} },
	part:    func(e Edit) string { return strconv.Itoa(e.Revision) },
	compare: func(a, b Edit) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Revision, b.Revision)) },
	format:  func(e Edit) int { return formatIf(2, e.Boost != nil || e.Move != "") },
	read:    readEdit,
	purge: func(e Edit, p *purge) {
		p.Edits = append(p.Edits, Edit{
			ID: e.ID, Revision: e.Revision, At: e.At, By: p.unnamed(e.By), Move: e.Move, Project: p.unnamed(e.Project), NewProject: p.unnamed(e.NewProject),
		})
	},
	noun: func(Edit) string { return "an edit" },
}

func readEdit(o *fields.Object) Records {
	o.Require("id", "revision", "at")
	var access *Access
	if raw := o.Take("access"); raw != nil {
		access = new(fields.Nested(o, "access", raw, readAccess))
	}
	edit := Edit{
		ID: readID(o, "id"), Revision: readRevision(o, "revision"), At: o.Time("at"), By: o.Text("by"), Tags: o.List("tags"), Metadata: readMetadata(o),
		Access: access, Boost: readBoostChange(o), ExpiresAt: o.Time("expires_at"), NewExpiresAt: o.Time("new_expires_at"),
	}
	if o.Has("move") {
		edit.Move = fields.Choice(o, "move", "", MovedByUpdate, MovedByRefile, MovedByRename, MovedByUndo)
		edit.Project, edit.NewProject = readProject(o), o.Text("new_project")
		if edit.NewProject != "" {
			o.Check(Projects{}.Check("new_project", edit.NewProject))
		}
	}
	return Records{Edits: []Edit{edit}}
}

// Relabel returns the records that give m other labels and access.
func (m *Memory) Relabel(labels Labels, access Access, at time.Time, by string) Records {
	patched := *m
	patched.Labels, patched.Revision = labels, m.Revision+1
	var former *Access
	if patched.Access = access; !m.SameAccess(access) {
		former = &m.Access
	}
	return Records{
		Memories: []*Memory{&patched},
		Edits:    []Edit{{ID: m.ID, Revision: m.Revision, At: at, By: by, Tags: m.Tags, Metadata: m.Metadata, Access: former}},
	}
}

// Prolong returns the records that let m, which has an expiry, live until then. The zero time is for good.
func (m *Memory) Prolong(until, at time.Time, by string) Records {
	records := m.Relabel(m.Labels, m.Access, at, by)
	records.Memories[0].ExpiresAt = until
	records.Edits[0].ExpiresAt, records.Edits[0].NewExpiresAt = m.ExpiresAt, until
	return records
}

// With returns the metadata with those fields too.
func (m Metadata) With(more map[string]any) (Metadata, error) {
	fields := m.Fields()
	maps.Copy(fields, more)
	return NewMetadata(fields)
}

// Patched returns the metadata with the patch's fields, and without those that the patch sets to null.
func (m Metadata) Patched(patch Metadata) (Metadata, error) {
	fields := m.Fields()
	for key, value := range patch.Fields() {
		if fields[key] = value; value == nil {
			delete(fields, key)
		}
	}
	return NewMetadata(fields)
}

// Undone returns a copy in which the retirement of that kind is no longer in force.
func (r Retirements) Undone(state State, at time.Time, by string) Retirements {
	r = slices.Clone(r)
	for i := range r {
		if r[i].State == state && r[i].UndoneAt.IsZero() {
			r[i].UndoneAt, r[i].UndoneBy = at, by
		}
	}
	return r
}

// Revisions returns a function that gives a memory of the records with the labels and project
// that it had at a revision, or nil if it is missing or purged. The edits are in order.
func (r Records) Revisions() func(id int64, revision int) *Memory {
	memories, edits, moves := map[int64]*Memory{}, map[[2]int64]Edit{}, map[int64][]Edit{}
	for _, m := range r.Memories {
		memories[m.ID] = m
	}
	for _, e := range r.Edits {
		edits[[2]int64{e.ID, int64(e.Revision)}] = e
		if e.Move != "" {
			moves[e.ID] = append(moves[e.ID], e)
		}
	}
	return func(id int64, revision int) *Memory {
		if memories[id] == nil || memories[id].Content == "" {
			return nil
		}
		m := *memories[id]
		if e, edited := edits[[2]int64{id, int64(revision)}]; edited {
			m.Labels = Labels{Tags: e.Tags, Metadata: e.Metadata}
		}
		for _, move := range slices.Backward(moves[id]) {
			if move.Revision >= revision {
				m.Project = move.Project
			}
		}
		return &m
	}
}

// Layered returns the fields of all the layers, each over those before it. What only one write
// meant, the memories that it named to supersede, is taken from the last layer alone.
func Layered(layers ...Metadata) (Metadata, error) {
	fields := map[string]any{}
	for _, layer := range layers {
		delete(fields, "supersedes")
		maps.Copy(fields, layer.Fields())
	}
	return NewMetadata(fields)
}
