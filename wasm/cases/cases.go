// Package cases reads a module's test cases, and runs them as a server would.
package cases

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/wasm"
)

// A Case is one input of a hook, and the answer it should get. It has either a gate's input or a project rule's.
type Case struct {
	name    string
	gate    *wasm.GateInput
	project *wasm.ProjectInput
	want    string // the verdict; or the project, "" for none
}

// A Result is what a module made of a case. Want and Got are a verdict, or a project with "" for none.
type Result struct {
	Name         string `json:"name"`
	Hook         string `json:"hook"`
	Passed       bool   `json:"passed"`
	Want         string `json:"want"`
	Got          string `json:"got"`
	Reason       string `json:"reason"`
	Error        string `json:"error,omitempty"`
	Log          string `json:"log,omitempty"`
	Microseconds int64  `json:"microseconds"`
}

// The hooks that a case can name.
const (
	Gate    = "gate"
	Project = "project"
)

// Run calls the module. The config is for a case that has none of its own, and may be nil.
func (c Case) Run(ctx context.Context, pool *wasm.Pool, module wasm.Module, config json.RawMessage) Result {
	hook, run := c.call(ctx, pool, module, config)
	result := Result{
		Name: c.name, Hook: hook, Passed: run.Err == nil && run.Answer == c.want, Want: c.want,
		Got: run.Answer, Reason: run.Reason, Log: run.Log, Microseconds: run.Took.Microseconds(),
	}
	if run.Err != nil {
		result.Error = run.Err.Error()
	}
	return result
}

func (c Case) call(ctx context.Context, pool *wasm.Pool, module wasm.Module, config json.RawMessage) (hook string, run wasm.Run) {
	if c.gate != nil {
		in := *c.gate
		in.Config = ownOr(in.Config, config)
		return Gate, pool.Gate(ctx, module, in)
	}
	in := *c.project
	in.Config = ownOr(in.Config, config)
	return Project, pool.Project(ctx, module, in)
}

func ownOr(own, shared json.RawMessage) json.RawMessage {
	if own != nil {
		return own
	}
	return shared
}

// written is a case as its file has it.
type written struct {
	Name  string          `json:"name"`
	Hook  string          `json:"hook"`
	Input json.RawMessage `json:"input"`
	Want  struct {
		Verdict *string       `json:"verdict"`
		Project wantedProject `json:"project"`
	} `json:"want"`
}

// A wantedProject tells null, which wants no project, from a field that is absent.
type wantedProject struct {
	given bool
	name  string
}

func (p *wantedProject) UnmarshalJSON(value []byte) error {
	p.given = true
	return json.Unmarshal(value, &p.name)
}

// defaultNow is fixed, so that a case gives the same answer on any day.
var defaultNow = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func (w written) asCase() (Case, error) {
	hook := Gate
	if w.Want.Project.given {
		hook = Project
	}
	switch {
	case w.Hook != "" && w.Hook != Gate && w.Hook != Project:
		return Case{}, fmt.Errorf(`hook: must be "gate" or "project", not %q`, w.Hook)
	case (w.Want.Verdict != nil) == w.Want.Project.given || cmp.Or(w.Hook, hook) != hook:
		return Case{}, errors.New(`want: must be {"verdict": ...} for the hook "gate", or {"project": ...} for the hook "project"`)
	case hook == Gate:
		return w.asGateCase()
	}
	return w.asProjectCase()
}

func (w written) asGateCase() (Case, error) {
	if !slices.Contains([]string{"veto", "approve", "pass"}, *w.Want.Verdict) {
		return Case{}, fmt.Errorf(`want.verdict: must be "veto", "approve" or "pass", not %q`, *w.Want.Verdict)
	}
	in := &wasm.GateInput{Now: defaultNow, Store: "default", Caller: "test"}
	in.Old.CreatedAt, in.New.CreatedAt = defaultNow.AddDate(0, 0, -1), defaultNow
	return Case{name: w.Name, gate: in, want: *w.Want.Verdict}, decodeStrictly("input", w.Input, in)
}

func (w written) asProjectCase() (Case, error) {
	in := &wasm.ProjectInput{Now: defaultNow, Store: "default", Caller: "test"}
	in.Memory.CreatedAt = defaultNow
	return Case{name: w.Name, project: in, want: w.Want.Project.name}, decodeStrictly("input", w.Input, in)
}
