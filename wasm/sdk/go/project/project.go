// Package project makes a module a project rule:
//
//	var _ = project.Export(func(in project.Input[Config]) project.Choice { return project.None("") })
package project

import (
	memweir "github.com/memweir/memweir/wasm/sdk/go"
	"github.com/memweir/memweir/wasm/sdk/go/internal/abi"
)

// Input asks which project Memory belongs to. Config is what the module was deployed with, or its zero value.
type Input[Config any] struct {
	Now      string            `json:"now"` // RFC 3339
	Store    string            `json:"store"`
	Config   Config            `json:"config"`
	Caller   string            `json:"caller"`
	Projects []string          `json:"projects"` // those the store declares
	Memory   memweir.Memory    `json:"memory"`
	Hints    map[string]string `json:"hints"` // such as cwd and git_remote
}

// Choice is a rule's answer. Make one with Named or None.
type Choice struct {
	Project *string `json:"project"`
	Reason  string  `json:"reason"`
}

// Named files the memory under a project. One the store does not declare refuses the write.
func Named(project, reason string) Choice { return Choice{&project, reason} }

// None leaves the choice to the next rule.
func None(reason string) Choice { return Choice{nil, reason} }

// Export makes choose the module's project rule. Call it at package level, since a module's main never runs.
func Export[Config any](choose func(Input[Config]) Choice) struct{} {
	hook = func() uint64 { return abi.Call(choose) }
	return struct{}{}
}

var hook = func() uint64 {
	panic("no rule: add `var _ = project.Export(choose)` at package level; main never runs")
}

// run is the host's way in.
//
//go:wasmexport memweir_resolve_project
func run(_, _ uint32) uint64 { return hook() }

var _ = run // for linters, which do not know that the host calls it
