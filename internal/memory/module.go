package memory

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

const (
	// ChunkBytes is how much of a module's code one record holds. Stores and exports rely on it.
	ChunkBytes = 512 << 10
	// MaxModuleBytes bounds a module's code.
	MaxModuleBytes = 16 << 20
	// MaxConfigBytes bounds a deployment's config.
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

var moduleKind = &kind[Module]{
	name:       "module",
	list:       func(r *Records) *[]Module { return &r.Modules },
	inSnapshot: true,
	part:       func(m Module) string { return m.Name },
	compare:    func(a, b Module) int { return cmp.Compare(a.Name, b.Name) },
	read:       readModule,
	check:      checkCode,
}

func readModule(o *fields.Object) Records {
	module := Module{Name: o.Text("name"), Versions: fields.NestedList(o, "versions", readDeployment), Removed: o.Flag("removed")}
	if !ValidName(module.Name) {
		o.Fail("name", "must be 1 to 64 of a-z, 0-9, _ and -")
	}
	if len(module.Versions) == 0 || len(module.Versions) > KeptVersions {
		o.Fail("versions", "must have 1 to %d entries", KeptVersions)
	}
	return Records{Modules: []Module{module}}
}

func readDeployment(o *fields.Object) Deployment {
	d := Deployment{
		SHA256: readSHA256(o), Size: int(o.Integer("size", 1, MaxModuleBytes)), Hooks: o.List("hooks"), Config: o.Take("config"),
		MayApprove: o.Flag("may_approve"), Shadow: o.Flag("shadow"), At: o.Time("deployed_at"), By: o.Text("deployed_by"),
	}
	if d.Config == nil {
		d.Config = json.RawMessage("null")
	}
	if len(d.Config) > MaxConfigBytes {
		o.Fail("config", "has more than %d bytes", MaxConfigBytes)
	}
	return d
}

func checkCode(c *integrity, r Records) {
	held := map[string]int{}
	for _, chunk := range r.Chunks {
		held[chunk.SHA256] += len(chunk.Data)
	}
	for _, module := range r.Modules {
		if slices.ContainsFunc(module.Versions, func(d Deployment) bool { return held[d.SHA256] != d.Size }) {
			c.report("the code of module %s is incomplete", module.Name)
		}
	}
}
