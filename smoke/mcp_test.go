package smoke

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/smoke/rig"
)

var mcpClients = sync.OnceValues(func() (string, error) {
	if printed, err := exec.Command("../scripts/mcp-clients/install").CombinedOutput(); err != nil {
		return "", fmt.Errorf("install the MCP clients: %w\n%s", err, printed)
	}
	return filepath.Abs("../scripts/mcp-clients/node_modules/.bin")
})

func runMCPClient(t *testing.T, m *rig.Machine, name string, args ...string) string {
	t.Helper()
	dir, err := mcpClients()
	check(t, err)
	printed, err := m.Command(filepath.Join(dir, name), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, printed)
	}
	return string(printed)
}

// mcpBehindProxy returns the URL of a server behind a reverse proxy that adds the token, which the conformance client cannot send.
func mcpBehindProxy(t *testing.T, m *rig.Machine) string {
	server, err := m.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	target, err := url.Parse(server.URL)
	check(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+server.Token)
		readBodyFirst(r)
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp/" + store
}

// readBodyFirst keeps a quick reply from being cut off: net/http closes a request's body once the reply
// starts, and a proxy that is still reading it then drops its connection.
func readBodyFirst(r *httputil.ProxyRequest) {
	if r.Out.Body != nil {
		body, _ := io.ReadAll(r.Out.Body) // the server refuses a short one
		r.Out.Body = io.NopCloser(bytes.NewReader(body))
	}
}

// mcpBridge returns a URL whose messages go unchanged to one `memweir mcp`, as the conformance client speaks only HTTP.
func mcpBridge(t *testing.T, m *rig.Machine) string {
	cmd := m.Command(m.Binary, "mcp")
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { in.Close(); check(t, cmd.Wait()) })
	var turn sync.Mutex
	answers := bufio.NewReader(out)
	bridge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ ID json.RawMessage }
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &message) != nil {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		turn.Lock()
		defer turn.Unlock()
		fmt.Fprintf(in, "%s\n", body)
		if message.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		answer, _ := answers.ReadString('\n')
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(bridge.Close)
	return bridge.URL
}

func TestMCPConformance(t *testing.T) {
	m := newMachine(t)
	overHTTP := mcpBehindProxy(t, m)
	conform := func(url, scenario string) {
		wantContains(t, runMCPClient(t, m, "conformance", "server", "--url", url, "--scenario", scenario), " 0 failed")
	}
	for _, scenario := range []string{"server-initialize", "ping", "tools-list"} {
		conform(overHTTP, scenario)
		conform(mcpBridge(t, m), scenario)
	}
	conform(overHTTP, "dns-rebinding-protection")
}

func TestMCPInspectorSavesOnOneTransportAndFindsOnTheOther(t *testing.T) {
	m := newMachine(t)
	m.Setenv("MEMWEIR_TOOL_PROFILE", "full")
	models, err := rig.ModelDir()
	check(t, err)
	overHTTP := []string{"--cli", mcpBehindProxy(t, m), "--transport", "http"}
	// The inspector passes on little of its own environment.
	overStdio := []string{"--cli", m.Binary, "mcp", "-e", "MEMWEIR_MODEL_DIR=" + models, "-e", "XDG_DATA_HOME=" + filepath.Join(m.Home, ".local", "share")}
	inspect := func(target []string, args ...string) string {
		return runMCPClient(t, m, "mcp-inspector", append(target, args...)...)
	}
	wantContains(t, inspect(overHTTP, "--method", "tools/list", "--strict"), "memory_create_todo")
	wantContains(t, inspect(overStdio, "--method", "tools/list", "--strict", "--protocol-era", "modern"), "memory_resolve")
	wantContains(t, inspect(overStdio, "--method", "tools/call", "--tool-name", "memory_absorb", "--tool-arg", `facts=["`+backupFact+`"]`), `"created": 1`)
	found := inspect(overHTTP, "--protocol-era", "modern", "--method", "tools/call", "--tool-name", "memory_semantic_search", "--tool-arg", "query=where do backups go?")
	wantContains(t, found, backupFact)
}

