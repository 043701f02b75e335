package doctor

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/transfer"
)

var (
	testNow    = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	memoryText = "## People\nNever deploy (ever) from the café\n" + strings.Repeat("é", 1000)
	fullConfig = fmt.Sprintf(`{"_note": 1, "memory_file": "memory.md",
		"identity_files": [["~/soul.md", "soul"]], "rules_files": [["rules.md", "rules"]],
		"markers": [{"pattern": "deploy (ever) from the café", "_why": 1}, {"pattern": "^## P\\w+$", "label": "people", "regex": true}],
		"char_limit": 1044, "archive": {"path": "archive.md", "label": "copy"}, "known_hashes": {"rules.md": "%X"},
		"staleness_days": 2, "workspace_memory_dir": "home",
		"session_db": {"path": "s #?.db", "tables_required": ["MY \"log\"; --"], "integrity": true,
			"freshness": {"table": "my \"log\"; --", "column": "order", "max_stale_hours": 3}}}`, sha256.Sum256([]byte("rules")))
)

const logTable = `"my ""log""; --"`

// An agent has files that pass every check.
type agent struct {
	t       *testing.T
	dir     string
	options AgentOptions
}

func newAgent(t *testing.T) *agent {
	a := &agent{t: t, dir: t.TempDir()}
	a.options = AgentOptions{State: a.path("state"), Workspace: a.dir}
	for name, text := range map[string]string{"doctor.json": fullConfig, "memory.md": memoryText, "archive.md": memoryText, "rules.md": "rules", "home/soul.md": ""} {
		a.write(name, text)
	}
	a.sql(`PRAGMA journal_mode = WAL; CREATE TABLE ` + logTable + ` ("order"); INSERT INTO ` + logTable + ` VALUES ('2026-03-10 10:00:00')`)
	return a
}

func (a *agent) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *agent) path(name string) string { return filepath.Join(a.dir, name) }

func (a *agent) write(name, text string) {
	a.must(errors.Join(os.MkdirAll(filepath.Dir(a.path(name)), 0o700), os.WriteFile(a.path(name), []byte(text), 0o600)))
}

func (a *agent) read(name string) string {
	data, _ := os.ReadFile(a.path(name))
	return string(data)
}

func (a *agent) edit(name, from, to string) {
	a.write(name, strings.Replace(a.read(name), from, to, 1))
}
func (a *agent) remove(name string) { a.must(os.RemoveAll(a.path(name))) }

func (a *agent) open() *sql.DB {
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: a.path("s #?.db")}).EscapedPath())
	a.must(err)
	return db
}

func (a *agent) sql(statements string) {
	db := a.open()
	_, err := db.Exec(statements)
	a.must(errors.Join(err, db.Close()))
}

func (a *agent) setTimes(values string) {
	a.sql(`DELETE FROM ` + logTable + `; INSERT INTO ` + logTable + ` VALUES ` + values)
}

func (a *agent) load() (Config, error) { return LoadConfig(a.path("doctor.json"), a.path("home")) }

// want checks which results are not OK.
func (a *agent) want(want string) *Report {
	a.t.Helper()
	cfg, err := a.load()
	a.must(err)
	r := NewReport(testNow)
	r.CheckAgent(a.t.Context(), cfg, a.options)
	var got []string
	for _, result := range r.Checks {
		if result.Status != OK && result.Fix != "" {
			got = append(got, string(result.Status)+" "+result.Check)
		}
	}
	if strings.Join(got, ", ") != want || r.OK == strings.Contains(want, "FAIL") || r.AuditRequired != strings.Contains(want, "char_limit") {
		a.t.Errorf("want %q, got %+v", want, r)
	}
	return r
}

