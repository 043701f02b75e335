package wasm_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/wasm"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

func newPool(t testing.TB) *wasm.Pool {
	pool := wasm.NewPool(wasm.Options{})
	t.Cleanup(pool.Close)
	return pool
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n\x1b") {
		t.Errorf("got the error %q, want one printable line with %q", err, want)
	}
}

func TestHooksAnswer(t *testing.T) {
	pool := newPool(t)
	run := pool.Gate(t.Context(), wt.Module(wt.Gate(`{"verdict":"veto","reason":"épinglé"}`)), wasm.GateInput{})
	if run.Err != nil || run.Answer != "veto" || run.Reason != "épinglé" {
		t.Errorf("the gate gave %+v", run)
	}
	for output, want := range map[string]string{`{"project":"api"}`: "api", `{"project":null,"reason":"no"}`: ""} {
		if run := pool.Project(t.Context(), wt.Module(wt.Project(output)), wasm.ProjectInput{}); run.Err != nil || run.Answer != want {
			t.Errorf("%s gave %+v", output, run)
		}
	}
	wantError(t, pool.Project(t.Context(), wt.Module(wt.Gate(wt.Pass)), wasm.ProjectInput{}).Err, "has no project hook")
	wantError(t, pool.Call(t.Context(), wt.Module(wt.Gate(wt.Pass)), "load", nil).Err, `no hook "load"`)
}
