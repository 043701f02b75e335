package wasm_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/wasm"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

// Each module here traps unless the sandbox refuses it, or shows it nothing.
func TestAModuleReachesNothing(t *testing.T) {
	t.Setenv("MEMWEIR_SECRET", "hidden")
	i32, zero, badFile := wt.I32, wt.I32(0), wt.I32(8)
	counts := func(function string) []byte {
		return slices.Concat(wt.Store(i32(16), i32(9)), wt.Require(wt.WASI(function, i32(16), i32(20)), zero), wt.Require(wt.Load(16), zero))
	}
	iovec := slices.Concat(wt.Store(zero, i32(64)), wt.Store(i32(4), i32(8)))
	grow := func(pages int32) []byte { return append(i32(pages), wt.Grow...) }
	pool := newPool(t)
	for name, instructions := range map[string][][]byte{
		"environment":       {counts("environ_sizes_get")},
		"arguments":         {counts("args_sizes_get")},
		"files":             {wt.Require(wt.WASI("path_open", i32(3), zero, i32(wt.DataAt), i32(1), zero, wt.I64(0), wt.I64(0), zero, i32(16)), badFile)},
		"sockets":           {wt.Require(wt.WASI("sock_accept", i32(3), zero, i32(16)), badFile)},
		"the helper's pipe": {iovec, wt.Require(wt.WASI("fd_read", zero, zero, i32(1), i32(16)), zero), wt.Require(wt.Load(16), zero)},
		"other descriptors": {iovec, wt.Require(wt.WASI("fd_write", i32(3), zero, i32(1), i32(16)), badFile)},
		"sleep of an hour":  {wt.Store(i32(28), i32(839)), wt.Require(wt.WASI("poll_oneoff", zero, i32(64), i32(1), i32(128)), zero)},
		"an earlier call":   {wt.Require(wt.Load(16), zero), wt.Store(i32(16), i32(1))},
		"over 64 MiB":       {wt.Require(grow(992), i32(32)), wt.Require(grow(1), i32(-1)), wt.Require(wt.Load(63<<20), zero), wt.Store(i32(63<<20), i32(1))},
	} {
		for range 3 {
			if run := pool.Gate(t.Context(), wt.Module(wt.Running(instructions...).Bytes()), wasm.GateInput{}); run.Err != nil {
				t.Errorf("%s: %v", name, run.Err)
			}
		}
	}
	wantError(t, pool.Gate(t.Context(), wt.Module(wt.Running(wt.Require(zero, badFile)).Bytes()), wasm.GateInput{}).Err, "trapped")
}

func TestTheClockAndRandomSourceRepeat(t *testing.T) {
	module := wt.Module(wt.Running(
		wt.WASI("random_get", wt.I32(64), wt.I32(64)), wt.Drop,
		wt.WASI("clock_time_get", wt.I32(0), wt.I64(1), wt.I32(128)), wt.Drop,
		wt.WASI("clock_time_get", wt.I32(1), wt.I64(1), wt.I32(136)), wt.Drop,
		wt.Log(wt.I32(64), wt.I32(80)),
	).Bytes())
	pool := newPool(t)
	first := pool.Gate(t.Context(), module, wasm.GateInput{})
	for _, pool := range []*wasm.Pool{pool, newPool(t)} {
		if again := pool.Gate(t.Context(), module, wasm.GateInput{}); strings.Trim(first.Log, "\x00") == "" || again.Log != first.Log {
			t.Errorf("got %+v, then %+v", first, again)
		}
	}
}

func TestTheLogIsCappedAndOutlivesAKill(t *testing.T) {
	pool := newPool(t)
	long := pool.Call(t.Context(), wt.Module(wt.Echoing(wt.Pass, wt.GateExport)), "gate", []byte(strings.Repeat("東", 5000)))
	if long.Err != nil || long.Log != strings.Repeat("東", 8<<10/3) {
		t.Errorf("kept %d bytes; error: %v", len(long.Log), long.Err)
	}
	killed := pool.Call(t.Context(), wt.Module(wt.Running(wt.Log(wt.Input, wt.InputLen), wt.Loop).Bytes()), "gate", []byte("last words"))
	if !errors.Is(killed.Err, wasm.ErrTimeout) || killed.Log != "last words" {
		t.Errorf("got %+v", killed)
	}
}

func TestEachCallHasItsOwnStartLog(t *testing.T) {
	pool := newPool(t)
	module := wt.Module(changed(func(s *wt.Spec) { s.Start, s.StartName = wt.Log(wt.I32(wt.DataAt), wt.I32(1)), "_initialize" }))
	for range 3 {
		if run := pool.Gate(t.Context(), module, wasm.GateInput{}); run.Err != nil || run.Log != "{" {
			t.Errorf("got %+v", run)
		}
	}
}
