package smoke

import (
	varint "encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// releaseMemories is how many memories keyedWrites and writeWithoutKeys store.
const releaseMemories = 24

// keyedWrites is every write that takes a key, through every interface that has it, with every field somewhere.
// Supersessions are named, so that they owe nothing to a judge. The comments give the new ids.
func keyedWrites(in *installation) []exchange {
	seed := in.file("seed.jsonl", `{"id": 1, "content": "Zoë's \"café\" 東京 🦊 <b>&", "created_at": "2024-02-29T12:00:00.000001Z", "metadata": {"n": 9007199254740993}}`)
	pass := string(wasmtest.Gate(wasmtest.Pass))
	veto := string(overTwoChunks(wasmtest.Gate(fmt.Sprintf(`{"verdict":"veto","reason":%q}`, vetoReason))))
	return []exchange{
		viaCLI("import", seed, "--strategy", "replace", "--idempotency-key", "cli-replace"),                                   // 1
		viaCLI("absorb", "--idempotency-key", "cli-1", "-p", "billing", "--claim-key", "db", "Billing runs on PostgreSQL 16"), // 2
		viaCLI("absorb", "--idempotency-key", "cli-2", "-p", "billing", "--claim-key", "db", "--supersedes", "2", "--context", "an upgrade",
			"--source", "ops", "-t", "database", "--metadata", `{"z": 1.50, "a": "<é>"}`, "Billing runs on PostgreSQL 18"), // 3
		viaCLI("absorb", "--idempotency-key", "cli-3", "--type", "todo", "--subject", "ana", "--ttl", "90d", "Water the ferns"), // 4
		viaCLI("import", in.file("rows.csv", "content,created_at\nThe kettle is descaled monthly,01/02/2024\n"),
			"--strategy", "append", "--date-order", "dmy", "--skip-invalid", "-p", "house", "--idempotency-key", "cli-append"), // 5

		viaV1("POST /absorb", `{"idempotency_key": "v1-1", "project": "ops", "source": "cron", "facts": ["`+backupFact+`"]}`), // 6
		viaV1("POST /absorb", `{"idempotency_key": "v1-2", "project": "ops", "source": "cron", "context": "a review", "tags": ["b", "a"],
			"metadata": {"user_id": "ana", "deep": {"list": [1.5, null]}}, "facts": ["Owls hunt at night", "Deploys are frozen on Fridays", "Owls hunt at night"]}`), // 7, 8

		viaV2("v2-absorb", "POST /absorb", `{"facts": ["Kites fly on Sundays"], "project": "park", "source": "app", "context": "a walk", "tags": ["sky"],
			"metadata": {"thread": "t1"}, "hints": {"cwd": "/src/park"}, "owner": "scout", "readers": ["herald"], "writers": ["herald"],
			"subjects": ["bo"], "expires_at": "`+time.Now().UTC().AddDate(0, 1, 0).Format(time.RFC3339)+`"}`), // 9
		viaV2("v2-create", "POST /memories", `{"content": "The lift is out of order", "ttl_seconds": 9000000}`), // 10
		viaV2("v2-create-2", "POST /memories", `{"content": "The lift works", "tags": ["lift"]}`),               // 11
		viaV2("v2-link", "POST /memories/11/links", `{"to": 10, "type": "contradicts"}`),
		viaV2("v2-resolve", "POST /conflicts/resolve", `{"id": 11, "other_id": 10, "keep": "new", "force": true}`),
		viaV2("v2-link-2", "POST /memories/5/links", `{"to": 1}`),
		viaV2("v2-link-3", "POST /memories/5/links", `{"to": 3, "type": "supports"}`),
		viaV2("v2-unlink", "DELETE /memories/5/links/3?type=supports", ""),
		viaV2("v2-patch", "PATCH /memories/9", `{"tags": [], "metadata": {"wind": 3}, "replace_metadata": true, "readers": ["herald", "page"], "writers": [], "subjects": ["cy"]}`),
		viaV2("v2-update", "PATCH /memories/4", `{"content": "Water the ferns and the moss", "force": true}`), // 12
		viaV2("v2-delete", "DELETE /memories/12?reason=done", ""),
		viaV2("v2-restore", "POST /memories/12/restore", ""),
		viaV2("v2-merge", "POST /import?strategy=merge&project=house", "- The stairs are closed\n- "+strings.Repeat("antidisestablishmentarianism ", 40)), // 13, 14
		viaV2("v2-link-4", "POST /memories/13/links", `{"to": 5, "type": "contradicts"}`),

		viaMCP("memory_absorb", `{"idempotency_key": "mcp-absorb", "facts": ["The shop's cache is Redis 6"], "project": "shop", "source": "chat", "context": "a bug",
			"tags": ["cache"], "metadata": {"k": true}, "readers": ["*"], "writers": ["scout"], "subjects": ["shop"], "ttl_seconds": 9000000}`), // 15
		viaMCP("memory_absorb", `{"idempotency_key": "mcp-bare", "facts": ["Tea is served at four"]}`),                                                              // 16
		viaMCP("memory_create", `{"idempotency_key": "mcp-create", "content": "The van is parked in the yard", "project": "shop"}`),                                 // 17
		viaMCP("memory_create_issue", `{"idempotency_key": "mcp-issue", "content": "The till hangs", "project": "shop", "severity": "major", "component": "till"}`), // 18
		viaMCP("memory_create_todo", `{"idempotency_key": "mcp-todo", "content": "Ask the vendor", "priority": "high", "category": "calls"}`),                       // 19
		viaMCP("memory_update", `{"idempotency_key": "mcp-update", "memory_id": 15, "content": "The shop's cache is Redis 7"}`),                                     // 20
		viaMCP("memory_update", `{"idempotency_key": "mcp-patch", "memory_id": 19, "tags": ["phone"], "metadata": {"status": "closed"}}`),
		viaMCP("memory_link", `{"idempotency_key": "mcp-link", "from_id": 18, "to_id": 17, "edge_type": "contradicts"}`),
		viaMCP("memory_resolve", `{"idempotency_key": "mcp-resolve", "memory_id": 18, "keep": "both"}`),
		viaMCP("memory_link", `{"idempotency_key": "mcp-link-2", "from_id": 19, "to_id": 18}`),
		viaMCP("memory_unlink", `{"idempotency_key": "mcp-unlink", "from_id": 19, "to_id": 18}`),
		viaMCP("memory_delete", `{"idempotency_key": "mcp-delete", "memory_id": 16, "reason": "no more tea"}`),

		viaV2("v2-deploy", "PUT /modules/guard?may_approve=true&config=%7B%22strict%22:true%7D", veto),
		viaV2("v2-deploy-2", "PUT /modules/guard?shadow=true", pass),
		viaV2("v2-rollback", "POST /modules/guard/rollback", ""),
		viaV2("v2-deploy-3", "PUT /modules/filer", string(wasmtest.Project(`{"project":"filed","reason":"by the rule"}`))),
		viaV2("v2-filed", "POST /absorb", `{"facts": ["Badgers dig setts"], "hints": {"cwd": "/src/badgers"}}`), // 21
		viaV2("v2-remove", "DELETE /modules/filer", ""),
	}
}

// overTwoChunks pads a module with a custom section.
func overTwoChunks(code []byte) []byte {
	const chunkBytes = 512 << 10
	section := append([]byte("\x03pad"), make([]byte, chunkBytes)...)
	return slices.Concat(code, varint.AppendUvarint([]byte{0}, uint64(len(section))), section)
}

func (in *installation) writeWithoutKeys() {
	in.run("module", "deploy", saveModule(in.t, wasmtest.Gate(wasmtest.Pass)), "--name", "watcher", "--shadow")
	in.run("update", "3", "-t", "postgres")
	in.run("update", "3", "Billing runs on PostgreSQL 18.1", "--force") // 22
	in.run("absorb", "A text to destroy")                               // 23
	in.run("purge", "23", "--yes")
	in.run("absorb", "-p", "billing", "--claim-key", "db", "Billing runs on MariaDB") // 24, which the gate stops
	in.run("delete", "1", "--reason", "a slip")
	in.run("restore", "1")
}

// leaveDeadImport has the database refuse to publish an import, and then to delete its rows.
func (in *installation) leaveDeadImport() {
	const refuse = ` BEGIN SELECT RAISE(ABORT, 'refused by the test'); END`
	in.sql(`CREATE TRIGGER no_publishing BEFORE UPDATE ON memweir_head WHEN NEW.generation <> OLD.generation` + refuse)
	in.sql(`CREATE TRIGGER no_deleting BEFORE DELETE ON memweir_records` + refuse)
	_, err := in.Run("import", in.file("dead.jsonl", `{"content": "Never published"}`), "--strategy", "replace")
	in.sql(`DROP TRIGGER no_publishing`)
	in.sql(`DROP TRIGGER no_deleting`)
	if err == nil || in.stagedRows() == "0" {
		in.t.Fatalf("no dead import is left: %v", err)
	}
}

func (in *installation) stagedRows() string {
	return in.sql(`SELECT count(*) AS staged FROM memweir_records WHERE instr(body, 'Never published') > 0`)[0]
}

func (in *installation) sql(statement string) []string {
	in.t.Helper()
	st, conn := storetest.Open(in.t, in.location)
	defer st.Close()
	return column(in.t, conn, statement)
}

// exactReads answer with stored state alone.
func exactReads() []exchange {
	reads := []exchange{
		viaCLI("list", "--all", "-n", "100"), viaCLI("list", "--type", "todo"), viaCLI("get", "9"), viaCLI("history", "22", "--all"),
		viaCLI("review"), viaCLI("module", "list"), viaCLI("module", "logs", "guard"), viaCLI("token", "list"),
		viaV2("", "GET /memories?limit=100", ""), viaV2("", "GET /conflicts", ""), viaV2("", "GET /modules", ""), viaV2("", "GET /module-logs", ""),
		viaV2("", "GET /memories/2?follow=latest", ""),
		viaMCP("memory_list", `{"follow": "all", "limit": 100, "content_mode": "full"}`), viaMCP("memory_list_compact", `{}`),
		viaMCP("memory_get", `{"memory_id": 20, "follow": "full_history"}`),
	}
	for id := 1; id <= releaseMemories; id++ {
		for _, part := range []string{"", "/history", "/links"} {
			reads = append(reads, viaV2("", fmt.Sprintf("GET /memories/%d%s", id, part), ""))
		}
	}
	return reads
}

// rankedReads answer with scores, times or sizes, which a release may change.
func rankedReads() []exchange {
	const query = `{"query": "` + backupFact + `", `
	return []exchange{
		viaCLI("search", "-n", "1", backupFact), viaCLI("context", "-n", "1", backupFact),
		viaV1("GET /health", ""), viaV1("POST /search", query+`"top_k": 1}`),
		viaV2("", "GET /health", ""), viaV2("", "GET /stats", ""),
		viaV2("", "POST /search", query+`"limit": 1}`), viaV2("", "POST /context", query+`"limit": 1}`),
		viaMCP("memory_hybrid_search", `{"query": "where is the van parked", "top_k": 1}`),
		viaMCP("memory_related", `{"memory_id": 20}`), viaMCP("memory_stats", `{}`),
	}
}
