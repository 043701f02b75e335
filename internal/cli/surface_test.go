package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/contracts/surface"
	"github.com/memweir/memweir/internal/config"
)

func TestCommandsAreAsPromised(t *testing.T) {
	surface.Check(t, "commands", commandLines(newParser(new(root), process{}, func(int) {}).Model.Node))
}

func commandLines(node *kong.Node) (lines []string) {
	command, required := strings.TrimSpace(node.FullPath()), []string{}
	for i, argument := range node.Positional {
		lines = append(lines, valueLines(fmt.Sprintf("%s <%d>", command, i+1), argument)...)
		if argument.Required {
			required = append(required, fmt.Sprintf("<%d>", i+1))
		}
	}
	for _, flag := range node.Flags {
		lines = append(lines, valueLines(command+" --"+flag.Name, flag.Value)...)
		if flag.Short != 0 {
			lines = append(lines, fmt.Sprintf("%s --%s: also -%c", command, flag.Name, flag.Short))
		}
		if flag.Required {
			required = append(required, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		lines = append(lines, commandLines(child)...)
	}
	return append(lines, fmt.Sprintf("%s: requires %v", command, required))
}

func valueLines(name string, value *kong.Value) []string {
	kind := "one value"
	if value.IsBool() {
		kind = "a switch"
	} else if value.IsCumulative() {
		kind = "many values"
	}
	lines := []string{name + ": " + kind}
	if value.Default != "" {
		lines = append(lines, name+": default "+value.Default)
	}
	if value.Enum != "" {
		for _, choice := range value.EnumSlice() {
			lines = append(lines, fmt.Sprintf("%s: may be %q", name, choice))
		}
	}
	return lines
}

// The environment turns on every part that has settings of its own.
func TestSettingsAreAsPromised(t *testing.T) {
	env := map[string]string{
		"MEMWEIR_DATABASES": `{"store1": "d1://account/database", "store2": "libsql://db.turso.io", "import": "d1://account/source"}`,
		"MEMWEIR_EMBEDDER":  "openai", "MEMWEIR_JUDGE": "llm",
		"MEMWEIR_LLM_BASE_URL": "https://llm.example.com", "MEMWEIR_LLM_MODEL": "fast", "MEMWEIR_LLM_STRONG_MODEL": "strong",
	}
	read := []string{pingVariable, pingFileVariable}
	_, _ = config.Load(func(name string) string { // It goes on reading after what is missing here.
		if strings.HasPrefix(name, "MEM") || strings.Contains(name, "TOKEN") {
			read = append(read, name)
		}
		return env[name]
	}, config.Flags{})
	surface.Check(t, "settings", read)
}
