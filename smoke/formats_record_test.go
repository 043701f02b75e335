package smoke

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const (
	displacedFact = "This was here before the replace"
	vetoReason    = "the fixture's gate objects"
)

func TestThePresentFormatHasItsFixtures(t *testing.T) {
	location := storetest.Database(t, "sqlite")
	machine := machineOn(t, location)
	_, conn := storetest.Open(t, location)
	folder := "testdata/formats/" + column(t, conn, `SELECT format FROM memweir_head`)[0]
	if _, err := os.Stat(folder); err != nil && os.Getenv("MEMWEIR_TEST_EXTEND") != "" {
		recordFormat(t, machine, conn, folder)
	}
	recorded, err := os.ReadFile(folder + "/store.sql")
	if err != nil {
		t.Fatalf("%v; run this test with MEMWEIR_TEST_EXTEND=1 to record it", err)
	}
	run(t, machine, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)), "--name", "audited") // The first event makes the table of entries.
	schemaOf := func(statements []string) []string {                                                      // sorted, since an erasure's VACUUM reorders it
		return slices.Sorted(slices.Values(slices.DeleteFunc(statements, isRow)))
	}
	if !slices.Equal(schemaOf(dump(t, conn)), schemaOf(slices.Collect(strings.Lines(string(recorded))))) {
		t.Errorf("the schema differs from that of %s; a change needs a new format, with a migration", folder)
	}
}

func isRow(statement string) bool { return strings.HasPrefix(statement, "INSERT") }

func recordFormat(t *testing.T, machine *rig.Machine, conn *storetest.Conn, folder string) {
	machine.Setenv("MEMWEIR_ALLOW_TTL", "1")
	machine.Setenv("MEMWEIR_API_TOKENS_FILE", filepath.Join(machine.Home, "tokens.json"))
	scout := useEveryFeature(t, machine)
	column(t, conn, `UPDATE memweir_imports SET owner = 'fixture'`) // It names the host.
	check(t, os.MkdirAll(folder, 0o755))
	for file, text := range map[string]string{
		"store.sql": strings.Join(dump(t, conn), ""), "export.jsonl": run(t, machine, "export", "--vectors"),
		"tokens.json": readText(t, filepath.Join(machine.Home, "tokens.json")), "scout.token": scout + "\n",
	} {
		check(t, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o644))
	}
}

