package cli

import (
	"os"
	"strings"
	"testing"
)

func TestEveryCommandsHelpShowsAnExample(t *testing.T) {
	m := newMachine(t)
	m.env["MEMWEIR_ADDR"] = "malformed, which must not stand in the way of help"
	for _, command := range newParser(&root{}, process{}, nil).Model.Leaves(true) {
		path := strings.Fields(command.Path())
		help := m.ok(append(path, "--help")...)
		_, examples, _ := strings.Cut(help, "Examples:")
		contains(t, examples, "memweir "+command.Path())
		contains(t, m.ok(append([]string{"help"}, path...)...), help)
		contains(t, m.ok(), command.Path())
	}
}

func TestBadUsage(t *testing.T) {
	m := newMachine(t)
	for message, args := range map[string][]string{
		`did you mean "history"`:                          {"histroy", "1"},
		"(see `memweir get --help`":                       {"get"},
		"unknown command histroy":                         {"histroy"},
		`unknown command remember, did you mean "absorb"`: {"remember", "A fact"},
		"put the sentence in quotes":                      {"absorb", "Redis", "listens", "on", "6379"},
		"put the new text in quotes":                      {"update", "1", "Redis", "is", "gone"},
		"restores a backup":                               {"restore", "default.jsonl.gz"},
		"put -- before text":                              {"absorb", "--force is risky"},
		"--port (see":                                     {"serve", "--port", "1"},
		"--strategy must be given: merge adds":            {"import", importFile(t, "# Notes")},
		"of conversations; name one file":                 {"import", t.TempDir(), "--strategy", "replace"},
		`"seven"`:                                         {"history", "seven"},
		"unknown flag --colour":                           {"list", "--colour"},
		"--role must be one of":                           {"token", "create", "--role", "root"},
		"--shared needs --agent":                          {"token", "create", "--shared"},
		"this command works on one":                       {"list", "--store", "a", "--store", "b"},
		"(see `memweir token --help`":                     {"token"},
		"(see `memweir absorb --help`":                    {"absorb"},
	} {
		m.fails(exitUsage, "bad_request", message, args...)
	}
	absent(t, m.dataDir)
}

func TestBadSettingsAreNamedWithoutTheirSecrets(t *testing.T) {
	for _, bad := range [][2]string{
		{"MEMORA_API_MAX_INFLIGHT", "hunter2"},
		{"MEMWEIR_DATABASES", `{"a": "postgres://me:hunter2@host/db"}`},
		{"MEMWEIR_DATABASES", `{"a": "a.db?key=hunter2"}`},
		{"MEMWEIR_EMBEDDING_MODEL", "not a model"},
	} {
		m := newMachine(t)
		m.env["MEMWEIR_EMBEDDER"], m.env[bad[0]] = "local", bad[1]
		for _, args := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"absorb", "A fact"}} {
			m.fails(exitUsage, "bad_config", bad[0]+": ", args...)
			_, stderr := m.exits(exitUsage, args...)
			lacks(t, stderr, "hunter2")
		}
		absent(t, m.dataDir)
	}
}

func TestAUserWithoutAHomeIsToldWhatToSet(t *testing.T) {
	m := newMachine(t)
	delete(m.env, "MEMWEIR_DATA_DIR")
	m.fails(exitUsage, "bad_config", "MEMWEIR_DATA_DIR", "absorb", "A fact")
	m.fails(exitUsage, "bad_config", "MEMWEIR_DATA_DIR", "token", "list")
	m.ok("absorb", "--data-dir", m.dataDir, "A fact")
}

func TestVersion(t *testing.T) {
	m := newMachine(t)
	contains(t, m.ok("version"), "memweir "+version+" (go")
	if got := decode[map[string]string](t, m.ok("version", "--json")); got["version"] != version {
		t.Errorf("got %v", got)
	}
}

