// Package wasm runs operators' WebAssembly modules under the ABI in contracts/wasm-abi/v1.
//
// No module is parsed, compiled or run in the caller's process. Each goes to a helper: this executable,
// started again with an empty environment and a memory cap. A helper holds one module, serves one call at
// a time on a fresh instance, and is killed when a call is late.
package wasm

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/memweir/memweir/wasm/internal/sandbox"
)

// A helper never reaches main. Deciding that here lets every binary that can make a Pool,
// test binaries included, be its own helper with no code of its own.
var _ = sandbox.ServeIfHelper()

// MaxModuleBytes is the size of the largest module.
const MaxModuleBytes = 16 << 20

const callTimeout = 250 * time.Millisecond

// ErrTimeout is the error of a call that was stopped at its deadline.
var ErrTimeout = fmt.Errorf("the module did not answer within %s", callTimeout)

// A Module is code, addressed by its hash.
type Module struct {
	SHA256 string                                // in lower-case hex
	Code   func(context.Context) ([]byte, error) // called only when the pool lacks the bytes
}

// A Memory is what a module sees of one.
type Memory struct {
	Content   string          `json:"content"`
	Project   string          `json:"project"`
	Type      string          `json:"type"`
	Tags      []string        `json:"tags"`
	Metadata  json.RawMessage `json:"metadata"`
	Source    string          `json:"source"`
	CreatedAt time.Time       `json:"created_at"`
}

// A Judgement is the judge's view of two memories.
type Judgement struct {
	Verdict string `json:"verdict"` // replaces, conflicts, duplicate, unrelated, failed, or none if not asked
	Reason  string `json:"reason"`
}

// A GateInput asks whether New may supersede Old.
type GateInput struct {
	Now     time.Time       `json:"now"`
	Store   string          `json:"store"`
	Config  json.RawMessage `json:"config"`
	Caller  string          `json:"caller"`
	Context string          `json:"context"`
	Cosine  *float64        `json:"cosine"`
	Judge   Judgement       `json:"judge"`
	Old     Memory          `json:"old"`
	New     Memory          `json:"new"`
}

// A ProjectInput asks which project a memory belongs to.
type ProjectInput struct {
	Now      time.Time         `json:"now"`
	Store    string            `json:"store"`
	Config   json.RawMessage   `json:"config"`
	Caller   string            `json:"caller"`
	Projects []string          `json:"projects"`
	Memory   Memory            `json:"memory"`
	Hints    map[string]string `json:"hints"`
}

// A Run is the outcome of one call. Answer, Reason and Log are the module's own text:
// valid UTF-8, but they may hold control characters.
type Run struct {
	Answer string // the verdict; or the project, "" for null
	Reason string
	Log    string        // kept even if the call fails
	Took   time.Duration // without compiling or waiting for a helper
	Err    error         // one printable line that says what happened
}

// Gate calls the module's supersede gate.
func (p *Pool) Gate(ctx context.Context, m Module, in GateInput) Run {
	return p.ask(ctx, m, in.Store, sandbox.Gate, in.onWire())
}

// Project calls the module's project rule. Whether the answer is a declared project is for the caller to check.
func (p *Pool) Project(ctx context.Context, m Module, in ProjectInput) Run {
	return p.ask(ctx, m, in.Store, sandbox.Project, in.onWire())
}

// Call gives the hook "gate" or "project" its input exactly as written, as a test vector needs.
func (p *Pool) Call(ctx context.Context, m Module, hook string, input []byte) Run {
	return p.call(ctx, m, noStore, hook, input)
}

func (p *Pool) ask(ctx context.Context, m Module, store, hook string, in any) Run {
	input, err := encode(in)
	if err != nil {
		return Run{Err: err}
	}
	return p.call(ctx, m, store, hook, input)
}

func (p *Pool) call(ctx context.Context, m Module, store, hook string, input []byte) Run {
	if hook != sandbox.Gate && hook != sandbox.Project {
		return Run{Err: fmt.Errorf("there is no hook %q: name %s or %s", hook, sandbox.Gate, sandbox.Project)}
	}
	run, err := withHelper(ctx, p, m, store, func(h *helper) Run { return h.call(hook, input) })
	if err != nil {
		return Run{Err: err}
	}
	return run
}
