// Package guesttest builds the checkout's modules from source, for tests. A missing toolchain fails the test.
package guesttest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/memweir/memweir/wasm/scaffold"
)

// Example returns a module of wasm/examples: pinned (Go, a gate, some megabytes), newer-version (Rust, a gate)
// or project-by-path (AssemblyScript, a project rule).
func Example(t testing.TB, name string) []byte {
	t.Helper()
	return cached(t, filepath.Join(root(t), "wasm", "examples", name))
}

// Reference returns the ABI's reference guest in go, rust or as.
func Reference(t testing.TB, lang string) []byte {
	t.Helper()
	return cached(t, filepath.Join(root(t), "wasm", "sdk", "reference", lang))
}

// CompileCache returns a wasm.Options.CacheDir that outlasts the test, since a Go module takes seconds to compile.
func CompileCache(t testing.TB) string {
	t.Helper()
	return filepath.Join(cacheDir(t), "compiled")
}

var toolchains struct {
	once sync.Once
	err  error
}

// Toolchains puts what scaffold.Build needs on this process's PATH, installing it if it must.
func Toolchains(t testing.TB) {
	t.Helper()
	script := filepath.Join(root(t), "scripts", "guests")
	toolchains.once.Do(func() { toolchains.err = useToolchains(script) })
	check(t, toolchains.err)
}

func useToolchains(script string) error {
	var stderr bytes.Buffer
	cmd := exec.Command("bash", script)
	cmd.Stderr = &stderr
	path, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, &stderr)
	}
	return os.Setenv("PATH", strings.TrimSpace(string(path)))
}

// cached builds dir in place, unless the tools cache has a build of the same source.
func cached(t testing.TB, dir string) []byte {
	t.Helper()
	Toolchains(t)
	cache := cacheDir(t)
	lock := flock.New(filepath.Join(cache, filepath.Base(dir)+".lock"))
	check(t, lock.Lock())
	defer lock.Close()

	file := filepath.Join(cache, filepath.Base(dir)+"-"+fingerprint(t, dir)+".wasm")
	if module, err := os.ReadFile(file); err == nil {
		return module
	}
	var log bytes.Buffer
	built, err := scaffold.Build(t.Context(), dir, &log)
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	module, err := os.ReadFile(built)
	check(t, err)
	check(t, os.WriteFile(file+".part", module, 0o644))
	check(t, os.Rename(file+".part", file))
	return module
}

var generated = regexp.MustCompile(`^(node_modules|target|Cargo\.lock|package-lock\.json|.*\.wasm)$`)

// fingerprint covers a module's source, the SDKs, the build commands and the toolchains' pins.
func fingerprint(t testing.TB, dir string) string {
	t.Helper()
	sum := sha256.New()
	fmt.Fprintln(sum, runtime.Version())
	add := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && generated.MatchString(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || generated.MatchString(entry.Name()):
			return nil
		}
		text, err := os.ReadFile(path)
		fmt.Fprintf(sum, "%s %x\n", entry.Name(), sha256.Sum256(text))
		return err
	}
	check(t, filepath.WalkDir(dir, add))
	for _, shared := range []string{"wasm/sdk/go", "wasm/sdk/rust", "wasm/sdk/as", "wasm/scaffold/build.go", "scripts/guests"} {
		check(t, filepath.WalkDir(filepath.Join(root(t), shared), add))
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

func cacheDir(t testing.TB) string {
	t.Helper()
	tools := os.Getenv("MEMWEIR_TOOLS_DIR")
	if tools == "" {
		cache, err := os.UserCacheDir()
		check(t, err)
		tools = filepath.Join(cache, "memweir", "tools")
	}
	dir := filepath.Join(tools, "guests")
	check(t, os.MkdirAll(dir, 0o755))
	return dir
}

// startDir is the test's package, whatever directory the test changes to.
var startDir, _ = os.Getwd()

// root returns the checkout.
func root(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "guests")); err == nil {
			return dir
		}
	}
	t.Fatalf("guesttest finds no checkout above %q", startDir)
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