// useEveryFeature leaves a record of each kind, with every optional field somewhere. It returns an agent's token.
func useEveryFeature(t *testing.T, machine *rig.Machine) (scoutToken string) {
	do := func(args ...string) { t.Helper(); run(t, machine, args...) }
	importLine := func(strategy, line string) {
		check(t, os.WriteFile(filepath.Join(machine.Home, "in.jsonl"), []byte(line), 0o600))
		do("import", "in.jsonl", "--strategy", strategy)
	}
	do("init", "--first-token")
	scoutToken = strings.TrimSpace(run(t, machine, "token", "create", "--agent", "scout", "--label", "scout"))
	do("token", "create", "--agent", "herald", "--shared", "--label", "herald")
	admin := serve(t, machine)
	post := func(path string, body map[string]any) {
		t.Helper()
		if err := admin.Post("/api/v2/"+store+path, body, new(any)); err != nil && !strings.HasPrefix(err.Error(), "HTTP 201") {
			t.Fatal(err)
		}
	}

	do("absorb", displacedFact)
	importLine("replace", `{"id": 1, "content": "Zoë's \"café\" 東京 🦊\tends here", "created_at": "2024-02-29T12:00:00.000001Z", "metadata": {"n": 9007199254740993, "deep": {"list": [1.5, null]}}}`)
	absorb(t, &rig.Server{URL: admin.URL, Token: scoutToken}, "kept-key", backupFact)                                                // 2
	do("absorb", "-p", "billing", "--claim-key", "db", "Billing runs on PostgreSQL 16")                                              // 3
	do("absorb", "-p", "billing", "--claim-key", "db", "--context", "an upgrade", "-t", "database", "Billing runs on PostgreSQL 18") // 4
	do("update", "4", "-t", "postgres", "--metadata", `{"stale_after": "2025-01-01"}`)
	do("absorb", "--type", "todo", "--subject", "ana", "Water the ferns") // 5
	do("delete", "5", "--reason", "done")
	do("restore", "5")
	do("update", "5", "Water the ferns and the moss") // 6
	do("delete", "6")
	do("absorb", "A text to destroy") // 7
	do("purge", "7", "--yes")
	post("/memories", map[string]any{"content": "Kites fly on Sundays", "owner": "scout", "readers": []string{"herald"}, "writers": []string{"herald"}, "ttl_seconds": 60}) // 8
	importLine("append", fmt.Sprintf(`{"content": %q}`, strings.Repeat("antidisestablishmentarianism ", 40)))                                                               // 9, with windows
	for _, linkType := range []string{"related_to", "references", "implements", "extends", "supports"} {
		post("/memories/9/links", map[string]any{"to": 1, "type": linkType})
	}
	importLine("merge", `{"content": "The lift is out of order"}`+"\n"+`{"content": "The lift works"}`+"\n"+`{"content": "The stairs are closed"}`) // 10 to 12
	post("/memories/11/links", map[string]any{"to": 10, "type": "contradicts"})
	post("/memories/12/links", map[string]any{"to": 1, "type": "contradicts"})
	do("review", "resolve", "12", "--keep", "both")
	do("update", "11", "-t", "checked")
	do("review", "resolve", "11", "--keep", "new")
	do("review", "scan")
	check(t, admin.Send("PATCH", "/api/v2/"+store+"/memories/8", map[string]any{"writers": []string{"herald", "page"}}, new(any)))

	do("absorb", "-p", "shop", "--metadata", `{"thread": "t1"}`, "The shop's cache is Redis 6")                                                  // 13
	do("absorb", "-p", "shop", "--metadata", `{"thread": "t1"}`, "The shop's cache is now Redis 7")                                              // 14, by the judge
	do("absorb", "-p", "shop", "The shop is not open on Sundays", "The shop's delivery van is parked in the yard")                               // 15, 16
	do("absorb", "-p", "shop", "The shop's delivery van is parked in the yard, or on the street")                                                // 17
	importLine("append", `{"content": "Long gone", "owner": "scout", "readers": ["*"], "created_at": "2024-01-01", "expires_at": "2024-02-01"}`) // 18
	do("sweep")

	do("image", "add", "15", saveImage(t, 1))
	do("image", "remove", "15")
	do("image", "add", "15", saveImage(t, 2), "--caption", "The sign on the door")
	do("update", "15", "The shop is closed on Sundays") // 19, which shares the image
	do("boost", "19")
	do("update", "19", "--project", "store")
	for _, step := range []string{"Drain the node", "Cordon the node"} {
		post("/documents", map[string]any{"key": "ops/runbook.md", "content": "# Runbook\n\nPage the owner.\n\n## Steps\n\n1. " + step + "\n2. Reboot it\n"})
	}

	useApplications(t, admin, do, importLine)

	deploy := func(name string, code []byte, flags ...string) {
		do(append([]string{"module", "deploy", saveModule(t, code), "--name", name}, flags...)...)
	}
	veto := wasmtest.Gate(fmt.Sprintf(`{"verdict":"veto","reason":%q}`, vetoReason))
	deploy("guard", wasmtest.Gate(wasmtest.Pass))
	deploy("guard", veto, "--config", `{"strict": true}`, "--may-approve")
	deploy("watcher", wasmtest.Echoing(wasmtest.Pass, wasmtest.GateExport), "--shadow")
	deploy("filer", wasmtest.Project(`{"project":"filed","reason":"by the rule"}`))
	post("/absorb", map[string]any{"facts": []string{"Owls hunt at night"}, "hints": map[string]string{"cwd": "/src/owls"}})
	do("module", "remove", "filer")
	do("absorb", "-p", "billing", "--claim-key", "db", "Billing runs on MariaDB")
	do("update", "4", "-t", "primary")
	do("update", "4", "Billing runs on PostgreSQL 18.1", "--force")
	check(t, admin.Stop())
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	do("absorb", "Written while there was no model")
	machine.Setenv("MEMWEIR_EMBEDDER", "")
	return scoutToken
}

