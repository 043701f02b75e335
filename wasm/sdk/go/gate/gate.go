// Package gate makes a module a supersede gate:
//
//	var _ = gate.Export(func(in gate.Input[Config]) gate.Decision { return gate.Pass("") })
package gate

import (
	memweir "github.com/memweir/memweir/wasm/sdk/go"
	"github.com/memweir/memweir/wasm/sdk/go/internal/abi"
)

// Input asks whether New may supersede Old. Config is what the module was deployed with, or its zero value.
type Input[Config any] struct {
	Now     string         `json:"now"` // RFC 3339
	Store   string         `json:"store"`
	Config  Config         `json:"config"`
	Caller  string         `json:"caller"`
	Context string         `json:"context"`
	Cosine  *float64       `json:"cosine"` // nil when the two were not compared
	Judge   Judge          `json:"judge"`
	Old     memweir.Memory `json:"old"`
	New     memweir.Memory `json:"new"`
}

// Judge is what the server's own judge made of the pair.
type Judge struct {
	Verdict string `json:"verdict"` // replaces, conflicts, duplicate, unrelated, failed, or none if not asked
	Reason  string `json:"reason"`
}

// Decision is a gate's answer. Make one with Veto, Approve or Pass.
type Decision struct {
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
}

// Veto keeps the old memory live.
func Veto(reason string) Decision { return Decision{"veto", reason} }

// Approve is evidence for superseding. It means Pass unless the module was deployed with --may-approve.
func Approve(reason string) Decision { return Decision{"approve", reason} }

// Pass leaves the decision to the judge and the other gates.
func Pass(reason string) Decision { return Decision{"pass", reason} }

// Export makes decide the module's gate. Call it at package level, since a module's main never runs.
func Export[Config any](decide func(Input[Config]) Decision) struct{} {
	hook = func() uint64 { return abi.Call(decide) }
	return struct{}{}
}

var hook = func() uint64 { panic("no gate: add `var _ = gate.Export(decide)` at package level; main never runs") }

// run is the host's way in.
//
//go:wasmexport memweir_supersede_gate
func run(_, _ uint32) uint64 { return hook() }

var _ = run // for linters, which do not know that the host calls it
