package connect

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Hook is a subcommand of `memweir hook`.
type Hook string

// The hooks.
const (
	SessionStart Hook = "session-start"
	Recall       Hook = "recall"
	Observe      Hook = "observe"
	Stop         Hook = "stop"
)

const codexHooks = "hooks.json"

// A binding has an event run a hook. Its command does not depend on the other hooks, since Codex asks for trust anew after any change.
type binding struct {
	event   string
	hook    Hook
	timeout int    // in seconds; the hooks give up sooner by themselves
	only    string // the agent, unless both have the event
}

var bindings = []binding{
	{"SessionStart", SessionStart, 15, ""},
	{"UserPromptSubmit", Recall, 15, ""},
	{"UserPromptSubmit", Observe, 15, ""},
	{"PostToolUse", Observe, 15, ""},
	{"PostToolUseFailure", Observe, 15, claudeCode},
	{"SessionEnd", Observe, 3, ""}, // the most that Codex allows
	{"Stop", Stop, 15, ""},
}

var (
	// ourHook knows a hook by its arguments, since the binary may have been moved or renamed.
	ourHook   = regexp.MustCompile(` hook (session-start|recall|observe|stop) --settings-from `)
	shellSafe = regexp.MustCompile(`^[A-Za-z0-9_/.:@+-]+$`)
)

func mentionsHooks(text string) bool { return ourHook.MatchString(text) }

func (a agent) hasHooks() bool { return a.name == claudeCode || a.name == codex }

// folder holds the hooks and skills of an agent that has them.
func (a agent) folder(m Machine, projectDir string) string {
	variable, name := "CLAUDE_CONFIG_DIR", ".claude"
	if a.name == codex {
		variable, name = "CODEX_HOME", ".codex"
	}
	if projectDir != "" {
		return filepath.Join(projectDir, name)
	}
	return m.dir(variable, name)
}

func (a agent) hooksFile(m Machine, projectDir string) string {
	if a.name == codex {
		return filepath.Join(a.folder(m, projectDir), codexHooks)
	}
	return filepath.Join(a.folder(m, projectDir), "settings.json")
}

func (r Request) addsHooks() bool { return slices.Contains(slices.Collect(maps.Values(r.Hooks)), true) }

func (r Request) editHooks(d *document, a agent, goos, serverFile string) {
	for _, b := range bindings {
		event := []string{"hooks", b.event}
		command := shellLine(goos, append([]string{r.Binary, "hook", string(b.hook), "--settings-from", serverFile}, r.Flags...))
		found := findHooks(d, event, b.hook)
		switch wanted, named := r.Hooks[b.hook]; {
		case r.Remove || named && !wanted:
			for _, path := range slices.Backward(found) {
				removeHook(d, path)
			}
		case len(found) > 0:
			d.set(child(found[0], "command"), command)
		case wanted && (b.only == "" || b.only == a.name):
			addHook(d, event, command, b.timeout)
		}
	}
}

func findHooks(d *document, event []string, hook Hook) (found [][]string) {
	groups, _ := d.get(event).([]any)
	for i := range groups {
		group := child(child(event, i), "hooks")
		hooks, _ := d.get(group).([]any)
		for j := range hooks {
			command, _ := d.get(child(child(group, j), "command")).(string)
			if match := ourHook.FindStringSubmatch(command); match != nil && Hook(match[1]) == hook {
				found = append(found, child(group, j))
			}
		}
	}
	return found
}

func addHook(d *document, event []string, command string, timeout int) {
	group := fields{{"hooks", []any{fields{{"type", "command"}, {"command", command}, {"timeout", timeout}}}}}
	switch groups := d.get(event).(type) {
	case nil:
		d.set(event, []any{group})
	case []any:
		d.set(child(event, len(groups)), group)
	default:
		d.err = fmt.Errorf("%s must be a list", strings.Join(event, "."))
	}
}

// removeHook also removes the group, the event and the section, as far as the hook was alone in them.
func removeHook(d *document, path []string) {
	alone := func(depth int) bool {
		list, _ := d.get(path[:depth]).([]any)
		object, _ := d.get(path[:depth]).(map[string]any)
		return len(list)+len(object) == 1
	}
	const section, event, group, groupHooks = 1, 2, 3, 4
	switch {
	case !alone(groupHooks):
		d.remove(path)
	case !alone(event):
		d.remove(path[:group])
	case !alone(section):
		d.remove(path[:event])
	default:
		d.remove(path[:section])
	}
}

// shellLine quotes for a POSIX shell, which on Windows is Git's and wants forward slashes in a program's path.
func shellLine(goos string, words []string) string {
	if goos == "windows" {
		words[0] = strings.ReplaceAll(words[0], `\`, "/")
	}
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
