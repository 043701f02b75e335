package main

import (
	"os"
	"os/exec"
)

// wasmCalls runs package wasm's benchmarks, which fail when they miss a target.
// From outside the binary, a gate call cannot be told from the write around it.
func wasmCalls(*lab) error {
	cmd := exec.Command("go", "test", "-run=^$", "-bench=.", "github.com/memweir/memweir/wasm")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