func TestEachCheckNoticesItsFault(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*agent)
	}{
		{"", func(*agent) {}},
		{"FAIL memory_file", func(a *agent) { a.remove("memory.md") }},
		{"FAIL identity_file", func(a *agent) { a.remove("home/soul.md"); a.write("home/soul.md/x", "") }},
		{"FAIL rules_file, FAIL known_hash", func(a *agent) { a.remove("rules.md") }},
		{"FAIL known_hash", func(a *agent) { a.write("rules.md", "rules\n") }},
		{"FAIL marker", func(a *agent) { a.edit("memory.md", "(ever)", "ever") }},
		{"FAIL archive_marker", func(a *agent) { a.edit("archive.md", "People", "People too") }},
		{"WARN char_limit", func(a *agent) { a.write("memory.md", memoryText+".") }},
		{"", func(a *agent) { a.write("memory.md", memoryText+"."); a.edit("doctor.json", "1044", "0") }},
		{"FAIL archive", func(a *agent) { a.remove("archive.md") }},
		{"WARN archive", func(a *agent) { a.write("archive.md", memoryText[:1023]) }},
		{"FAIL workspace", func(a *agent) { a.options.Workspace = a.path("home") }},
		{"WARN workspace, WARN staleness", func(a *agent) { a.options = AgentOptions{} }},
		{"WARN staleness", func(a *agent) { a.write("state", `{"last_run": "2026-03-08T11:00:00Z"}`) }},
		{"", func(a *agent) { a.write("state", `{"last_run": "2026-03-08T13:00:00Z"}`) }},
		{"FAIL session_db", func(a *agent) { a.remove("s #?.db") }},
		{"FAIL session_db", func(a *agent) { a.write("s #?.db", memoryText) }},
		{"FAIL session_db", func(a *agent) {
			a.sql(`CREATE TABLE x (n); INSERT INTO x VALUES (NULL); PRAGMA writable_schema = 1;
				UPDATE sqlite_master SET sql = 'CREATE TABLE x (n NOT NULL)' WHERE name = 'x'`)
		}},
		{"FAIL session_table, FAIL session_freshness", func(a *agent) { a.sql(`DROP TABLE ` + logTable) }},
		{"FAIL session_freshness", func(a *agent) { a.edit("doctor.json", `"order"`, `"2026-03-10 12:00:00"`) }},
		{"FAIL session_freshness", func(a *agent) { a.setTimes(`(NULL)`) }},
		{"FAIL session_freshness", func(a *agent) { a.setTimes(`('soon')`) }},
		{"FAIL session_freshness", func(a *agent) { a.setTimes(`('2026-03-10T12:00:00+04:00')`) }},
		{"FAIL session_freshness, WARN session_freshness", func(a *agent) { a.setTimes(`('2027-01-01'), ('2026-03-01')`) }},
		{"WARN session_freshness", func(a *agent) { a.setTimes(`('2027-01-01'), ('2026-03-10 11:00:00')`) }},
		{"FAIL session_db", func(a *agent) { a.write("s #?.db", "") }},
		{"FAIL known_hash", func(a *agent) { a.write("_r.md", "changed"); a.edit("doctor.json", `{"rules.md":`, `{"_r.md":`) }},
		{"", func(a *agent) {
			a.write("_r.md", "rules")
			a.edit("doctor.json", `{"rules.md":`, `{"_a": 1, "_b": "why", "_c": null, "_r.md":`)
		}},
		{"WARN session_freshness", func(a *agent) { a.setTimes(`('2027-01-01')`) }},
		{"", func(a *agent) { a.setTimes(fmt.Sprintf(`('2020-01-01'), (1600000000000), (%d.5)`, testNow.Unix())) }},
	} {
		t.Run(c.want, func(t *testing.T) {
			a := newAgent(t)
			c.spoil(a)
			a.want(c.want)
		})
	}
}

