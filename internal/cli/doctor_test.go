package cli

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/doctor"
	"github.com/memweir/memweir/internal/model/openai/openaitest"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

func (m *machine) dataFiles() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(m.dataDir)
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(m.dataDir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	return files
}

// diagnosed checks which results are not OK, the exit status, and that the data directory stays as it is.
func (m *machine) diagnosed(want string, args ...string) {
	m.t.Helper()
	status, before := exitOK, m.dataFiles()
	if strings.Contains(want, "FAIL") {
		status = exitFailure
	}
	stdout, _ := m.exits(status, append([]string{"doctor", "--json"}, args...)...)
	var got []string
	for _, result := range decode[doctor.Report](m.t, stdout).Checks {
		if result.Status != doctor.OK && result.Fix != "" {
			got = append(got, string(result.Status)+" "+result.Check)
		}
	}
	if strings.Join(got, ", ") != want {
		m.t.Errorf("want %q, got %s", want, stdout)
	}
	if !maps.Equal(before, m.dataFiles()) {
		m.t.Error("doctor changed the data directory")
	}
}

func (m *machine) tamper(statements string) {
	db, err := sql.Open("sqlite", filepath.Join(m.dataDir, "default.db"))
	if err == nil {
		_, err = db.Exec(statements)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

func TestDoctorNoticesEachFaultOfAnInstallation(t *testing.T) {
	tampering := func(statements string) func(*machine) { return func(m *machine) { m.tamper(statements) } }
	overwriting := func(name, text string) func(*machine) {
		return func(m *machine) {
			if err := os.WriteFile(filepath.Join(m.dataDir, name), []byte(text), 0o600); err != nil {
				m.t.Fatal(err)
			}
		}
	}
	const oldImport = `INSERT INTO memweir_imports VALUES (1, 'id', 'owner', 'append', 'open', 0, 0, 1000, %d, 0, 0)`
	for _, c := range []struct {
		want  string
		spoil func(*machine)
	}{
		{"", func(m *machine) { m.ok("token", "create") }},
		{"FAIL tokens", overwriting("tokens.json", "{")},
		{"WARN tokens", func(m *machine) { m.ok("token", "create", "--label", "ci"); m.ok("token", "revoke", "ci") }},
		{"FAIL store", overwriting("default.db", strings.Repeat("no database", 100))},
		{"FAIL store", func(m *machine) { m.useStores("default") }},
		{"WARN store", func(m *machine) { os.Remove(filepath.Join(m.dataDir, "default.db")) }},
		{"FAIL integrity", tampering(`PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = replace(sql, 'other_id INTEGER', 'other_id INTEGER NOT NULL')`)},
		{"FAIL schema", tampering(`DROP TRIGGER memweir_commit`)},
		{"FAIL schema", tampering(`DROP TABLE memweir_head`)},
		{"FAIL schema", tampering(`UPDATE memweir_head SET format = 99`)},
		{"FAIL invariants", tampering(`UPDATE memweir_head SET next_id = 1`)},
		{"WARN import_markers", tampering(fmt.Sprintf(oldImport, 2000))},
		{"WARN import_lease", tampering(fmt.Sprintf(oldImport, int64(1e14)))},
		{"WARN vectors", func(m *machine) { m.useRealModel() }},
		{"", func(m *machine) { m.useRealModel().ok("reembed") }},
		{"FAIL vectors", func(m *machine) { m.useRealModel().tamper(`UPDATE memweir_head SET model = 'another'`) }},
		{"WARN modules", func(m *machine) {
			m.ok("module", "deploy", m.file("gate.wasm", wasmtest.TrappingOn('!')))
			m.diagnosed("")
			m.ok("absorb", "--supersedes", "1", "Another fact!")
		}},
		{"WARN backup", overwriting("last-backup-default.json", "{")},
		{"WARN backup", overwriting("last-backup-default.json", `{"path": "doctor.go", "at": "2020-01-01T00:00:00Z"}`)},
	} {
		t.Run(c.want, func(t *testing.T) {
			m := newMachine(t)
			m.ok("absorb", "A fact")
			m.ok("backup", t.TempDir())
			c.spoil(m)
			m.diagnosed(c.want)
		})
	}
}

func TestDoctorOnAFreshMachineCreatesNothing(t *testing.T) {
	m, models := newMachine(t), filepath.Join(t.TempDir(), "models")
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_MODEL_DIR"] = "", models
	contains(t, m.ok("doctor"), "OK    store default: none yet", "WARN  model: ", ". Fix: ", "WARN  judge", "2 warnings, 0 failures")
	absent(t, m.dataDir)
	absent(t, models)
	m.env["MEMWEIR_JUDGE"] = "nobody"
	m.fails(exitUsage, "bad_config", "MEMWEIR_JUDGE", "doctor")
}

func TestDoctorTriesAnEmbeddingEndpoint(t *testing.T) {
	m := newMachine(t)
	maps.Copy(m.env, map[string]string{"MEMWEIR_EMBEDDER": "openai", "MEMWEIR_EMBEDDING_MODEL": "small",
		"MEMWEIR_EMBEDDING_BASE_URL": openaitest.Start(t, nil).BaseURL, "MEMWEIR_EMBEDDING_API_KEY": openaitest.Key})
	m.diagnosed("")
	m.env["MEMWEIR_EMBEDDING_API_KEY"] = "wrong"
	m.diagnosed("FAIL model")
}

func TestDoctorFindsBackupsOnEveryBackEndAndSendsNoWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		m, dir := newMachine(t), t.TempDir()
		m.env["MEMWEIR_DATABASES"], m.env["MEMWEIR_D1_TOKEN"] = fmt.Sprintf(`{"team": %q}`, location), storetest.Token
		m.exits(exitFailure, "doctor")
		m.ok("init")
		m.ok("absorb", "A fact")
		if strings.Contains(location, "+http") {
			proxy := storetest.ProxyOf(t, location)
			proxy.Follow(nil)
			defer func() {
				if traffic := proxy.Counts(); traffic.Requests == 0 || traffic.Writes > 0 {
					t.Errorf("sent %+v", traffic)
				}
			}()
		}
		m.diagnosed("WARN backup")
		m.diagnosed("", "--backup-max-age", "0")
		m.ok("backup", dir)
		m.diagnosed("")
		m.diagnosed("WARN backup", "--backup-dir", t.TempDir())
		m.diagnosed("", "--backup-dir", dir, "--data-dir", t.TempDir())
		os.RemoveAll(dir)
		m.diagnosed("WARN backup")
	})
}

