// Under the race detector, compiling a Go module takes up to a minute.
//go:build !race

package wasm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAGoProgramIsToldItsBuildMode(t *testing.T) {
	const source = "package main\n//go:wasmexport memweir_abi_v1\nfunc marker() {}\nfunc main() {}\n"
	build := exec.Command("go", "build", "-o", "gate.wasm", "main.go")
	build.Dir, build.Env = t.TempDir(), append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	must(t, os.WriteFile(filepath.Join(build.Dir, "main.go"), []byte(source), 0o600))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	code, err := os.ReadFile(filepath.Join(build.Dir, "gate.wasm"))
	must(t, err)
	_, err = newPool(t).Check(t.Context(), code, nil)
	wantError(t, err, "-buildmode=c-shared")
}
