package connect

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// hookTimeout is in seconds. The hooks give up sooner by themselves.
const hookTimeout = 15

var (
	// ourHook knows a hook by its arguments, since the binary may have been moved or renamed.
	ourHook   = regexp.MustCompile(` hook (session-start|stop) --settings-from `)
	shellSafe = regexp.MustCompile(`^[A-Za-z0-9_/.:@+-]+$`)
)

func mentionsHooks(text string) bool { return ourHook.MatchString(text) }

func hooksFile(m Machine, projectDir string) string {
	if projectDir != "" {
		return filepath.Join(projectDir, ".claude", "settings.json")
	}
	return filepath.Join(m.dir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
}

func (r Request) editHooks(d *document, goos, serverFile string) {
	for _, hook := range []struct {
		event, name string
		wanted      bool
	}{{"SessionStart", "session-start", r.SessionHook}, {"Stop", "stop", r.StopHook}} {
		event := []string{"hooks", hook.event}
		command := shellLine(goos, append([]string{r.Binary, "hook", hook.name, "--settings-from", serverFile}, r.Flags...))
		found := findHooks(d, event)
		switch {
		case r.Remove:
			for _, path := range slices.Backward(found) {
				removeHook(d, path)
			}
		case len(found) > 0:
			d.set(child(found[0], "command"), command)
		case hook.wanted:
			addHook(d, event, command)
		}
	}
}

func findHooks(d *document, event []string) (found [][]string) {
	groups, _ := d.get(event).([]any)
	for i := range groups {
		group := child(child(event, i), "hooks")
		hooks, _ := d.get(group).([]any)
		for j := range hooks {
			if command, _ := d.get(child(child(group, j), "command")).(string); mentionsHooks(command) {
				found = append(found, child(group, j))
			}
		}
	}
	return found
}

func addHook(d *document, event []string, command string) {
	group := fields{{"hooks", []any{fields{{"type", "command"}, {"command", command}, {"timeout", hookTimeout}}}}}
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