func TestDoctorGuardsAnAgentsFiles(t *testing.T) {
	m := newMachine(t)
	t.Chdir(t.TempDir())
	m.fails(exitUsage, "bad_config", "--init", "doctor", "--config", "doctor.json")
	m.fails(exitUsage, "bad_request", "need --config", "doctor", "--rearchive")
	m.ok("doctor", "--init")
	m.fails(exitUsage, "bad_config", "exists already", "doctor", "--init")
	m.fails(exitUsage, "bad_config", "--rearchive needs", "doctor", "--config", "doctor.json", "--rearchive")
	m.diagnosed("FAIL memory_file", "--config", "doctor.json")

	m.env["HOME"] = filepath.Dir(m.file("notes.md", []byte("Too long")))
	config := m.file("doctor.json", []byte(`{"memory_file": ["~/notes.md", "\u001b[2Jmy\nnotes"], "char_limit": 7}`))
	contains(t, m.ok("doctor", "--config", config), `WARN  char_limit \x1b[2Jmy notes: 8 characters`)
	contains(t, m.ok("doctor", "--config", config, "--json"), `"audit_required":true`)
}

func TestAStoreWhoseNextIDIsTakenRefusesWrites(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "The first fact", "Another one")
	_, conn := storetest.Open(t, filepath.Join(m.dataDir, "default.db"))
	if _, err := conn.Exec(t.Context(), `UPDATE memweir_head SET next_id = 2`); err != nil {
		t.Fatal(err)
	}
	_, stderr := m.exits(exitFailure, "absorb", "An intruder")
	contains(t, stderr, "damaged")
	contains(t, m.ok("get", "2"), "Another one")
}
