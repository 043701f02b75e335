package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	markerPrefix = "memweir_abi_v"
	markerExport = markerPrefix + "1"
	allocExport  = "memweir_alloc"
	initExport   = "_initialize"
	useAnSDK     = "start from `memweir module init`, whose SDK exports it"
)

var hookExports = map[string]string{Gate: "memweir_supersede_gate", Project: "memweir_resolve_project"}

var signatures = map[string]string{
	allocExport:          "(i32) -> (i32)",
	initExport:           "() -> ()",
	hookExports[Gate]:    "(i32, i32) -> (i64)",
	hookExports[Project]: "(i32, i32) -> (i64)",
}

// inspect checks a module against the ABI, and returns its hooks.
func inspect(module wazero.CompiledModule, wasi api.Module) (hooks []string, err error) {
	exports := module.ExportedFunctions()
	for _, hook := range []string{Gate, Project} {
		if exports[hookExports[hook]] != nil {
			hooks = append(hooks, hook)
		}
	}
	for _, err := range []error{checkImports(module, wasi), checkVersion(exports), checkExports(module), checkSignatures(exports)} {
		if err != nil {
			return nil, err
		}
	}
	if len(hooks) == 0 {
		return nil, fmt.Errorf("the module has no hook: export %s, %s or both", hookExports[Gate], hookExports[Project])
	}
	return hooks, nil
}

func checkImports(module wazero.CompiledModule, wasi api.Module) error {
	if len(module.ImportedMemories()) > 0 {
		return errors.New("the module imports its memory: build it to define and export its own")
	}
	offered := wasi.ExportedFunctionDefinitions()
	for _, function := range module.ImportedFunctions() {
		from, name, _ := function.Import()
		if from != wasi.Name() || offered[name] == nil {
			return fmt.Errorf("the module imports %.100q, but only WASI preview 1 is offered: %s", from+"."+name, importFix(from, name))
		}
	}
	return nil
}

func importFix(from, name string) string {
	switch {
	case from == "env" && name == "abort":
		return "build AssemblyScript with `--use abort=`"
	case from == "gojs":
		return "build Go with GOOS=wasip1, not GOOS=js"
	}
	return "remove the code or library that needs it"
}

func checkVersion(exports map[string]api.FunctionDefinition) error {
	if exports[markerExport] != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		if version, found := strings.CutPrefix(name, markerPrefix); found {
			return fmt.Errorf("the module is for ABI v%.20s, but this memweir runs ABI v1: build it with this version's SDK, or upgrade memweir", version)
		}
	}
	return fmt.Errorf("the module does not export %s: %s", markerExport, useAnSDK)
}

func checkExports(module wazero.CompiledModule) error {
	exports := module.ExportedFunctions()
	switch {
	case exports["_start"] != nil && exports[initExport] == nil:
		return errors.New("the module is a program with _start, not a library: build Go with -buildmode=c-shared, Rust as a cdylib, AssemblyScript with `--exportStart _initialize`")
	case exports[allocExport] == nil:
		return fmt.Errorf("the module does not export %s: %s", allocExport, useAnSDK)
	case module.ExportedMemories()["memory"] == nil:
		return errors.New(`the module does not export its memory: export it as "memory"`)
	}
	return nil
}

func checkSignatures(exports map[string]api.FunctionDefinition) error {
	for _, name := range slices.Sorted(maps.Keys(signatures)) {
		if function := exports[name]; function != nil && signature(function) != signatures[name] {
			return fmt.Errorf("the module's %s has the type %.100s: make it %s", name, signature(function), signatures[name])
		}
	}
	return nil
}

func signature(function api.FunctionDefinition) string {
	return typeList(function.ParamTypes()) + " -> " + typeList(function.ResultTypes())
}

func typeList(types []api.ValueType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = api.ValueTypeName(t)
	}
	return "(" + strings.Join(names, ", ") + ")"
}
