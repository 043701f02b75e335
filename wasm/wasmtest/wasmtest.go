// Package wasmtest assembles tiny WebAssembly modules, good and bad, for tests.
package wasmtest

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/memweir/memweir/wasm"
)

// Module addresses code by its hash.
func Module(code []byte) wasm.Module {
	return wasm.Module{
		SHA256: fmt.Sprintf("%x", sha256.Sum256(code)),
		Code:   func(context.Context) ([]byte, error) { return code, nil },
	}
}

// Gate returns a gate that always gives the output.
func Gate(output string) []byte { return Answering(output, GateExport).Bytes() }

// Project returns a project rule that always gives the output.
func Project(output string) []byte { return Answering(output, ProjectExport).Bytes() }

// Looping returns a gate that never returns. Check refuses it; see LoopingOn.
func Looping() []byte { return Running(Loop).Bytes() }

// Trapping returns a gate that traps. Check refuses it; see TrappingOn.
func Trapping() []byte { return Running(Trap).Bytes() }

// LoopingOn returns a gate that never returns if its input holds the character, and otherwise passes.
// With one that Check's sample lacks, such as '!', it can be deployed.
func LoopingOn(char byte) []byte {
	return Answering(Pass, GateExport).First(OnChar(char, Loop)).Bytes()
}

// TrappingOn is like LoopingOn, but traps.
func TrappingOn(char byte) []byte {
	return Answering(Pass, GateExport).First(OnChar(char, Trap)).Bytes()
}

// Echoing returns a module whose one hook logs its input and then gives the output.
func Echoing(output, export string) []byte {
	return Answering(output, export).First(Log(Input, InputLen)).Bytes()
}

// Pass is the output of a gate with no opinion.
const Pass = `{"verdict":"pass","reason":""}`

// The names of the hooks.
const (
	GateExport    = "memweir_supersede_gate"
	ProjectExport = "memweir_resolve_project"
)

// Answering returns a sound module whose one hook gives the output.
func Answering(output, export string) Spec {
	return Spec{
		Marker: "memweir_abi_v1", Alloc: I32(inputAt), Export: export,
		Body: I64(DataAt<<32 | int64(len(output))), Data: output, Memory: "memory", Pages: 32,
	}
}

// Running returns a gate that runs the instructions and then passes.
func Running(instructions ...[]byte) Spec { return Answering(Pass, GateExport).First(instructions...) }