func TestConfiguredStoresAreCreatedOnlyByInit(t *testing.T) {
	m := newMachine(t)
	paths := m.useStores("mine", "team")
	m.fails(exitUsage, "bad_config", "among the stores mine, team", "absorb", "A fact")
	m.fails(exitUsage, "bad_config", `no store is named "tema"`, "list", "--store", "tema")
	m.fails(exitFailure, "store_unavailable", "`memweir init --store team`", "absorb", "--store", "team", "A fact")
	absent(t, paths["team"])

	contains(t, m.ok("init", "--store", "team"), "Created the store team")
	absent(t, paths["mine"])
	m.ok("absorb", "--store", "team", "A fact")
	contains(t, m.ok("init", "--json"), `[{"store":"mine","created":true},{"store":"team","created":false}]`)
	contains(t, m.ok("list", "--store", "team"), "A fact")
	lacks(t, m.ok("list", "--store", "mine"), "A fact")
	absent(t, m.dataDir)
}

func TestAmongSeveralStoresEvenDefaultMustBeNamed(t *testing.T) {
	m := newMachine(t)
	m.useStores("archive", "default")
	m.ok("init")
	m.fails(exitUsage, "bad_config", "--store", "absorb", "A fact")
	m.ok("absorb", "--store", "default", "A fact")

	file := m.file("notes.md", []byte("- Another fact"))
	stdout, stderr := m.exits(exitOK, "import", file, "--strategy", "replace", "--store", "default")
	contains(t, stdout, "`memweir import --undo --store default`")
	contains(t, stderr, "as markdown")
}

func TestALikelyGuessAtASettingIsPointedOut(t *testing.T) {
	m := newMachine(t)
	m.env["MEMWEIR_DATABASE"] = "libsql://h?authToken=hunter2"
	_, stderr := m.exits(exitOK, "init")
	contains(t, stderr, "MEMWEIR_DATABASE is not a setting", "did you mean MEMWEIR_DATABASES?")
	lacks(t, stderr, "hunter2")
	m.useStores("team")
	_, stderr = m.exits(exitOK, "init")
	lacks(t, stderr, "not a setting")
}

func TestFactsWithoutSpacesAreNotAllTakenForUnquotedWords(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for _, facts := range [][]string{{"Redis"}, {"Redis", "Tea is at four"}, {"备份在冷存储", "周五不部署"}, {"port=80", "tls=off"}} {
			contains(t, m.another().ok(append([]string{"absorb"}, facts...)...), facts...)
		}
	})
}

func TestAFailedChangeOfAFactSaysWhatWouldWork(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--project", "web", "Staging listens on 8080")
		_, stderr := m.exits(exitOK, "absorb", "--supersedes", "1", "Staging listens on 8443")
		contains(t, stderr, "give --project web", "`memweir update 1 TEXT`")
		m.fails(exitFailure, "not_found", "`memweir review` shows the open conflicts", "review", "resolve", "1", "--keep", "new")
	})
}

func TestInitLeavesAnotherFileAloneAndGoesOn(t *testing.T) {
	m := newMachine(t)
	paths := m.useStores("a", "b")
	notes := strings.Repeat("These notes are not a database. ", 100)
	if err := os.WriteFile(paths["a"], []byte(notes), 0o600); err != nil {
		t.Fatal(err)
	}
	stdout, stderr := m.exits(exitFailure, "init")
	contains(t, stdout, "Created the store b")
	contains(t, stderr, "set up the store a")
	if after, _ := os.ReadFile(paths["a"]); string(after) != notes {
		t.Error("the file changed")
	}
}

func TestTokens(t *testing.T) {
	m := newMachine(t)
	contains(t, m.ok("token", "list", "--json"), `{"tokens":[]}`)
	m.fails(exitUsage, "bad_request", "none yet", "token", "revoke", "ci")
	absent(t, m.dataDir)

	m.useStores("mine", "team")
	m.fails(exitUsage, "bad_config", "--store", "token", "create")
	token := strings.TrimSpace(m.ok("token", "create", "--store", "team", "--store", "mine", "--role", "read", "--label", "ci"))
	contains(t, m.ok("token", "create", "--json", "--store", "team", "--agent", "scout", "--shared"), `"token":"mw_`, `"role":"write"`)
	listed := m.ok("token", "list")
	contains(t, listed, "read   mine,team", "ci", "scout (shared)")
	lacks(t, listed, token)
	lacks(t, m.ok("token", "list", "--store", "mine"), "scout")

	m.fails(exitUsage, "bad_request", "none matches", "token", "revoke", "cd")
	contains(t, m.ok("token", "revoke", "ci"), "Revoked")
	lacks(t, m.ok("token", "list"), "read")
}
