package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/server/wire"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	callLine   = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"memory_%s","arguments":%s}}`
)

// A bearer is a token, and a transport that sends it.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// serveHTTP grants the first store to the agents ann and bob, and to a reader.
func serveHTTP(t *testing.T, stores ...string) (url string, bearers map[string]bearer) {
	var options host.Options
	for _, name := range stores {
		options.Stores = append(options.Stores, host.StoreOptions{Name: name})
	}
	path, bearers := filepath.Join(t.TempDir(), "tokens.json"), map[string]bearer{}
	for _, grant := range []auth.Grant{{Label: "ann", Agent: "ann"}, {Label: "bob", Agent: "bob"}, {Label: "reader", Role: memory.RoleRead}} {
		grant.Stores = stores[:1]
		bearers[grant.Label] = bearer(must(auth.Create(path, grant)))
	}
	router := echo.New()
	router.HTTPErrorHandler = func(err error, c echo.Context) { _ = wire.SendError(c, err) }
	options.Tokens.File = must(auth.Open(path, slog.New(slog.DiscardHandler)))
	Mount(router, wire.Gate{Service: servicetest.New(t, options)}, Options{})
	server := httptest.NewServer(router)
	t.Cleanup(server.Close)
	return server.URL, bearers
}

func overHTTP(t *testing.T, url string, token bearer) client {
	return connect(t, &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: token}})
}

func TestEachRequestRunsAsItsToken(t *testing.T) {
	url, bearers := serveHTTP(t, "only")
	var agents sync.WaitGroup
	for name, path := range map[string]string{"ann": "/mcp", "bob": "/mcp/only"} {
		c := overHTTP(t, url+path, bearers[name])
		agents.Go(func() {
			for i := range 5 {
				c.try("absorb", fmt.Sprintf(`{"facts":["Note %d"]}`, i)).want("error=<nil>")
				c.try("list", `{}`).want(fmt.Sprint("total=", i+1), "memories.0.owner="+name)
			}
		})
	}
	agents.Wait()
	reader := overHTTP(t, url+"/mcp", bearers["reader"])
	reader.call("list", `{}`).want("count=0")
	reader.refused("absorb", `{"facts":["A note"]}`, "store_forbidden", "")
}

func TestWhoIsServedOverHTTP(t *testing.T) {
	url, bearers := serveHTTP(t, "default", "other")
	for _, row := range []struct {
		token, path, host, origin, body string
		status                          int
		part                            string
	}{
		{token: "ann", path: "/mcp", status: 200, part: "memweir"},
		{token: "ann", path: "/mcp/default", host: "memory.example.com", status: 200, part: "memweir"},
		{token: "ann", path: "/mcp", origin: "http://localhost:6274", status: 200, part: "memweir"},
		{token: "ann", path: "/mcp", origin: "http://[::1]:6274", status: 200, part: "memweir"},
		{token: "ann", path: "/mcp", host: "page.example", origin: "http://page.example", status: 403, part: "origin_forbidden"},
		{token: "ann", path: "/mcp/default", origin: "http://localhost.example", status: 403, part: "origin_forbidden"},
		{token: "ann", path: "/mcp", origin: "null", status: 403, part: "origin_forbidden"},
		{token: "ann", path: "/mcp/other", status: 403, part: "store_forbidden"},
		{path: "/mcp", status: 401, part: "bad_token"},
		{token: "ann", path: "/mcp", body: strings.Repeat(" ", maxMessageBytes), status: 413, part: "payload_too_large"},
	} {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, url+row.path, strings.NewReader(initialize+row.body)))
		request.Host = row.host
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {row.origin}, "Expect": {"100-continue"},
		}
		response, err := bearers[row.token].RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		if text := string(must(io.ReadAll(response.Body))); response.StatusCode != row.status || !strings.Contains(text, row.part) {
			t.Errorf("%.40v: got %d %s", row, response.StatusCode, text)
		}
		response.Body.Close()
	}
}

func TestStdioOutlivesBadLinesAndAnswersAfterItsInputEnds(t *testing.T) {
	in := strings.Join([]string{
		initialize, `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\r", "", "hello", strings.Repeat("x", maxMessageBytes+1),
		fmt.Sprintf(callLine, 1, "absorb", `{"facts":["The last line has no newline"]}`),
	}, "\n")
	var out bytes.Buffer
	must(0, ServeStdio(t.Context(), newSession(t), Options{}, strings.NewReader(in), &out))
	for _, part := range []string{`"serverInfo"`, `"code":-32700`, `"code":-32600`, `"created":1`} {
		if !strings.Contains(out.String(), part) || strings.Count(out.String(), "\n") != 4 {
			t.Errorf("want four lines, with %s, in:\n%s", part, &out)
		}
	}
}

func TestStdioEndsWithItsContext(t *testing.T) {
	in, open := io.Pipe()
	defer open.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() { must(io.WriteString(open, initialize+"\n")); cancel() }()
	if err := ServeStdio(ctx, newSession(t), Options{}, in, io.Discard); err != nil {
		t.Error(err)
	}
}

func TestAFaultsCauseGoesOnlyToTheLog(t *testing.T) {
	var log bytes.Buffer
	box := toolbox{log: slog.New(slog.NewTextHandler(&log, nil))}
	broken := tool{name: "broken", handler: handle(func(Session, context.Context, api.None) (any, error) { panic("the cause") })}
	result := must(box.handler(broken)(withSession(t.Context(), Session{}), &sdk.CallToolRequest{Params: &sdk.CallToolParamsRaw{}}))
	text := result.Content[0].(*sdk.TextContent).Text
	if !result.IsError || strings.Contains(text, "panic") || !strings.Contains(log.String(), "panic: the cause") {
		t.Errorf("answered %s, and logged %s", text, &log)
	}
}
