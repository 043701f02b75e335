package memory

import (
	"encoding/json"
	"slices"
	"time"
)

const (
	// ChunkBytes is how much of a module's code one record holds. Stores and exports rely on it.
	ChunkBytes = 512 << 10
	// MaxModuleBytes bounds a module's code, and MaxConfigBytes its config.
	MaxModuleBytes = 16 << 20
	MaxConfigBytes = 64 << 10
	// KeptVersions is how many deployments of one name are kept, the present one included.
	KeptVersions = 5
)

// The hooks that a module may export.
const (
	HookGate    = "gate"
	HookProject = "project"
)

// A Module is an operator's policy code under one name.
type Module struct {
	Name     string       `json:"name"`
	Versions []Deployment `json:"versions" doc:"Its deployments, the present one last."`
	// Removed leaves a tombstone, from which a rollback brings the module back.
	Removed bool `json:"removed,omitempty"`
}

// Current returns the deployment that runs, unless the module is removed.
func (m Module) Current() Deployment { return m.Versions[len(m.Versions)-1] }

// Runs reports whether the module is called for the hook.
func (m Module) Runs(hook string) bool { return !m.Removed && slices.Contains(m.Current().Hooks, hook) }

// With returns the module with one more deployment.
func (m Module) With(d Deployment) Module {
	versions := append(slices.Clone(m.Versions), d)
	return Module{Name: m.Name, Versions: versions[max(0, len(versions)-KeptVersions):]}
}

// A Deployment is code with the terms on which it runs.
type Deployment struct {
	SHA256 string          `json:"sha256"`
	Size   int             `json:"size"`
	Hooks  []string        `json:"hooks" enum:"gate,project"`
	Config json.RawMessage `json:"config"`
	// MayApprove lets its approval count as evidence.
	MayApprove bool `json:"may_approve"`
	// Shadow has it run and recorded, but decide nothing.
	Shadow bool      `json:"shadow"`
	At     time.Time `json:"deployed_at"`
	By     string    `json:"deployed_by,omitempty"`
}

// Chunks returns the number of chunks that its code has.
func (d Deployment) Chunks() int { return (d.Size + ChunkBytes - 1) / ChunkBytes }

// A Chunk is a part of the code with that hash.
type Chunk struct {
	SHA256 string `json:"sha256"`
	Index  int    `json:"index"`
	Data   []byte `json:"data"`
}

// ChunksOf splits code.
func ChunksOf(sha256 string, code []byte) (chunks []Chunk) {
	for data := range slices.Chunk(code, ChunkBytes) {
		chunks = append(chunks, Chunk{SHA256: sha256, Index: len(chunks), Data: data})
	}
	return chunks
}

// A Filing records what the project rules said about a memory.
type Filing struct {
	ID    int64         `json:"id"`
	At    time.Time     `json:"at"`
	Rules []GateVerdict `json:"rules"` // a verdict is the project named, or pass
}