func TestAWrongFreshnessNameIsToldPlainly(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"order"`, `"made at"`, `table my "log"; -- has no column made at`},
		{`"table": "my`, `"table": "no`, `the database has no table no "log"; --`},
	} {
		a := newAgent(t)
		a.edit("doctor.json", c.from, c.to)
		for _, result := range a.want("FAIL session_freshness").Checks {
			if result.Status == Fail && result.Message != c.want {
				t.Errorf("want %q, got %q", c.want, result.Message)
			}
		}
	}
}

func TestASessionDatabaseIsReadWithItsLogAndLeftAsItIs(t *testing.T) {
	a := newAgent(t)
	a.setTimes(`('2020-01-01')`)
	a.want("FAIL session_freshness")
	if left, _ := filepath.Glob(a.path("*.db-*")); len(left) > 0 {
		t.Errorf("left %q", left)
	}
	db := a.open()
	defer db.Close()
	_, err := db.Exec(`INSERT INTO `+logTable+` VALUES (?)`, testNow.UnixMilli())
	a.must(err)
	a.want("")
}

func TestTheStateIsKeptButOverwritesNothingElse(t *testing.T) {
	a := newAgent(t)
	a.write("state", `{"last_run": "2020-01-01T00:00:00Z"}`)
	a.want("WARN staleness")
	a.want("")
	a.options.State = a.path("doctor.json")
	if a.want("FAIL staleness"); a.read("doctor.json") != fullConfig {
		t.Error("the config was overwritten")
	}
}

func TestRearchive(t *testing.T) {
	a := newAgent(t)
	a.options.Rearchive = true
	a.remove("archive.md")
	a.want("")
	newer := strings.Replace(memoryText, "éé", "ab", 1)
	for _, step := range [][2]string{
		{newer, ""}, {newer, ""},
		{strings.Replace(newer, "## People", "", 1), "FAIL marker, FAIL rearchive"},
		{"\n", "FAIL marker, FAIL marker, FAIL rearchive"},
	} {
		a.write("memory.md", step[0])
		if a.want(step[1]); a.read("archive.md") != newer || a.read("archive.md.prev") != memoryText {
			t.Errorf("after %.20q the archive or its .prev is wrong", step[0])
		}
	}
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	a := newAgent(t)
	clean := a.want("").Checks
	saved := []func(string) (string, error){func(s string) (string, error) { return "\ufeff" + s, nil }}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved = append(saved, unicode.UTF16(order, unicode.UseBOM).NewEncoder().String, unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String)
	}
	for i, save := range saved {
		for name, text := range map[string]string{"doctor.json": fullConfig, "memory.md": memoryText} {
			data, err := save(strings.ReplaceAll(text, "\n", "\r\n"))
			a.must(err)
			a.write(name, data)
		}
		if a.remove("state"); !reflect.DeepEqual(a.want("").Checks, clean) {
			t.Errorf("encoding %d gave other results", i)
		}
	}
}

func TestABadConfigNamesItsKey(t *testing.T) {
	a := newAgent(t)
	for text, want := range map[string]string{
		``:                                   "is not JSON",
		`[]`:                                 "one JSON object",
		"{\"memory_file\": \"caf\xe9\"}":     "save it as UTF-8",
		`{"memory_fle": "a"}`:                "memory_fle: is not a known key",
		`{"memory_file": "C:\temp"}`:         "memory_file: holds a control character",
		`{"char_limit": "9"}`:                "char_limit: must be a number",
		`{"char_limit": 1.5}`:                "char_limit: must be a whole",
		`{"char_limit": 9}`:                  "memory_file: is needed",
		`{"char_limit": 0, "char_limit": 0}`: "char_limit: is given twice",
		`{"staleness_days": -1}`:             "staleness_days: must not be negative",
		`{"rules_files": [["a"]]}`:           "rules_files[0]: must be [path, label]",
		`{"known_hashes": {"a": "abc"}}`:     "known_hashes.a: must be a SHA-256",
		`{"markers": [{"pattern": ""}]}`:     "markers[0].pattern: must not be blank",

		`{"markers": [{"pattern": "(", "regex": true}]}`:             "markers[0].pattern: is not a regular",
		`{"memory_file": "a", "archive": {"path": "./a"}}`:           "archive: must be another file",
		`{"session_db": {"path": "a", "integrity": "yes"}}`:          "session_db.integrity: must be true",
		`{"session_db": {"path": "a", "freshness": {"table": "t"}}}`: "session_db.freshness.column: is needed",
	} {
		a.write("doctor.json", text)
		_, err := a.load()
		if _, bad := errors.AsType[*config.Error](err); !bad || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestEveryKeyOfTheExampleCanBeSwitchedOn(t *testing.T) {
	text := regexp.MustCompile(`(?m)^  "_(\w+_\w+|markers|archive)"`).ReplaceAllString(string(example), `"$1"`)
	cfg, err := configReader{dir: t.TempDir()}.parse(text)
	if err != nil || len(cfg.markers) != 2 || cfg.session == nil || cfg.archive.path == "" {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestEverySpellingOfAnInstant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(1e9, 4e9).Draw(t, "seconds"), 0).UTC()
		zoned := at.In(time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarters")))
		for _, spelling := range []any{
			at.Unix(), at.UnixMilli(), at.UnixMicro(), at.UnixNano() + 1e6, at, at.Format(time.DateTime), at.Format("2006-01-02t15:04:05.000000z"),
			zoned.Format(time.RFC3339), zoned.Format("2006-01-02 15:04:05 -0700"),
		} {
			if got, ok := parseInstant(fmt.Sprint(spelling)); !ok || !got.Equal(at) {
				t.Fatalf("%v read as %v", spelling, got)
			}
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte(fullConfig))
	f.Add(example)
	f.Fuzz(func(t *testing.T, data []byte) {
		cfg, err := configReader{dir: os.TempDir()}.parse(transfer.PlainText(data))
		for _, m := range cfg.markers {
			if err == nil && (m.pattern == nil || cfg.memory.path == "") {
				t.Errorf("accepted a marker that cannot be checked: %q", data)
			}
		}
	})
}
