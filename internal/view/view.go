// Package view is the JSON form of memories, conflicts and histories, which the transports share.
// A list is never null.
package view

import (
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// A Memory is one memory in full. Project and SupersededBy are null when there is none,
// and StaleWarning and ExpiresAt are left out.
type Memory struct {
	ID           int64           `json:"id"`
	Content      string          `json:"content"`
	Project      *string         `json:"project"`
	Tags         []string        `json:"tags"`
	Metadata     memory.Metadata `json:"metadata"`
	Source       string          `json:"source,omitempty"`
	Author       string          `json:"author,omitempty"`
	CreatedAt    time.Time       `json:"created_at"`
	State        memory.State    `json:"state"`
	SupersededBy *int64          `json:"superseded_by"`
	StaleWarning string          `json:"stale_warning,omitempty"`
	ExpiresAt    time.Time       `json:"expires_at,omitzero"`
	memory.Access
	Retirements memory.Retirements `json:"retirements,omitempty"`
}

// NewMemory shares the memory's lists, so a holder must not modify them.
func NewMemory(m *memory.Memory) Memory {
	return Memory{
		ID: m.ID, Content: m.Content, Project: orNull(m.Project), Tags: orEmpty(m.Tags), Metadata: m.Metadata,
		Source: m.Source, Author: m.Author, CreatedAt: m.CreatedAt, ExpiresAt: m.ExpiresAt, StaleWarning: m.StaleWarning(time.Now()),
		State: m.State(), SupersededBy: orNull(m.Successor()), Access: m.Access, Retirements: m.Retirements,
	}
}

// Memories is NewMemory for each.
func Memories(list []*memory.Memory) []Memory { return each(list, NewMemory) }

// A Linked is a memory with its links and open conflicts.
type Linked struct {
	Memory
	Links     []memory.Link `json:"links"`
	Conflicts []Rival       `json:"conflicts"`
}

// NewLinked is the view of a get.
func NewLinked(l service.Linked) Linked {
	return Linked{NewMemory(l.Memory), orEmpty(l.Links), Rivals(l.Memory.ID, l.Conflicts)}
}

// A Conflict is an open pair, as it is reviewed.
type Conflict struct {
	New      Memory    `json:"new"`
	Old      Memory    `json:"old"`
	Reason   string    `json:"reason"`
	RaisedAt time.Time `json:"raised_at"`
}

// Conflicts shows both sides of each conflict.
func Conflicts(list []corpus.Conflict) []Conflict {
	return each(list, func(c corpus.Conflict) Conflict {
		return Conflict{NewMemory(c.New), NewMemory(c.Old), c.Link.Reason, c.Link.CreatedAt}
	})
}

// A Rival is the other side of one of a memory's open conflicts.
type Rival struct {
	ID      int64  `json:"id"`
	Content string `json:"content"`
	Newer   bool   `json:"newer"` // than the memory that it is shown with
	Reason  string `json:"reason"`
}

// Rivals shows the conflicts of the memory with that id from its side.
func Rivals(id int64, list []corpus.Conflict) []Rival {
	return each(list, func(c corpus.Conflict) Rival {
		other := c.Other(id)
		return Rival{other.ID, other.Content, other.ID == c.New.ID, c.Link.Reason}
	})
}

// A History is a memory's lineage. Deletions and restores are in each version's retirements.
type History struct {
	Versions  []Memory          `json:"versions"`
	Decisions []memory.Decision `json:"decisions"`
	Edits     []memory.Edit     `json:"edits"` // each with the labels from before it
	// NextCursor is left out unless there is another page.
	NextCursor string `json:"next_cursor,omitempty"`
}

// NewHistory keeps the history's order.
func NewHistory(h service.History) History {
	return History{Memories(h.Versions), orEmpty(h.Decisions), orEmpty(h.Edits), h.Next}
}

func each[From, To any](list []From, convert func(From) To) []To {
	all := make([]To, len(list))
	for i, item := range list {
		all[i] = convert(item)
	}
	return all
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
