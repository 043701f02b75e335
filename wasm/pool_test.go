package wasm_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/wasm"
	wt "github.com/memweir/memweir/wasm/wasmtest"
)

func TestAModuleServesAgainAfterFailing(t *testing.T) {
	pool := newPool(t)
	for want, code := range map[string][]byte{"did not answer": wt.LoopingOn('!'), "trapped": wt.TrappingOn('!')} {
		module, reads := wt.Module(code), 0
		module.Code = func(context.Context) ([]byte, error) { reads++; return code, nil }
		for range 2 {
			wantError(t, pool.Gate(t.Context(), module, wasm.GateInput{Context: "!"}).Err, want)
			must(t, pool.Gate(t.Context(), module, wasm.GateInput{}).Err)
		}
		if reads != 1 {
			t.Errorf("the code was read %d times", reads)
		}
	}
}

func TestCodeMustArriveAndMatchItsHash(t *testing.T) {
	pool, module := newPool(t), wt.Module(wt.Gate(wt.Pass))
	swapped := wasm.Module{SHA256: module.SHA256, Code: wt.Module(wt.Trapping()).Code}
	missing := wasm.Module{SHA256: module.SHA256, Code: func(context.Context) ([]byte, error) { return nil, fs.ErrNotExist }}
	wantError(t, pool.Gate(t.Context(), swapped, wasm.GateInput{}).Err, "does not match")
	if err := pool.Gate(t.Context(), missing, wasm.GateInput{}).Err; !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	must(t, pool.Gate(t.Context(), module, wasm.GateInput{}).Err)
}

func TestAHangingStoreHoldsUpNoOther(t *testing.T) {
	pool, module := newPool(t), wt.Module(wt.LoopingOn('!'))
	const hanging = 200 // 25 seconds' worth
	results := make(chan error, hanging)
	for range hanging {
		go func() { results <- pool.Gate(t.Context(), module, wasm.GateInput{Store: "bad", Context: "!"}).Err }()
	}
	wantError(t, <-results, "did not answer")
	must(t, pool.Gate(t.Context(), module, wasm.GateInput{Store: "good"}).Err)
	if len(results) > hanging/2 {
		t.Errorf("the other store waited for %d hanging calls", len(results))
	}
	pool.Close()
	for range hanging - 1 {
		if err := <-results; !errors.Is(err, wasm.ErrTimeout) {
			wantError(t, err, "shutting down")
		}
	}
	wantError(t, pool.Gate(t.Context(), module, wasm.GateInput{}).Err, "shutting down")
}

func TestALoadingStoreHoldsUpNoOther(t *testing.T) {
	pool := wasm.NewPool(wasm.Options{Helpers: 1})
	defer pool.Close()
	ctx, cancel := context.WithCancel(t.Context())
	loading, result := make(chan struct{}), make(chan error)
	slow := wasm.Module{SHA256: "slow", Code: func(ctx context.Context) ([]byte, error) {
		close(loading)
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	go func() { result <- pool.Gate(ctx, slow, wasm.GateInput{Store: "slow"}).Err }()
	<-loading
	must(t, pool.Gate(t.Context(), wt.Module(wt.Gate(wt.Pass)), wasm.GateInput{Store: "good"}).Err)
	cancel()
	wantError(t, <-result, "canceled")
}

func TestConcurrentCallsGetTheirOwnAnswers(t *testing.T) {
	pool, module := newPool(t), wt.Module(wt.Echoing(wt.Pass, wt.GateExport))
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for call := range 50 {
				impatient, cancel := context.WithTimeout(t.Context(), time.Duration(call)*10*time.Microsecond)
				pool.Call(impatient, module, "gate", []byte("abandoned"))
				cancel()
				input := fmt.Sprint(caller, " ", call)
				if run := pool.Call(t.Context(), module, "gate", []byte(input)); run.Err != nil || run.Log != input {
					t.Errorf("%s got %+v", input, run)
				}
			}
		})
	}
	callers.Wait()
}

// cachedFiles runs a module with the cache directory, and lists the files there.
func cachedFiles(t *testing.T, dir string) []string {
	t.Helper()
	pool := wasm.NewPool(wasm.Options{CacheDir: dir})
	defer pool.Close()
	must(t, pool.Gate(t.Context(), wt.Module(wt.Gate(wt.Pass)), wasm.GateInput{}).Err)
	files, err := filepath.Glob(filepath.Join(dir, "*", "*", "*"))
	must(t, err)
	return files
}

func TestTheCompileCacheHealsAndIsPruned(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	files := cachedFiles(t, dir)
	if len(files) != 1 {
		t.Fatalf("the cache holds %v", files)
	}
	must(t, os.WriteFile(files[0], []byte("damaged"), 0o600))
	unused, foreign := filepath.Join(dir, "module-"+strings.Repeat("0", 64)), filepath.Join(dir, "notes")
	for _, old := range []string{unused, foreign} {
		must(t, os.Mkdir(old, 0o700))
		must(t, os.Chtimes(old, time.Time{}, time.Now().AddDate(0, -2, 0)))
	}
	cachedFiles(t, dir)
	if healed, err := os.ReadFile(cachedFiles(t, dir)[0]); err != nil || string(healed) == "damaged" {
		t.Errorf("the entry holds %.20q; error: %v", healed, err)
	}
	if _, err := os.Stat(unused); err == nil {
		t.Error("an unused entry was kept")
	}
	must(t, os.Remove(foreign))
}

func TestACacheThatOthersCanWriteIsNotUsed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o777))
	if files := cachedFiles(t, dir); len(files) > 0 && runtime.GOOS != "windows" {
		t.Errorf("the cache holds %v", files)
	}
}
