package wasm_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/scaffold/guesttest"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

// typicalInput comes to about 1 KB of JSON.
func typicalInput() wasm.GateInput {
	now, cosine := time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), 0.91
	memory := func(version string) wasm.Memory {
		return wasm.Memory{
			Content: "The billing API runs on Postgres " + version + strings.Repeat(", with a replica in each region and nightly backups", 4),
			Project: "billing", Type: "fact", Tags: []string{"database", "infra"}, Source: "agent", CreatedAt: now,
			Metadata: json.RawMessage(`{"ticket":"OPS-142"}`),
		}
	}
	return wasm.GateInput{
		Now: now, Store: "team", Caller: "ci", Context: "after the upgrade", Cosine: &cosine,
		Judge: wasm.Judgement{Verdict: "replaces", Reason: "The version changed."}, Old: memory("15"), New: memory("16"),
	}
}

// BenchmarkGate calls back to back, so each call also waits for its fresh instance.
func BenchmarkGate(b *testing.B) {
	for _, guest := range []struct {
		name   string
		code   []byte
		target time.Duration
	}{
		{"go", guesttest.Example(b, "pinned"), 12 * time.Millisecond},
		{"rust", guesttest.Example(b, "newer-version"), 500 * time.Microsecond},
		{"as", guesttest.Reference(b, "as"), 500 * time.Microsecond}, // its example is a project rule
	} {
		b.Run(guest.name, func(b *testing.B) {
			pool, module, in := newPool(b), wt.Module(guest.code), typicalInput()
			call := func() time.Duration {
				start := time.Now()
				must(b, pool.Gate(b.Context(), module, in).Err)
				return time.Since(start)
			}
			first := call()
			var took []time.Duration
			for b.Loop() {
				took = append(took, call())
			}
			slices.Sort(took)
			median := took[len(took)/2]
			b.ReportMetric(median.Seconds()*1e3, "median-ms")
			b.ReportMetric(took[len(took)*99/100].Seconds()*1e3, "p99-ms")
			b.ReportMetric(first.Seconds()*1e3, "first-ms")
			b.ReportMetric(float64(len(guest.code))/1e3, "module-KB")
			if median > guest.target {
				b.Errorf("the median is %s, over the target of %s", median, guest.target)
			}
		})
	}
}
