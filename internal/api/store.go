package api

import (
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// Stores says what the caller may use.
type Stores struct {
	Stores  []string    `json:"stores"`
	Role    memory.Role `json:"role"`
	Agent   string      `json:"agent,omitempty"`
	Subject string      `json:"subject,omitempty"`
	Shared  bool        `json:"shared"`
}

// The statuses of a store.
const (
	StatusOK       = "ok"
	StatusDegraded = "degraded"
	StatusDown     = "down"
)

// Health is a store's condition. Reason and Detail are empty when it is ok.
type Health struct {
	Status   string   `json:"status" enum:"ok,degraded,down"`
	Store    string   `json:"store"`
	Version  string   `json:"version"`
	ReadOnly bool     `json:"read_only"`
	Projects []string `json:"projects" doc:"Those that the store declares. With none, any is allowed."`
	Reason   string   `json:"reason,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	// Cause is why the store cannot be read. It is nil if only writes fail, and never leaves the process.
	Cause error `json:"-"`
}

// Stats count the memories that the caller may read. The maps count the active ones.
type Stats struct {
	Store string `json:"store"`

	Active     int `json:"active"`
	Superseded int `json:"superseded"`
	Deleted    int `json:"deleted"`
	Expired    int `json:"expired" doc:"Among the deleted."`
	Purged     int `json:"purged"`
	Stale      int `json:"stale"`
	Unscored   int `json:"unscored"`
	Conflicts  int `json:"conflicts"`
	Documents  int `json:"documents,omitempty" doc:"The live ones. The other counts have their fragments, and not their roots."`

	Projects map[string]int `json:"projects" doc:"The empty name stands for none."`
	Types    map[string]int `json:"types"`
	Tags     map[string]int `json:"tags"`
	Authors  map[string]int `json:"authors" doc:"The empty name stands for none."`
	Months   map[string]int `json:"months" doc:"Of creation, as 2026-12, in UTC."`
	Ages     map[string]int `json:"ages" doc:"Under a day, week, month or year, or older."`

	Model   string         `json:"embedding_model"`
	Imports []ImportStatus `json:"imports,omitempty" doc:"The last ones, only for an admin."`
}

// An ImportStatus is one import, as the store has it on record.
type ImportStatus struct {
	Fence     int64     `json:"fence" range:"0.."`
	Strategy  string    `json:"strategy"`
	StartedAt time.Time `json:"started_at"`
	State     string    `json:"state" doc:"running, stalled (its lease has expired), published, killed or swept."`
}
