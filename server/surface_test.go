package server

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/memweir/memweir/contracts"
	"github.com/memweir/memweir/contracts/surface"
)

type parameter struct {
	Ref      string `json:"$ref"`
	In, Name string
	Required bool
	Schema   any
}

type body struct {
	Content map[string]struct{ Schema any }
	Headers map[string]any
}

type describedOperation struct {
	Role        string `json:"x-role"`
	Parameters  []parameter
	RequestBody body
	Responses   map[string]body
}

// The router gives the routes. The fields are the OpenAPI document's, which other tests hold against the server.
func TestRoutesAreAsPromised(t *testing.T) {
	var lines []string
	for _, route := range New(Options{Service: newService(t)}).router.Routes() {
		if !strings.HasPrefix(route.Path, "/assets/") { // The console's files are its own affair.
			lines = append(lines, "route "+route.Method+" "+route.Path)
		}
	}
	var document struct {
		Paths      map[string]map[string]describedOperation
		Components struct {
			Schemas    map[string]any
			Parameters map[string]parameter
		}
	}
	if err := json.Unmarshal(contracts.OpenAPI, &document); err != nil {
		t.Fatal(err)
	}
	for name, schema := range document.Components.Schemas {
		lines = append(lines, surface.Fields("schema "+name, schema)...)
	}
	for path, operations := range document.Paths {
		for method, o := range operations {
			lines = append(lines, o.lines(strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v2"), document.Components.Parameters)...)
		}
	}
	surface.Check(t, "routes", lines)
}

// A series appears only once it has counted something, so the names and labels are read where they are declared.
func TestMetricsAreAsPromised(t *testing.T) {
	declaration := regexp.MustCompile(`f\.(counter|gauge|seconds)\("(\w+)", "[^"]*"([^)]*)\)`)
	var lines []string
	for _, file := range must(filepath.Glob("metrics/*.go")) {
		for _, match := range declaration.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
			lines = append(lines, match[1]+" "+match[2]+match[3])
		}
	}
	surface.Check(t, "metrics", lines)
}

func (o describedOperation) lines(route string, shared map[string]parameter) (lines []string) {
	required := []string{}
	for _, p := range o.Parameters {
		if p.Ref != "" {
			p = shared[strings.TrimPrefix(p.Ref, "#/components/parameters/")]
		}
		if p.Required {
			required = append(required, p.Name)
		}
		lines = append(lines, surface.Fields(route+" "+p.In+" "+p.Name, p.Schema)...)
	}
	for _, content := range o.RequestBody.Content {
		lines = append(lines, surface.Input(route+" body", content.Schema)...)
	}
	for status, response := range o.Responses {
		for name := range response.Headers {
			lines = append(lines, route+" "+status+" header "+name)
		}
		for _, content := range response.Content {
			lines = append(lines, surface.Fields(route+" "+status, content.Schema)...)
		}
	}
	return append(lines, fmt.Sprintf("%s: for the role %q, requires %v", route, o.Role, required))
}
