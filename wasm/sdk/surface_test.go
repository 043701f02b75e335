package sdk_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/memweir/memweir/contracts/surface"
)

// The formatters keep each declaration on a line of its own, so lines stand for them.
func TestSDKsAreAsPromised(t *testing.T) {
	goLine := regexp.MustCompile(`^(func (\(.*?\) )?[A-Z]|type [A-Z]|\t[A-Z]\w* +[^ :])`)
	rustLine := regexp.MustCompile(`^(\s*pub |macro_rules|    [A-Z]\w*[(,])`)
	asLine := regexp.MustCompile(`^(export (class|enum|function) |  (static |get |readonly )*[a-z]\w*(:|\(.*\):)|  [A-Z]\w*,)`)
	logLine := regexp.MustCompile(`^(pub fn|export function) log\(`)
	var lines []string
	for file, public := range map[string]*regexp.Regexp{
		"go/memweir.go": goLine, "go/gate/gate.go": goLine, "go/project/project.go": goLine,
		"rust/src/lib.rs": rustLine, "as/hooks.ts": asLine, "as/json.ts": asLine,
		"rust/src/abi.rs": logLine, "as/abi.ts": logLine,
	} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		owner := ""
		for line := range strings.Lines(string(source)) {
			declaration, _, _ := strings.Cut(line, " //")
			declaration, _, _ = strings.Cut(declaration, " {")
			declaration = strings.Join(strings.Fields(declaration), " ")
			member := line[0] == ' ' || line[0] == '\t'
			if !member && declaration != "" {
				owner = declaration
			}
			if member && public.MatchString(line) {
				lines = append(lines, file+": "+owner+": "+declaration)
			} else if public.MatchString(line) {
				lines = append(lines, file+": "+declaration)
			}
		}
	}
	index, err := os.ReadFile("as/index.ts")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`(\w+)(?:,| })`).FindAllSubmatch(index, -1) {
		lines = append(lines, "as/index.ts: "+string(name[1]))
	}
	surface.Check(t, "sdks", lines)
}
