// Package surface lets tests hold what a release offers against the listings in this folder.
// Programs rely on every listed line, so none may change or go. MEMWEIR_TEST_EXTEND=1 adds new ones.
package surface

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// folder is found from where a test starts, which is its package's directory.
var folder = func() string {
	dir, _ := os.Getwd() // on failure, Check reports the listing as missing
	for ; ; dir = filepath.Dir(dir) {
		here := filepath.Join(dir, "contracts", "surface")
		if _, err := os.Stat(here); err == nil || dir == filepath.Dir(dir) {
			return here
		}
	}
}()

// Check fails the test unless the listing of that name has just the offered lines.
func Check(t testing.TB, listing string, offered []string) {
	t.Helper()
	path := filepath.Join(folder, listing+".txt")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if gone := without(promised, offered); gone != nil {
		t.Errorf("%s.txt promises what is now gone or changed:\n%s", listing, strings.Join(gone, "\n"))
	}
	switch added := without(offered, promised); {
	case added == nil:
	case os.Getenv("MEMWEIR_TEST_EXTEND") == "":
		t.Errorf("%s.txt lacks these; to promise them for good, run this test with MEMWEIR_TEST_EXTEND=1:\n%s", listing, strings.Join(added, "\n"))
	default:
		all := strings.Join(without(append(promised, added...), nil), "\n") + "\n"
		if err := os.WriteFile(path, []byte(all), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// without returns the lines that are not among others, sorted and each once.
func without(lines, others []string) []string {
	set := map[string]bool{}
	for _, line := range lines {
		set[line] = true
	}
	for _, line := range others {
		delete(set, line)
	}
	return slices.Sorted(maps.Keys(set))
}

// Fields lists a decoded JSON Schema: each field's path with its types, values, bounds and default.
// It names a $ref without following it.
func Fields(path string, schema any) (lines []string) {
	keywords, _ := schema.(map[string]any)
	for _, keyword := range []string{"type", "enum", "const", "$ref", "default", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "maxProperties", "format"} {
		values, isList := keywords[keyword].([]any)
		if !isList && keywords[keyword] != nil {
			values = []any{keywords[keyword]}
		}
		for _, value := range values {
			lines = append(lines, fmt.Sprintf("%s: %s %v", path, keyword, value))
		}
	}
	properties, _ := keywords["properties"].(map[string]any)
	for name, property := range properties {
		lines = append(append(lines, path+"."+name), Fields(path+"."+name, property)...)
	}
	if values, isSchema := keywords["additionalProperties"].(map[string]any); isSchema {
		lines = append(lines, Fields(path+".*", values)...)
	}
	if items := keywords["items"]; items != nil {
		lines = append(lines, Fields(path+"[]", items)...)
	}
	return lines
}

// Keys lists the fields of a decoded answer by their paths, and the types of their values. It does not enter
// metadata or counts by name, whose keys are a user's.
func Keys(path string, value any) (lines []string) {
	switch value := value.(type) {
	case string:
		lines = append(lines, path+": string")
	case bool:
		lines = append(lines, path+": boolean")
	case float64, json.Number:
		lines = append(lines, path+": number")
	case []any:
		for _, item := range value {
			lines = append(lines, Keys(path+"[]", item)...)
		}
	case map[string]any:
		for name, field := range value {
			if lines = append(lines, path+"."+name); name != "metadata" && !strings.HasSuffix(name, "_counts") {
				lines = append(lines, Keys(path+"."+name, field)...)
			}
		}
	}
	return lines
}

// Input is Fields for what a caller sends. Its required fields share a line, so that one more is a change.
func Input(path string, schema any) []string {
	keywords, _ := schema.(map[string]any)
	required, _ := keywords["required"].([]any)
	return append(Fields(path, schema), fmt.Sprintf("%s: requires %v", path, required))
}
