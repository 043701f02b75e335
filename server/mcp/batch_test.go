package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// summary gives each answer in a line as id:code, with 0 for a result.
func summary(line string) string {
	type answer struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}
	var answers []answer
	form := "[%s]"
	if line[0] != '[' {
		form, line = "%s", "["+line+"]"
	}
	must(0, json.Unmarshal([]byte(line), &answers))
	var parts []string
	for _, a := range answers {
		parts = append(parts, fmt.Sprintf("%s:%d", a.ID, a.Error.Code))
	}
	slices.Sort(parts)
	return fmt.Sprintf(form, strings.Join(parts, " "))
}

func TestStdioBatchesAndMalformedRequests(t *testing.T) {
	const (
		hello  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
		notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
		ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
		list   = `{"jsonrpc":"2.0","id":"b","method":"tools/list"}`
	)
	svc := newService(t)
	for _, c := range []struct{ revision, line, want string }{
		{"2025-03-26", "[" + notice + "," + ping + "," + list + "]", `["b":0 1:0]`},
		{"2025-03-26", "[" + ping + `,7,{"id":3}]`, "[1:0 3:-32600 null:-32600]"},
		{"2025-03-26", "[" + notice + "]", ""},
		{"2025-03-26", "[]", "null:-32600"},
		{"2025-03-26", "[" + ping, "null:-32700"},
		{"2025-06-18", "[" + ping + "]", "null:-32600"},
		{"2025-06-18", `{"id":3,"method":"ping"}`, "3:-32600"},
		{"2025-06-18", `{"jsonrpc":"2.0","id":3}`, "3:-32600"},
		{"2025-06-18", `{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null:-32600"},
		{"2025-06-18", `"text"`, "null:-32600"},
	} {
		var out bytes.Buffer
		in := strings.NewReader(fmt.Sprintf(hello, c.revision) + "\n" + c.line + "\n")
		must(0, ServeStdio(t.Context(), Session{Client: svc.As(writer(""), "default")}, Options{}, in, &out))
		var got string
		for line := range strings.Lines(out.String()) {
			if s := summary(line); s != "0:0" {
				got += s
			}
		}
		if got != c.want {
			t.Errorf("%s under %s gave %q, want %q", c.line, c.revision, got, c.want)
		}
	}
}
