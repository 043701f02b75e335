package scaffold_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/wasm/scaffold"
	"github.com/memweir/memweir/wasm/scaffold/guesttest"
)

func started(t *testing.T, lang string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my gate")
	must(t, scaffold.Init(dir, "1st-gate", lang))
	return dir
}

func TestInitRefusesAndWritesNothing(t *testing.T) {
	for _, c := range []struct{ name, lang, want string }{
		{"gate", "zig", "go, rust or as"},
		{"gate", "shared", "go, rust or as"},
		{"", "go", "lower-case"},
		{`a"b`, "rust", "lower-case"},
		{"../up", "as", "lower-case"},
	} {
		dir := filepath.Join(t.TempDir(), "new")
		wantError(t, scaffold.Init(dir, c.name, c.lang), c.want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%+v left a directory", c)
		}
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte("mine"), 0o644))
	wantError(t, scaffold.Init(dir, "gate", "go"), "not empty")
	if text, _ := os.ReadFile(filepath.Join(dir, "main.go")); string(text) != "mine" {
		t.Errorf("main.go became %q", text)
	}
}

func TestBuildWithoutAProject(t *testing.T) {
	_, err := scaffold.Build(t.Context(), t.TempDir(), io.Discard)
	wantError(t, err, "memweir module init")
}

func TestBuildSaysWhereToGetAToolchain(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for lang, want := range map[string]string{"go": "go.dev", "rust": "rustup target add", "as": "nodejs.org"} {
		_, err := scaffold.Build(t.Context(), started(t, lang), io.Discard)
		wantError(t, err, want)
	}
}

func TestBuildShowsTheCompilersComplaint(t *testing.T) {
	guesttest.Toolchains(t)
	dir := started(t, "go")
	must(t, os.WriteFile(filepath.Join(dir, "more.go"), []byte("package main\nvar _ = misspelt\n"), 0o644))
	var log bytes.Buffer
	_, err := scaffold.Build(t.Context(), dir, &log)
	wantError(t, err, "exit status")
	if !strings.Contains(log.String(), "undefined: misspelt") {
		t.Errorf("log: %s", &log)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
