package wasm_test

import (
	"os"
	"strconv"
	"testing"

	"github.com/memweir/memweir/wasm/scaffold/guesttest"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

// BenchmarkMemory compares the peak resident size over the first and the last 10,000 of 100,000 calls.
func BenchmarkMemory(b *testing.B) {
	pool, module, in := newPool(b), wt.Module(guesttest.Example(b, "newer-version")), typicalInput()
	must(b, pool.Gate(b.Context(), module, in).Err)
	pids := map[string]int{"caller": os.Getpid(), "helper": onlyChild(b, os.Getpid())}
	peaks := map[string][]float64{"caller": make([]float64, 10), "helper": make([]float64, 10)}
	for b.Loop() {
		for call := range 100_000 {
			must(b, pool.Gate(b.Context(), module, in).Err)
			if tenth := call / 10_000; call%97 == 0 {
				for name, pid := range pids {
					peaks[name][tenth] = max(peaks[name][tenth], residentMiB(b, pid))
				}
			}
		}
	}
	for name, peak := range peaks {
		b.ReportMetric(peak[0], name+"-first-MiB")
		b.ReportMetric(peak[9], name+"-last-MiB")
		if peak[9] > peak[0]+4 {
			b.Errorf("the %s grew: %.1f MiB", name, peak)
		}
	}
}

func residentMiB(b *testing.B, pid int) float64 {
	kib, err := strconv.ParseFloat(status(pid, "VmRSS"), 64)
	must(b, err)
	return kib / 1024
}
