package api

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A NullString is sent as null when it is empty.
type NullString string

// MarshalJSON implements json.Marshaler.
func (s NullString) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(s))
}

// A NullID is a memory's id, and is sent as null when it is zero.
type NullID int64

// MarshalJSON implements json.Marshaler.
func (id NullID) MarshalJSON() ([]byte, error) {
	if id == 0 {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(id), 10), nil
}

// A Memory is one memory in full. It shares its lists with the snapshot, so a holder must not modify them.
type Memory struct {
	ID           int64           `json:"id"`
	Content      string          `json:"content"`
	Heading      string          `json:"heading,omitempty" doc:"Where in its file it stood: metadata.heading_path, joined. Of a turn, its speaker."`
	Document     string          `json:"document,omitempty" doc:"The key of the document whose root or fragment it is."`
	Structured   bool            `json:"structured,omitempty" doc:"It is a session, an observation, an experiment, an artifact or evidence, and not a plain memory of such a type."`
	Boost        float64         `json:"boost,omitempty" doc:"How far it is lifted in lists and packs."`
	Status       string          `json:"status,omitempty" doc:"Of a todo or an issue: its metadata.status, or open if it has none."`
	Project      NullString      `json:"project"`
	Tags         []string        `json:"tags"`
	Metadata     memory.Metadata `json:"metadata"`
	Images       []Image         `json:"images,omitempty" doc:"Those that are attached. They are also at the end of metadata.images."`
	Source       string          `json:"source,omitempty"`
	Author       string          `json:"author,omitempty"`
	CreatedAt    time.Time       `json:"created_at"`
	State        memory.State    `json:"state"`
	SupersededBy NullID          `json:"superseded_by"`
	StaleWarning string          `json:"stale_warning,omitempty" doc:"Present once metadata.stale_after has passed. A client that sees the repository adds the files of metadata.code_stamp that have changed."`
	ExpiresAt    time.Time       `json:"expires_at,omitzero"`
	memory.Access
	Retirements memory.Retirements `json:"retirements,omitempty" doc:"Each period in which it was not active."`
}

// A ListedMemory is a memory with its open conflicts.
type ListedMemory struct {
	Memory
	Conflicts []Rival `json:"conflicts"`
}

// A LinkedMemory is a memory with its links and open conflicts, as far as the caller may read their other ends.
type LinkedMemory struct {
	Memory
	Links     []memory.Link `json:"links"`
	Conflicts []Rival       `json:"conflicts"`
}

// A Rival is the other side of one of a memory's open conflicts.
type Rival struct {
	ID      int64  `json:"id"`
	Content string `json:"content"`
	Newer   bool   `json:"newer" doc:"Than the memory that it is shown with."`
	Reason  string `json:"reason"`
}

// A Side is one memory of a conflict, or a near one.
type Side struct {
	ID      int64  `json:"id"`
	Content string `json:"content" doc:"Empty if the caller can no longer read it."`
}

// Each converts a list, and never returns nil, which would be sent as null.
func Each[From, To any](list []From, convert func(From) To) []To {
	all := make([]To, len(list))
	for i, item := range list {
		all[i] = convert(item)
	}
	return all
}

// OrEmpty keeps a list from being sent as null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
