package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/model/modeltest"
)

// A machine runs commands in this process, with its own environment and a data directory that does not exist yet.
type machine struct {
	t       *testing.T
	dataDir string
	env     map[string]string
	stdin   string
	remote  *remote // nil if it has the store itself
}

// newMachine has no embedder, since most tests need none.
func newMachine(t *testing.T) *machine {
	dir := filepath.Join(t.TempDir(), "Jo's $data dir")
	return &machine{t: t, dataDir: dir, env: map[string]string{"MEMWEIR_DATA_DIR": dir, "MEMWEIR_EMBEDDER": "none", "MEMWEIR_SNAPSHOT_DIR": filepath.Join(dir, "snapshots")}}
}

func (m *machine) useRealModel() *machine {
	modeltest.Embedder(m.t)
	modeltest.Judge(m.t)
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_MODEL_DIR"] = "", modeltest.Dir()
	return m
}

// useStores configures one file for each name, and creates none.
func (m *machine) useStores(names ...string) map[string]string {
	paths := map[string]string{}
	for _, name := range names {
		paths[name] = filepath.Join(m.t.TempDir(), name+".db")
	}
	databases, _ := json.Marshal(paths)
	m.env["MEMWEIR_DATABASES"] = string(databases)
	return paths
}

// A stream is output that can be read while a command writes it.
type stream struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (m *machine) process(stdout, stderr *stream) process {
	env := m.environment()
	return process{strings.NewReader(m.stdin), stdout, stderr, func(name string) string { return env[name] }, nil}
}

func (m *machine) exits(want int, args ...string) (stdout, stderr string) {
	m.t.Helper()
	var out, errs stream
	if status := run(m.t.Context(), args, m.process(&out, &errs)); status != want {
		m.t.Fatalf("memweir %q exited %d, want %d\nstdout: %s\nstderr: %s", args, status, want, &out, &errs)
	}
	return out.String(), errs.String()
}

func (m *machine) ok(args ...string) string {
	m.t.Helper()
	stdout, _ := m.exits(exitOK, args...)
	return stdout
}

// fails checks that a command fails alike with and without --json.
func (m *machine) fails(status int, code, message string, args ...string) {
	m.t.Helper()
	stdout, stderr := m.exits(status, args...)
	contains(m.t, stderr, "memweir: ", message)
	if stdout != "" {
		m.t.Errorf("memweir %q failed, yet printed %q", args, stdout)
	}
	stdout, _ = m.exits(status, append([]string{"--json"}, args...)...)
	body := decode[map[string]string](m.t, stdout)
	if len(body) != 2 || body["error"] != code || !strings.Contains(body["message"], message) {
		m.t.Errorf("memweir --json %q printed %s, want the code %s and %q", args, stdout, code, message)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unexpected %q in:\n%s", part, text)
		}
	}
}

func absent(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("%s should not exist (%v)", path, err)
	}
}