// useApplications leaves conversations, experiments, a merge, an erasure, and a session that does not run out.
func useApplications(t *testing.T, admin *rig.Server, do func(...string), importLine func(strategy, line string)) {
	post := func(path string, body map[string]any) int64 {
		t.Helper()
		var reply struct{ Memory struct{ ID int64 } }
		err := admin.Post("/api/v2/"+store+path, body, &reply)
		if _, created, found := strings.Cut(fmt.Sprint(err), "HTTP 201: "); found {
			err = json.Unmarshal([]byte(created), &reply)
		}
		check(t, err)
		return reply.Memory.ID
	}
	for _, subject := range []string{"ines", "erased-person"} {
		post("/conversations", map[string]any{"thread": "trip", "subjects": []string{subject}, "messages": []map[string]string{
			{"role": "user", "name": subject, "content": "I fly to Porto in May", "id": "m1", "at": "2026-03-01T12:00:00Z"}, {"role": "assistant", "content": "Noted"},
		}})
	}
	do("subject", "erase", "erased-person", "--yes")
	experiment := post("/experiments", map[string]any{"objective": "Keep carts in a cookie", "status": "failed", "conclusion": "They do not fit"})
	artifact := post("/artifacts", map[string]any{"name": "cookie sizes", "path": "out/sizes.csv", "experiment_id": experiment})
	evidence := post("/evidence", map[string]any{"kind": "measurement", "content": "The largest has 9 KB", "artifact_id": artifact})
	post(fmt.Sprintf("/evidence/%d/verify", evidence), map[string]any{"verification_method": "counted again"})
	post("/merge", map[string]any{"content": "Tulips and lilies need sun", "ids": []int64{
		post("/memories", map[string]any{"content": "Tulips need sun", "metadata": map[string]string{"occurred_at": "2025-04-01"}}),
		post("/memories", map[string]any{"content": "Lilies need sun"}),
	}})
	const lasting = `"source": "session", "structured": true, "expires_at": "2999-01-01T00:00:00Z"}` + "\n"
	importLine("append", `{"content": "codex session s1", "metadata": {"agent": "codex", "session": "s1", "type": "session"}, `+lasting+
		`{"content": "go test ./cart", "metadata": {"error": "FAIL", "files": ["cart/cart.go"], "key": "ae5166525fccae51", "kind": "failure", `+
		`"occurred_at": "2026-03-01T12:00:00Z", "session": "s1", "type": "observation"}, `+lasting)
}

// dump returns the database as SQL, a statement to a line: the schema, then the rows.
func dump(t *testing.T, conn *storetest.Conn) (statements []string) {
	statements = column(t, conn, `SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid`)
	for _, table := range column(t, conn, `SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid`) {
		values := column(t, conn, `SELECT 'quote(' || name || ')' FROM pragma_table_info('`+table+`')`)
		statements = append(statements, column(t, conn,
			fmt.Sprintf(`SELECT 'INSERT INTO %[1]s VALUES (' || %[2]s || ')' FROM %[1]s ORDER BY rowid`, table, strings.Join(values, ` || ', ' || `)))...)
	}
	for i := range statements {
		statements[i] += ";\n"
	}
	return statements
}

func column(t *testing.T, conn *storetest.Conn, sql string) (values []string) {
	t.Helper()
	rows, err := conn.Exec(t.Context(), sql)
	check(t, err)
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values
}