func TestMCPWritesOnlyJSONRPCOnAFirstStart(t *testing.T) {
	m := newMachine(t)
	cmd := m.Command(m.Binary, "mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"memory_absorb","arguments":{"facts":["` + backupFact + `"]}}}
`)
	printed, err := cmd.Output()
	check(t, err)
	answered := map[int]bool{}
	for line := range bytes.Lines(printed) {
		var message struct {
			JSONRPC string
			ID      int
			Result  map[string]any
		}
		if json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" || message.Result == nil {
			t.Errorf("not a JSON-RPC result: %s", line)
		}
		answered[message.ID] = true
	}
	if len(answered) != 3 {
		t.Errorf("answered %v", answered)
	}
	wantContains(t, string(printed), `"created":1`)
}

// An mcpAgent is the SDK's client on a `memweir mcp` of its own.
type mcpAgent struct {
	t *testing.T
	*sdk.ClientSession
}

func startMCPAgent(t *testing.T, m *rig.Machine, args ...string) mcpAgent {
	transport := &sdk.CommandTransport{Command: m.Command(m.Binary, append([]string{"mcp"}, args...)...)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "smoke", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	t.Cleanup(func() { session.Close() })
	return mcpAgent{t, session}
}

func (a mcpAgent) call(tool, arguments string) string {
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.t.Errorf("%s: %v", tool, err)
		return ""
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func TestMCPServersOnOneStoreLoseNoWrite(t *testing.T) {
	m := newMachine(t)
	m.Setenv("MEMWEIR_JUDGE", "none") // so that no note replaces another
	agents := []mcpAgent{startMCPAgent(t, m), startMCPAgent(t, m)}
	var writers sync.WaitGroup
	for a, agent := range agents {
		writers.Go(func() {
			for i := range 20 {
				wantContains(t, agent.call("memory_absorb", fmt.Sprintf(`{"facts":["Note %d of writer %d"]}`, i, a)), `"skipped":0`)
			}
		})
	}
	writers.Wait()
	for _, agent := range agents {
		wantContains(t, agent.call("memory_list", `{"limit":100,"fields":["id"]}`), `"count":40`)
	}
}

func TestMCPToolsKeepAPrivateMemoryFromOtherAgents(t *testing.T) {
	m := newMachine(t)
	m.Setenv("MEMWEIR_TOOL_PROFILE", "full")
	ann, bob := startMCPAgent(t, m, "--agent", "ann"), startMCPAgent(t, m, "--agent", "bob")
	wantContains(t, ann.call("memory_absorb", `{"facts":["The launch is named Zanzibar"],"tags":["zanzibar"]}`), `"memory_id":1`)
	wantContains(t, ann.call("memory_absorb", `{"facts":["Tickets go on sale in May"],"readers":["*"]}`), `"memory_id":2`)
	ann.call("memory_link", `{"from_id":1,"to_id":2,"edge_type":"supports"}`)
	wantContains(t, ann.call("memory_store_document", `{"document_key":"plan.md","content":"The launch party is on Zanzibar."}`), `"version":1`)
	ann.call("memory_create", `{"content":"She flies in May","subjects":["zanzibar-guest"]}`)
	wantContains(t, ann.call("memory_experiment_create", `{"objective":"Launch on Zanzibar"}`), `"id":6`)
	wantContains(t, ann.call("memory_evidence_save", `{"kind":"log","claim":"The launch on Zanzibar","experimentId":6}`), `"id":7`)
	const search, similar = `{"query":"launch name and tickets"}`, `{"content":"The launch is named Madeira"}`
	wantContains(t, ann.call("memory_context", search), "Zanzibar")
	before := ann.call("memory_get", `{"memory_id":1}`)

	// Each row has the arguments, and a part of the answer which shows that the tool ran.
	rows := map[string][2]string{
		"memory_hybrid_search":     {search, "Tickets"},
		"memory_semantic_search":   {search, "Tickets"},
		"memory_context":           {search, "Tickets"},
		"memory_list":              {`{"follow":"full_history"}`, "Tickets"},
		"memory_list_compact":      {`{}`, "Tickets"},
		"memory_list_scopes":       {`{"kind":"user"}`, `"items":[]`},
		"memory_list_scopes_page":  {`{"kind":"user"}`, `"items":[]`},
		"memory_stats":             {`{}`, "tag_counts"},
		"memory_related":           {`{"memory_id":2}`, `"related":[]`},
		"memory_get":               {`{"memory_id":1,"follow":"full_history"}`, "not_found"},
		"memory_update":            {`{"memory_id":1,"readers":["bob"]}`, "not_found"},
		"memory_delete":            {`{"memory_id":1}`, "not_found"},
		"memory_resolve":           {`{"memory_id":1,"keep":"new"}`, "not_found"},
		"memory_link":              {`{"from_id":1,"to_id":2}`, "not_found"},
		"memory_unlink":            {`{"from_id":1,"to_id":2}`, "not_found"},
		"memory_merge":             {`{"source_id":2,"target_id":1}`, "not_found"},
		"memory_find_duplicates":   {`{}`, `"pairs":`},
		"memory_absorb":            {`{"facts":["The launch is named Corsica"]}`, `"skipped":0`},
		"memory_create":            {similar, "similar_memories"},
		"memory_create_issue":      {similar, "Madeira"},
		"memory_create_todo":       {similar, "Madeira"},
		"memory_create_section":    {`{"content":"Launch"}`, "sections"},
		"memory_create_batch":      {`{"entries":[` + similar + `]}`, "Madeira"},
		"memory_digest":            {`{"topic":"launch name and tickets","seed_ids":[1]}`, "Tickets"},
		"memory_hierarchy":         {`{"include_root":true,"compact":false}`, "Tickets"},
		"memory_graph":             {`{}`, "Tickets"},
		"memory_boost":             {`{"memory_id":1}`, "not_found"},
		"memory_close":             {`{"memory_id":1}`, "not_found"},
		"memory_upload_image":      {`{"memory_id":1,"data":"` + base64.StdEncoding.EncodeToString([]byte(readText(t, saveImage(t, 20)))) + `"}`, "not_found"},
		"memory_sessions":          {`{}`, `"total":0`},
		"memory_timeline":          {`{"anchor":1}`, "not_found"},
		"memory_file_history":      {`{"files":["plan.md"]}`, `"total":0`},
		"memory_handoff":           {`{}`, `"text":""`},
		"memory_experiment_create": {`{"objective":"Launch","evidenceIds":[7]}`, "not_found"},
		"memory_experiment_update": {`{"id":6,"status":"failed"}`, "not_found"},
		"memory_experiment_expand": {`{"id":6}`, "not_found"},
		"memory_experiment_get":    {`{"id":6}`, "not_found"},
		"memory_experiment_search": {search, `"count":0`},
		"memory_artifact_save":     {`{"name":"Launch","experimentId":6}`, "not_found"},
		"memory_artifact_get":      {`{"id":1}`, "not_found"},
		"memory_artifact_search":   {search, `"count":0`},
		"memory_evidence_save":     {`{"kind":"log","experimentId":6}`, "not_found"},
		"memory_evidence_verify":   {`{"id":7,"verificationMethod":"rerun"}`, "not_found"},
		"memory_evidence_get":      {`{"id":7}`, "not_found"},
		"memory_evidence_search":   {search, `"count":0`},
		"memory_get_document":      {`{"document_key":"plan.md"}`, "not_found"},
		"memory_delete_document":   {`{"document_key":"plan.md"}`, "not_found"},
		"memory_store_document":    {`{"document_key":"plan.md","content":"There is no party."}`, `"version":1`},
	}
	for tool, err := range bob.Tools(t.Context(), nil) {
		check(t, err)
		row, known := rows[tool.Name]
		if !known {
			t.Fatalf("%s has no row", tool.Name)
		}
		if answer := bob.call(tool.Name, row[0]); strings.Contains(strings.ToLower(answer), "zanzibar") || !strings.Contains(answer, row[1]) {
			t.Errorf("%s answered %s", tool.Name, answer)
		}
	}
	if after := ann.call("memory_get", `{"memory_id":1}`); after != before {
		t.Errorf("the memory changed from %s to %s", before, after)
	}
}
