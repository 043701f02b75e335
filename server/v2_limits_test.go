package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/client"
)

func TestTheRateLimitSpansTheAPIsAndComesLastOnV1(t *testing.T) {
	w := startWith(t, Options{Service: newService(t), RateLimitPerMinute: 2})
	u := w.user("writer")
	w.post(searchPath, `{"query":"a"}`).want(t, 200, "")
	u.expect("GET /stats", "", 200)
	for _, refused := range []reply{
		u.call("GET /stats"), u.call("GET /api/v2/stores"), w.post("/mcp/default", "{}"),
		w.post(searchPath, `{"query":"a"}`), w.post(absorbPath, absorbBody("k", "Never stored")),
	} {
		if wait := refused.want(t, 429, "admission").header.Get("Retry-After"); len(wait) != 2 || wait > "30" {
			t.Errorf("Retry-After: %q", wait)
		}
	}
	w.post(searchPath, `{"top_k":1}`).want(t, 400, "bad_request")
	w.post(searchPath, `{"query":" "}`).want(t, 400, "bad_request")
	w.post(absorbPath, absorbBody("two words", "a")).want(t, 400, "bad_request")
	u.expect("POST /sweep", "", 403)
	u.expect("GET /health", "", 200)
	w.do(w.request("writer", http.MethodGet, healthPath, "")).want(t, 200, "")
	u.as("admin").expect("GET /stats", "", 200, `"active":0`)
}

func TestAnOversizedBodyIsRefusedBeforeItIsSent(t *testing.T) {
	w := start(t, newService(t))
	w.tokens["writer"] = w.tokens["admin"]
	for path, limit := range map[string]int{"/absorb": 1 << 20, "/modules/rule/replay": 16 << 20, "/import?strategy=append": 4 << 30} {
		conn := w.send(postHead("/api/v2/default"+path, limit+1, ""))
		if got := w.read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, 413, "payload_too_large"); !strings.Contains(got.text, fmt.Sprint(limit)) {
			t.Errorf("%s does not state its limit: %s", path, got.text)
		}
	}
}

func TestTransfersOutlastTheOrdinaryTimeOuts(t *testing.T) {
	const short = 100 * time.Millisecond
	w := start(t, newService(t), func(s *Server) { s.timeouts.request = short })
	w.tokens["writer"] = w.tokens["admin"]
	line := `{"content":"Owls hunt at dusk"}` + "\n"
	conn := w.send(postHead("/api/v2/default/import?strategy=append", 2*len(line), "") + line)
	time.Sleep(3 * short)
	must(io.WriteString(conn, line))
	if got := w.read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, 200, ""); got.body["written"] != 2.0 {
		t.Error(got.text)
	}

	impatient := start(t, newService(t), func(s *Server) { s.timeouts.response = time.Nanosecond })
	impatient.user("admin").expect("GET /export", "", 200, "memweir")
}

func TestAnUploadThatIsCutShortImportsNothing(t *testing.T) {
	w := start(t, newService(t))
	w.tokens["writer"] = w.tokens["admin"]
	conn := w.send(postHead("/api/v2/default/import?strategy=append", 1000, "") + `{"content":"Owls hunt at dusk"}` + "\n")
	must(0, conn.(interface{ CloseWrite() error }).CloseWrite())
	w.read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, 400, "bad_request")
	w.user("admin").expect("GET /stats", "", 200, `"active":0`)
}

func TestTheClientRunsModuleOperations(t *testing.T) {
	w, ctx := start(t, contradicting(t)), t.Context()
	c := client.New("http://"+w.addr+"/", w.tokens["admin"], "default")
	config := `{"pad":"` + strings.Repeat("é", 30_000) + `"}` // too long for a URL
	candidate := api.Candidate{Name: "rule", Code: []byte(gateSaying("pass")), Config: []byte(config), MayApprove: true}
	for range 2 {
		module := must(api.DeployModule.Call(ctx, c, api.DeployRequest{Key: "key", Candidate: candidate}))
		if d := module.Current(); len(module.Versions) != 1 || string(d.Config) != config || !d.MayApprove || d.Shadow || d.Size != len(candidate.Code) {
			t.Fatalf("deployed %.300s", encode(module))
		}
	}
	w.user("admin").expect("POST /memories", `{"content":"One"}`, 201)
	w.user("admin").expect("PATCH /memories/1", `{"content":"Two"}`, 200)
	replay := must(api.ReplayModule.Call(ctx, c, api.Candidate{Name: "rule", Code: []byte(gateSaying("veto"))}))
	calls := append(must(api.GetModuleLogs.Call(ctx, c, api.ModuleLogsRequest{Name: "rule", LogsRequest: api.LogsRequest{Limit: 5}})).Calls,
		must(api.GetAllModuleLogs.Call(ctx, c, api.LogsRequest{Limit: 5})).Calls...)
	if len(replay.Changes) != 1 || len(calls) != 2 || calls[0].Verdict != "pass" {
		t.Errorf("replayed %+v, and logged %+v", replay, calls)
	}
	if !must(api.RemoveModule.Call(ctx, c, api.ModuleRequest{Name: "rule"})).Removed || must(api.RollbackModule.Call(ctx, c, api.ModuleRequest{Name: "rule"})).Removed ||
		len(must(api.ListModules.Call(ctx, c, api.None{})).Modules) != 1 {
		t.Error("the module did not go and come back")
	}
	if _, err := api.RemoveModule.Call(ctx, c, api.ModuleRequest{Name: "a/b"}); !errors.Is(err, api.ErrNotFound) || !strings.Contains(err.Error(), `"a/b"`) {
		t.Errorf("removing an unknown module: %v", err)
	}
	if _, err := api.DeployModule.Call(ctx, c, api.DeployRequest{Candidate: api.Candidate{Name: "rule", Code: []byte("text")}}); api.CodeOf(err) != "bad_request" {
		t.Errorf("deploying text: %v", err)
	}
	if _, err := api.ListModules.Call(ctx, client.New("http://"+w.addr, w.tokens["writer"], "default"), api.None{}); !errors.Is(err, api.ErrForbidden) {
		t.Errorf("without the role: %v", err)
	}
}
