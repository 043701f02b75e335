package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newService(t *testing.T) *service.Service { return servicetest.New(t, host.Options{}) }

func writer(agent string) memory.Caller {
	return memory.Caller{Agent: agent, Role: memory.RoleWrite, AllStores: true}
}

// newSession is a writer's, on a new store.
func newSession(t *testing.T) Session {
	return Session{Client: newService(t).As(writer(""), "default")}
}

// A client is the SDK's, connected to the real server.
type client struct {
	t *testing.T
	*sdk.ClientSession
}

func connect(t *testing.T, transport sdk.Transport) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

func overStdio(t *testing.T, svc *service.Service, caller memory.Caller, profile string) client {
	t.Helper()
	session := Session{Client: svc.As(caller, "default")}
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { out.CloseWithError(ServeStdio(t.Context(), session, Options{Profile: profile}, in, out)) }()
	return connect(t, &sdk.IOTransport{Reader: fromServer, Writer: toServer})
}

type reply struct {
	t      *testing.T
	text   string
	body   any
	failed bool
}

// try also checks that the text and the structured content are the same object.
func (c client) try(tool, arguments string) reply {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: "memory_" + tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatalf("%s %s: %v", tool, arguments, err)
	}
	r := reply{t: c.t, text: result.Content[0].(*sdk.TextContent).Text, failed: result.IsError}
	must(0, json.Unmarshal([]byte(r.text), &r.body))
	if _, isObject := r.body.(object); !isObject || !cmp.Equal(r.body, result.StructuredContent) {
		c.t.Errorf("%s: text %s, structured %v", tool, r.text, result.StructuredContent)
	}
	return r
}

func (c client) call(tool, arguments string) reply {
	c.t.Helper()
	r := c.try(tool, arguments)
	if r.failed {
		c.t.Fatalf("%s %s: %s", tool, arguments, r.text)
	}
	return r
}

func (c client) refused(tool, arguments, code, part string) {
	c.t.Helper()
	if r := c.try(tool, arguments); !r.failed || r.at("error") != code || !strings.Contains(r.at("message"), part) {
		c.t.Errorf("%s %s: got %s, want %s with %q", tool, arguments, r.text, code, part)
	}
}

// at prints the value at a path such as results.0.memory.id, which is <nil> if there is none.
func (r reply) at(path string) string {
	value := r.body
	for step := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case object:
			value = parent[step]
		case []any:
			if i := must(strconv.Atoi(step)); i < len(parent) {
				value = parent[i]
			} else {
				value = nil
			}
		}
	}
	return fmt.Sprint(value)
}

// want takes checks such as "count=2", and "settle~memory_resolve" for a part of the value.
func (r reply) want(checks ...string) {
	r.t.Helper()
	for _, check := range checks {
		i := strings.IndexAny(check, "=~")
		got, want := r.at(check[:i]), check[i+1:]
		if got != want && (check[i] == '=' || !strings.Contains(got, want)) {
			r.t.Errorf("want %s, got %s in %s", check, got, r.text)
		}
	}
}
