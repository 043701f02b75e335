package wasm_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/wasm"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

func changed(change func(*wt.Spec)) []byte {
	spec := wt.Running()
	change(&spec)
	return spec.Bytes()
}

// flood submits 16 GiB to one fd_write, as 8,192 iovecs over the same 2 MiB.
func flood() []byte {
	const iovecs = 8192
	spec := wt.Running(wt.WASI("fd_write", wt.I32(1), wt.I32(wt.DataAt+64), wt.I32(iovecs), wt.I32(0)), wt.Drop)
	spec.Data += strings.Repeat(" ", 64-len(spec.Data)) + strings.Repeat("\x00\x00\x00\x00\x00\x00\x20\x00", iovecs)
	spec.Alloc = wt.I32(1 << 20)
	return spec.Bytes()
}

func TestBadModulesAreRefusedAndHarmNothing(t *testing.T) {
	const late, tooBig = "did not answer within 250ms", "MiB of memory: it is damaged"
	importing := func(from, name string) []byte { return changed(func(s *wt.Spec) { s.Import = [2]string{from, name} }) }
	pool := newPool(t)
	for name, test := range map[string]struct {
		code []byte
		want string
	}{
		"empty":                {nil, "not WebAssembly"},
		"not wasm":             {[]byte("#!/bin/sh\n"), "not WebAssembly"},
		"component":            {[]byte("\x00asm\x0d\x00\x01\x00"), "not as a component"},
		"truncated":            {wt.Gate(wt.Pass)[:100], "does not compile"},
		"too large":            {append(wt.Gate(wt.Pass), make([]byte, wasm.MaxModuleBytes)...), "limit of 16 MiB"},
		"no marker":            {changed(func(s *wt.Spec) { s.Marker = "" }), "does not export memweir_abi_v1"},
		"another ABI":          {changed(func(s *wt.Spec) { s.Marker = "memweir_abi_v2\x1b[2J" }), "is for ABI v2"},
		"no alloc":             {changed(func(s *wt.Spec) { s.Alloc = nil }), "does not export memweir_alloc"},
		"no memory":            {changed(func(s *wt.Spec) { s.Memory = "" }), "does not export its memory"},
		"a program":            {changed(func(s *wt.Spec) { s.StartName = "_start" }), "-buildmode=c-shared"},
		"no hook":              {changed(func(s *wt.Spec) { s.Export = "gate" }), "has no hook"},
		"wrong type":           {changed(func(s *wt.Spec) { s.StartName = wt.ProjectExport }), "make it (i32, i32) -> (i64)"},
		"unknown import":       {importing("env", "fetch"), `imports "env.fetch"`},
		"unknown WASI import":  {importing("wasi_snapshot_preview1", "sock_open"), "only WASI preview 1"},
		"mistyped WASI import": {importing("wasi_snapshot_preview1", "fd_close"), "signature mismatch"},
		"abort import":         {importing("env", "abort"), "--use abort="},
		"2^32-1 entries":       {[]byte(wt.Header + "\x02\x05\xff\xff\xff\xff\x0f"), tooBig},
		"tables of 2^27":       {changed(func(s *wt.Spec) { s.Tables = []uint64{1 << 27, 1 << 27} }), tooBig},
		"100 million locals":   {changed(func(s *wt.Spec) { s.Locals = 100e6 }), tooBig},
		"too much memory":      {changed(func(s *wt.Spec) { s.Pages = 1025 }), "at most 64 MiB"},
		"trap":                 {wt.Trapping(), "trapped in memweir_supersede_gate: unreachable"},
		"exit":                 {wt.Running(wt.WASI("proc_exit", wt.I32(3))).Bytes(), "exited with status 3"},
		"exit at the start":    {changed(func(s *wt.Spec) { s.Start, s.StartName = wt.WASI("proc_exit", wt.I32(0)), "_initialize" }), "exited with status 0"},
		"endless loop":         {wt.Looping(), late},
		"recursion, no loop":   {wt.Running(wt.Branching()).Bytes(), late},
		"looping start":        {changed(func(s *wt.Spec) { s.Start = wt.Loop }), late},
		"looping _initialize":  {changed(func(s *wt.Spec) { s.Start, s.StartName = wt.Loop, "_initialize" }), late},
		"looping alloc":        {changed(func(s *wt.Spec) { s.Alloc = slices.Concat(wt.Loop, wt.I32(0)) }), late},
		"trapping start":       {changed(func(s *wt.Spec) { s.Start = wt.Trap }), "trapped while starting"},
		"log flood":            {flood(), "wrote more than 1 MiB"},
		"input out of bounds":  {changed(func(s *wt.Spec) { s.Alloc = wt.I32(-8) }), "outside its memory"},
		"result out of bounds": {changed(func(s *wt.Spec) { s.Body = wt.I64(32<<16<<32 | 1) }), "outside its memory"},
		"result wraps around":  {changed(func(s *wt.Spec) { s.Body = wt.I64(-1) }), "outside its memory"},
		"long output":          {wt.Gate(wt.Pass + strings.Repeat(" ", 16<<10)), "limit of 16 KiB"},
		"garbage output":       {wt.Gate("\x1b[2J\nyes"), "not one JSON object"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := pool.Check(t.Context(), test.code, nil)
			// Running out of memory can take longer than a call may.
			if test.want != tooBig || !errors.Is(err, wasm.ErrTimeout) {
				wantError(t, err, test.want)
			}
			if errors.Is(err, wasm.ErrTimeout) != (test.want == late) && test.want != tooBig {
				t.Errorf("ErrTimeout does not match %v", err)
			}
			must(t, pool.Gate(t.Context(), wt.Module(wt.Gate(wt.Pass)), wasm.GateInput{}).Err)
		})
	}
}

func TestEndlessRecursionFails(t *testing.T) {
	err := newPool(t).Gate(t.Context(), wt.Module(wt.Running(wt.Recurse(wt.Input, wt.InputLen)).Bytes()), wasm.GateInput{}).Err
	if !errors.Is(err, wasm.ErrTimeout) { // whichever limit comes first
		wantError(t, err, "stack overflow")
	}
}

func TestCheckTriesEachHookWithTheConfig(t *testing.T) {
	pool := newPool(t)
	for want, code := range map[string][]byte{"gate": wt.TrappingOn('!'), "project": wt.Project(`{"project":null}`)} {
		if hooks, err := pool.Check(t.Context(), code, nil); err != nil || !slices.Equal(hooks, []string{want}) {
			t.Errorf("got %v, %v; want %s", hooks, err, want)
		}
	}
	for config, want := range map[string]string{`{"a":"!"}`: "gate hook failed on a sample", `[1]`: "JSON object", `{`: "JSON object"} {
		_, err := pool.Check(t.Context(), wt.TrappingOn('!'), json.RawMessage(config))
		wantError(t, err, want)
	}
}
