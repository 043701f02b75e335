// Package abi moves JSON between the host and a hook.
package abi

import (
	"encoding/json"
	"unsafe"
)

// An instance serves one call. These keep its buffers from the garbage collector.
var input, output []byte

// Version marks the module as speaking ABI v1.
//
//go:wasmexport memweir_abi_v1
func Version() {}

// Alloc makes room for the input.
//
//go:wasmexport memweir_alloc
func Alloc(size uint32) uint32 {
	input = make([]byte, size)
	return address(input)
}

// Call runs hook on the input and returns its answer's address and length. Input that does not fit In traps.
func Call[In, Out any](hook func(In) Out) uint64 {
	var in In
	err := json.Unmarshal(input, &in)
	if err != nil {
		panic("read the input: " + err.Error())
	}
	if output, err = json.Marshal(hook(in)); err != nil {
		panic("write the answer: " + err.Error())
	}
	return uint64(address(output))<<32 | uint64(len(output))
}

func address(b []byte) uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }
