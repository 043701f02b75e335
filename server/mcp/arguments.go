package mcp

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// A param is one argument of a tool. It gives both the published schema and the check.
type param struct {
	name string
	kind kind
	help string
	// required params must be given. rare ones are always accepted, but listed only in the full profile.
	required, rare bool
	// serviceName is what the service's errors call it, if that differs.
	serviceName string
}

// arguments holds the given params, each as the Go type of its kind.
type arguments map[string]any

func parseArguments(raw json.RawMessage, params []param) (arguments, error) {
	var fields map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &fields) != nil {
		return nil, memory.Invalid("arguments", "must be a JSON object")
	}
	if err := checkNames(fields, params); err != nil {
		return nil, err
	}
	given := arguments{}
	for _, p := range params {
		if p.leftOut(fields[p.name]) {
			if p.required {
				return nil, memory.Invalid(p.name, "is required")
			}
			continue
		}
		value, err := p.kind.read(p.name, fields[p.name])
		if err != nil {
			return nil, err
		}
		given[p.name] = value
	}
	return given, nil
}

func checkNames(fields map[string]json.RawMessage, params []param) error {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(names, name) {
			continue
		}
		if len(names) == 0 {
			return memory.Invalid("arguments", "%.64q is unknown; this tool takes none", name)
		}
		return memory.Invalid("arguments", "%.64q is unknown; this tool takes %s", name, strings.Join(names, ", "))
	}
	return nil
}

// leftOut also takes null and "" for no value, as models send them for arguments that they do not mean to use.
func (p param) leftOut(raw json.RawMessage) bool {
	return raw == nil || bytes.Equal(raw, []byte("null")) || !p.required && bytes.Equal(raw, []byte(`""`))
}

// valueOr returns the named argument, or the fallback if it was not given.
func valueOr[T any](a arguments, name string, fallback T) T {
	if value, given := a[name]; given {
		return value.(T)
	}
	return fallback
}

// optional returns the named argument, or nil if it was not given.
func optional[T any](a arguments, name string) *T {
	if value, given := a[name]; given {
		return new(value.(T))
	}
	return nil
}

func (a arguments) text(name string) string { return valueOr(a, name, "") }

func (a arguments) flag(name string) bool { return valueOr(a, name, false) }

func (a arguments) id(name string) int64 { return valueOr[int64](a, name, 0) }

func (a arguments) list(name string) []string { return valueOr[[]string](a, name, nil) }

func (a arguments) count(name string, fallback int) int {
	return int(valueOr(a, name, int64(fallback)))
}

func (a arguments) metadata(name string) memory.Metadata { return valueOr(a, name, memory.Metadata{}) }
