package smoke

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script></p><a href="javascript:window.ran=1">&amp;`

// consoleMemories get the ids 1 and up, and are all a month old or more.
var consoleMemories = []struct{ project, tag, content string }{
	{"billing", "database", "The billing service stores invoices in MySQL 5.7 on a single host"},
	{"billing", "backups", "Invoices are dumped nightly from the billing database to cold storage"},
	{"billing", "runbook", "To fail over the billing database, promote the replica, then repoint the pooler"},
	{"platform", "deploys", "Deploys are frozen on Fridays after 14:00 UTC"},
	{"platform", "deploys", "Deploys are frozen on Thursdays and Fridays after 16:00 UTC"},
	{"shop", "api", "The public API allows 600 requests a minute for each key"},
	{"shop", "api", "The public API allows 1,000 requests a minute for each account"},
	{"platform", "on-call", "The on-call rotation hands over on Monday mornings"},
	{"platform", "on-call", "The on-call rotation hands over on Wednesday at noon"},
	{"shop", "search", "Product search tolerates one typo in words of five letters or more"},
}

// seedConsole adds the versions 11 and 12 of memory 1, links, three conflicts and a module.
func seedConsole(t *testing.T, machine *rig.Machine) *rig.Server {
	t.Helper()
	machine.Setenv("MEMWEIR_DATABASES", `{"default": "default.db", "other": "other.db"}`)
	run(t, machine, "init")
	var lines strings.Builder
	for i, m := range consoleMemories {
		check(t, json.NewEncoder(&lines).Encode(map[string]any{"content": m.content, "project": m.project, "tags": []string{m.tag},
			"created_at": time.Now().AddDate(0, 0, -300+i*i*3).UTC().Format(time.RFC3339)}))
	}
	check(t, os.WriteFile(filepath.Join(machine.Home, "seed.jsonl"), []byte(lines.String()), 0o600))
	run(t, machine, "import", "seed.jsonl", "--strategy", "append", "--store", store)
	server := serve(t, machine)
	post := func(path string, body map[string]any) {
		check(t, server.Post("/api/v2/default/"+path, body, &struct{}{}))
	}
	for i, engine := range []string{"PostgreSQL 15 on a single host", "PostgreSQL 17 with a replica in a second region"} {
		post("absorb", map[string]any{"facts": []string{"The billing service stores invoices in " + engine}, "project": "billing",
			"source": "deploy-bot", "tags": []string{"database"}, "metadata": map[string]any{"supersedes": []int{1 + 10*i}}})
	}
	post("memories/2/links", map[string]any{"to": 12, "type": "references"})
	post("memories/3/links", map[string]any{"to": 12, "type": "supports"})
	for _, old := range []int{4, 6, 8} {
		post(fmt.Sprintf("memories/%d/links", old+1), map[string]any{"to": old, "type": "contradicts"})
	}
	run(t, machine, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)), "--name", "keep-pinned", "--store", store)
	return server
}
