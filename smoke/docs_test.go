//go:build linux

package smoke

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

var (
	commandBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	// A block that says what it needs is not run, and nor is one that runs the tests or benchmarks themselves.
	notRun = regexp.MustCompile(`(?m)# (account|needs Docker)|^scripts/`)
	// These download another model, or compile a guest.
	slowBlock = regexp.MustCompile(`--model intfloat|module build`)
)

// replayedElsewhere have tests that compare their whole output.
var replayedElsewhere = map[string]bool{"docs/modules.md": true}

// pagePrelude lets a script go on once `memweir serve` answers, and makes curl fail with its request.
const pagePrelude = `
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
memweir() {
  if [[ $1 != serve ]]; then command memweir "$@"; return; fi
  "$(type -P memweir)" serve &
  until command memweir serve --check >/dev/null 2>&1; do kill -0 $!; sleep 0.1; done
}
curl() { command curl --silent --show-error --noproxy 127.0.0.1 --fail "$@"; }
`

// pageSetups make what a page supposes that its reader has.
var pageSetups = map[string]string{
	"docs/agents.md":      `echo '{}' >.claude.json`,
	"docs/api.md":         `memweir serve; TOKEN=$(cat .local/share/memweir/admin.token); echo '{}' >config.json`,
	"docs/client-mode.md": `memweir serve`,
	"docs/contract.md": `memweir serve; (umask 077; memweir token create --role read >ci.token)
		cp -R "$CHECKOUT/contracts" vendor; cd vendor/memora-api/v1; cp -R . ~/draft; cd`,
	"docs/conversations.md": `memweir serve; TOKEN=$(cat .local/share/memweir/admin.token)`,
	"docs/doctor.md":        `memweir init --first-token; echo "# Notes" >MEMORY.md`,
	"docs/experiments.md":   `memweir serve; TOKEN=$(cat .local/share/memweir/admin.token)`,
	"docs/images.md":        `memweir absorb "The rollout was slow"; cp "$CHECKOUT/docs/console.png" dashboard.png`,
	"docs/moving-data.md":   `memweir absorb "Tea is at four"`,
	"docs/moving-in.md": `cp "$CHECKOUT"/internal/transfer/testdata/notes.csv .; cp "$CHECKOUT"/internal/transfer/testdata/notes.md MEMORY.md
		mkdir -p .claude/projects .codex/sessions; cd "$CHECKOUT"/internal/transfer/testdata
		cp claude-code.jsonl ~/.claude/projects; cp codex.jsonl ~/.codex/sessions; cp chatgpt.json ~/conversations.json; cd`,
	"docs/operations.md": `mkdir -p etc/memweir; (umask 077; echo "$SERVER/healthz" >etc/memweir/ping.url)`,
	"docs/refiling.md":   `memweir absorb -p shop "Fact "{one,two,three,four,five,six,seven}`,
	"docs/sessions.md":   `memweir serve; TOKEN=$(cat .local/share/memweir/admin.token)`,
	"docs/settings.md":   `mkdir srv`,
	"docs/sync.md":       `mkdir -p notes/ops; echo "Never push to main." >notes/guide.md; echo "Deploys are frozen on Fridays." >notes/ops/deploys.md`,
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	checkout, err := filepath.Abs("..")
	check(t, err)
	pages, _ := filepath.Glob("../docs/*.md")
	examples, _ := filepath.Glob("../wasm/examples/*/README.md")
	for _, path := range append(pages, examples...) {
		page := strings.TrimPrefix(path, "../")
		script, shown := commandsOf(readText(t, path))
		if script == "" || replayedElsewhere[page] {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			machine, localize := readersMachine(t, checkout)
			setup := pageSetups[page]
			if strings.HasPrefix(page, "wasm/") {
				setup = `cp -R "$CHECKOUT/wasm" "$CHECKOUT"/go.{mod,sum} .; memweir init; cd ` + filepath.Dir(page)
			}
			output, err := machine.Command("bash", "-euo", "pipefail", "-xc", pagePrelude+setup+"\n"+localize(script)).CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			for line := range strings.Lines(localize(shown)) {
				wantContains(t, string(output), strings.TrimSpace(line))
			}
		})
	}
}

// commandsOf returns a page's commands as one script, and the output that the page shows.
func commandsOf(markdown string) (script, shown string) {
	for _, block := range commandBlock.FindAllStringSubmatch(markdown, -1) {
		switch kind, text := block[1], block[2]; {
		case notRun.MatchString(text) || slowBlock.MatchString(text) && !storetest.Long:
		case kind == "sh":
			script += text
		default:
			for _, step := range steps(text) {
				script, shown = script+step.command+"\n", shown+step.output
			}
		}
	}
	return script, shown
}

// readersMachine also returns what moves the docs' paths and address onto it.
func readersMachine(t *testing.T, checkout string) (machine *rig.Machine, localize func(string) string) {
	machine = newMachine(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address := listener.Addr().String()
	check(t, listener.Close())
	useGoWithoutNetwork(t, machine)
	machine.Setenv("MEMWEIR_ADDR", address)
	machine.Setenv("SERVER", "http://"+address)
	machine.Setenv("CHECKOUT", checkout)
	machine.Setenv("PATH", filepath.Dir(machine.Binary)+":"+os.Getenv("PATH"))

	check(t, os.WriteFile(filepath.Join(machine.Home, "pinned.wasm"), wasmtest.Gate(wasmtest.Pass), 0o600))
	_, memora := storetest.Open(t, filepath.Join(machine.Home, "memories.db"))
	check(t, memora.Create(t.Context()))
	for statement := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(readText(t, checkout+"/internal/transfer/testdata/memora.sql")), ";"), ";\n") {
		column(t, memora, statement)
	}

	home := machine.Home
	return machine, strings.NewReplacer(readmeURL, "http://"+address, readmeHome, home,
		"/var/", home+"/var/", "/etc/", home+"/etc/", "/srv/", home+"/srv/", "/tmp/", home+"/tmp/",
		"default-20261225T073000.000Z", "default-*", "import FILE", "import "+home+"/var/backups/memweir/default-*",
		"memweir export --store old", `export MEMWEIR_DATABASES='{"old": "`+home+`/.local/share/memweir/default.db", "new": "`+home+`/new.db"}'
			memweir init; memweir export --store old`,
		"--model intfloat/e5-small-v2", "--model intfloat/e5-small-v2; memweir reembed", // and back, for the server's sake
		"find * ", "cd draft && find * ").Replace
}
