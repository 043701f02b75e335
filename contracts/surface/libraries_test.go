package surface

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// These list the client libraries' own names. The fields of their requests and replies are in routes.txt.

func TestThePythonLibraryIsAsPromised(t *testing.T) {
	list := exec.CommandContext(t.Context(), "python3", "../../sdk/python/tools/surface.py")
	list.Stderr = t.Output()
	text, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	Check(t, "python", strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }))
}

const typeScriptFolder = "../../sdk/typescript/dist"

// The compiler writes each declaration and each member on a line of its own, so lines stand for them.
var (
	reexport    = regexp.MustCompile(`(?m)^export (type )?(?:\*|\{(.*)\}) from "(.*)\.js";`)
	declaration = regexp.MustCompile(`^export (?:declare )?((?:class|interface|function|const|type) (\w+).*?)(?: = .*| \{|;)$`)
	member      = regexp.MustCompile(`^    ([\w\[].*?);?$`)
)

func TestTheTypeScriptLibraryIsAsPromised(t *testing.T) {
	var lines []string
	for specifier, entry := range map[string]string{"memweir": "index", "memweir/ai": "ai"} {
		for _, export := range reexport.FindAllStringSubmatch(declarationFile(t, entry), -1) {
			onlyTypes, names, module := export[1] != "", export[2], export[3]
			for _, line := range declared(declarationFile(t, module), names, onlyTypes) {
				lines = append(lines, specifier+": "+line)
			}
		}
	}
	Check(t, "typescript", lines)
}

func declarationFile(t *testing.T, module string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(typeScriptFolder, module+".d.ts"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// declared lists the declarations that an export's list names, or all without a list, and their members.
// A class that is exported only as a type has no public constructor.
func declared(source, names string, onlyTypes bool) (lines []string) {
	owner := ""
	for line := range strings.SplitSeq(source, "\n") {
		if found := declaration.FindStringSubmatch(line); found != nil {
			if names == "" || regexp.MustCompile(`\b`+found[2]+`\b`).MatchString(names) {
				owner, lines = found[2], append(lines, found[1])
				continue
			}
		}
		if !strings.HasPrefix(line, " ") {
			owner = ""
		}
		found := member.FindStringSubmatch(line)
		if owner != "" && found != nil && (!onlyTypes || !strings.HasPrefix(found[1], "constructor(")) {
			lines = append(lines, owner+": "+found[1])
		}
	}
	return lines
}
