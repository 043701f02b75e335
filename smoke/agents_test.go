//go:build unix

package smoke

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

type object = map[string]any

// A scriptedModel answers each turn with its next tool call, and then with a word. It speaks OpenAI's Responses API and Anthropic's Messages API.
type scriptedModel struct {
	mu       sync.Mutex
	calls    []object
	requests []string
}

// script starts another conversation, and returns the requests of the last.
func (m *scriptedModel) script(calls ...object) (requests string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests, m.calls, m.requests = strings.Join(m.requests, "\n"), calls, nil
	return requests
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []any }
	if json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	m.requests = append(m.requests, string(body))
	var call object
	if len(request.Tools) > 0 && len(m.calls) > 0 {
		call, m.calls = m.calls[0], m.calls[1:]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, jsonText(event))
	}
	if id := fmt.Sprint("call_", len(m.requests)); strings.HasSuffix(r.URL.Path, "/responses") {
		streamResponse(send, id, call)
	} else {
		streamMessage(send, id, call)
	}
}

func jsonText(value any) string {
	text, _ := json.Marshal(value) // maps, lists and texts
	return string(text)
}

func streamResponse(send func(string, object), id string, item object) {
	if item == nil {
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	}
	item["call_id"] = id
	send("response.created", object{"response": object{"id": id}})
	send("response.output_item.done", object{"item": item})
	send("response.completed", object{"response": object{"id": id}})
}

func streamMessage(send func(string, object), id string, call object) {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": id, "name": call["name"], "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": jsonText(call["input"])}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	send("message_start", object{"message": object{"id": "message_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	send("message_stop", object{})
}

const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = {enabled = false}
feedback = {enabled = false}
features = {plugins = false, apps = false}

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
`

const (
	codeFact = "Refunds are rounded to whole cents in refund.go"
	// failing prints a secret that only its file makes one.
	failing, envValue = "sh check.sh", "quiet-harbour-lamp"
	goal              = "Tidy up the rounding of refunds"
)

// A realAgent is how to run one, and the tool calls that save codeFact, add a file and run failing.
type realAgent struct {
	name    string
	command []string
	calls   func(repository string) []object
}

var realAgents = []realAgent{
	// The home is the test's own, and its only hooks are those that connect has just written.
	{"codex", []string{"memweir-test-codex", "exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"}, func(string) []object {
		return []object{
			{"type": "function_call", "namespace": "mcp__memweir", "name": "memory_absorb", "arguments": jsonText(object{"facts": []string{codeFact}})},
			{"type": "custom_tool_call", "name": "apply_patch", "input": "*** Begin Patch\n*** Add File: cents.go\n+package shop\n*** End Patch\n"},
			{"type": "function_call", "name": "exec_command", "arguments": jsonText(object{"cmd": failing})},
		}
	}},
	{"claude-code", []string{"memweir-test-claude", "--allowedTools=Bash,Write,mcp__memweir", "--print"}, func(repository string) []object {
		return []object{
			{"name": "mcp__memweir__memory_absorb", "input": object{"facts": []string{codeFact}}},
			{"name": "Write", "input": object{"file_path": filepath.Join(repository, "cents.go"), "content": "package shop\n"}},
			{"name": "Bash", "input": object{"command": failing}},
		}
	}},
}

// scripts/setup installs the agents only for a long run.
func TestRealAgentsSaveRecallAndAreObserved(t *testing.T) {
	if !storetest.Long {
		return
	}
	for _, agent := range realAgents {
		t.Run(agent.name+"/local", func(t *testing.T) { agent.test(t, newMachine(t)) })
		t.Run(agent.name+"/server", func(t *testing.T) {
			m, server := newMachine(t), serve(t, newMachine(t))
			m.Setenv("MEMWEIR_SERVER", server.URL)
			m.Setenv("MEMWEIR_TOKEN", server.Token)
			agent.test(t, m)
		})
	}
}

func (a realAgent) test(t *testing.T, m *rig.Machine) {
	model := &scriptedModel{}
	endpoint := httptest.NewServer(model)
	defer endpoint.Close()
	repository := filepath.Join(m.Home, "shop")
	write := func(path, text string) {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(m.Home, path)), 0o700))
		check(t, os.WriteFile(filepath.Join(m.Home, path), []byte(text), 0o600))
	}
	memweir := func(args ...string) string {
		output, err := m.Run(args...)
		check(t, err)
		return output
	}
	converse := func(prompt string, calls ...object) (requests string) {
		model.script(calls...)
		cmd := m.Command(a.command[0], append(a.command[1:], prompt)...)
		cmd.Dir, cmd.Env = repository, []string{
			"HOME=" + m.Home, "PATH=" + os.Getenv("PATH"), "ANTHROPIC_BASE_URL=" + endpoint.URL, "ANTHROPIC_API_KEY=scripted",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		}
		agent, err := rig.Start(cmd)
		check(t, err)
		check(t, agent.Wait())
		return model.script()
	}
	write(".codex/config.toml", fmt.Sprintf(codexConfig, endpoint.URL))
	write("shop/refund.go", "package shop\n")
	write("shop/.env", "LAMP="+envValue+"\n")
	write("shop/check.sh", ". ./.env; echo \"cannot reach $LAMP\"; exit 3\n")
	check(t, m.Command("git", "init", "--quiet", repository).Run())
	m.Setenv("CODEX_HOME", "")
	m.Setenv("CLAUDE_CONFIG_DIR", "")
	memweir("absorb", backupFact) // It has no project, so only recall can bring it.
	memweir("connect", a.name, "--with-hooks", "--recall", "--observe")

	first := converse(goal, a.calls(repository)...)
	wantContains(t, first, "memweir-remember")
	wantContains(t, memweir("list", "--project", "shop"), codeFact)
	var listed struct {
		Sessions []struct{ ID, Agent, Status string }
	}
	check(t, m.RunJSON(&listed, "sessions"))
	if len(listed.Sessions) != 1 || listed.Sessions[0].Agent != a.name || listed.Sessions[0].Status != "ended" {
		t.Fatalf("the sessions are %+v", listed.Sessions)
	}
	timeline := memweir("timeline", listed.Sessions[0].ID, "--json")
	for _, part := range []string{goal, `"files":["cents.go"]`, failing, `Exit code 3\ncannot reach`} {
		wantContains(t, timeline, part)
	}
	if strings.Contains(timeline, envValue) || strings.Contains(timeline, "memory_absorb") || strings.Contains(first, backupFact) {
		t.Errorf("too much was recorded or recalled: %s", timeline)
	}

	write("shop/refund.go", "package shop // by the banker's rule\n")
	second := converse("Where does the nightly dump of the orders database go?")
	for _, part := range []string{backupFact, codeFact, "refund.go has changed", goal, "cents.go", failing} {
		wantContains(t, second, part)
	}
}
