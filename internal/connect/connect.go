// Package connect adds memweir to the settings of agent applications, and takes it out
// again. It changes only its own entry: the rest of a file stays byte for byte.
package connect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
)

const serverName = "memweir"

// toolOutput is compact in a new entry. An old one keeps what it has, since its prompts or scripts may expect JSON.
const toolOutput = "MEMWEIR_TOOL_OUTPUT"

// remoteKeys make an entry one for a server that is reached over HTTP.
var remoteKeys = []string{"url", "httpUrl", "headers", "http_headers", "bearer_token_env_var", "type"}

// A Request says what an agent's settings are to hold.
type Request struct {
	Agent      string
	ProjectDir string   // "" for the user's own settings
	Binary     string   // absolute
	Flags      []string // for `memweir mcp` and the hooks alike
	Env        map[string]string
	// Hooks are added where true, and taken out where false. Any other that is there already is kept up to date.
	Hooks map[Hook]bool
	// Remove takes out the entry, the hooks and the skills instead.
	Remove bool
}

// Plan reads the agent's files and returns what is to become of each. It writes nothing.
func Plan(m Machine, r Request) ([]Change, error) {
	changes, err := plan(m, r, readFile)
	if a, _ := findAgent(r.Agent); err == nil && a.hasHooks() {
		skills, err := r.planSkills(a.folder(m, r.ProjectDir))
		return append(changes, skills...), err
	}
	return changes, err
}

// Snippets returns the changes that the request would make to empty files, for the user to merge.
func Snippets(m Machine, r Request) ([]Change, error) {
	return plan(m, r, func(string) (string, error) { return "", nil })
}

func plan(m Machine, r Request, read func(string) (string, error)) ([]Change, error) {
	a, err := findAgent(r.Agent)
	if err = cmp.Or(err, r.check(a)); err != nil {
		return nil, err
	}
	path, err := a.file(m, r.ProjectDir)
	if err != nil {
		return nil, err
	}
	var leftover []string
	server, err := newChange(path, read, func(d *document) {
		r.editServer(d, a)
		leftover = r.leftover(d, a)
	})
	server.Leftover = leftover
	if other := unpackagedDesktopFile(m); err == nil && r.Remove && a.name == claudeDesktop && other != path {
		// The entry may be from before the MSIX install. That file is not the one in use, so it may be broken.
		if earlier, err := newChange(other, read, func(d *document) { r.editServer(d, a) }); err == nil && earlier.Needed() {
			return []Change{server, earlier}, nil
		}
	}
	if err != nil || !a.hasHooks() {
		return []Change{server}, err
	}
	hooks, err := newChange(a.hooksFile(m, r.ProjectDir), read, func(d *document) { r.editHooks(d, a, m.OS, path) })
	if !r.addsHooks() && !hooks.Needed() && !mentionsHooks(hooks.before) {
		return []Change{server}, nil // That file is none of this request's business, even if it is broken.
	}
	return []Change{server, hooks}, err
}

func (r Request) check(a agent) error {
	if r.addsHooks() && !a.hasHooks() {
		return memory.Invalid("agent", "--with-hooks, --recall, --observe and --capture are only for %s and %s", claudeCode, codex)
	}
	for _, text := range slices.Concat([]string{r.Binary, r.ProjectDir}, r.Flags, slices.Collect(maps.Values(r.Env))) {
		if !utf8.ValidString(text) {
			return memory.Invalid("settings", "%q is not UTF-8, which an agent's file cannot hold", text)
		}
	}
	return nil
}

func (r Request) editServer(d *document, a agent) {
	at := func(keys ...string) []string { return append([]string{a.section, serverName}, keys...) }
	if r.Remove {
		d.remove(at())
		return
	}
	remote := d.get(at("url")) != nil || d.get(at("httpUrl")) != nil
	entry := a.entry(r.Binary, append([]string{"mcp"}, r.Flags...))
	settings := map[string]string{}
	if d.get(at()) == nil {
		settings[toolOutput] = "compact"
	}
	maps.Copy(settings, r.Env)
	var env fields
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		env = append(env, field{name, settings[name]})
	}
	if len(env) > 0 {
		entry = append(entry, field{a.envKey, env})
	}
	if remote {
		for _, key := range remoteKeys {
			d.remove(at(key))
		}
	}
	d.merge(at(), entry)
}

// leftover passes over secrets, which only the user can have put there.
func (r Request) leftover(d *document, a agent) []string {
	env, _ := d.get([]string{a.section, serverName, a.envKey}).(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(env)), func(name string) bool {
		_, given := r.Env[name]
		return given || name == toolOutput || !strings.HasPrefix(name, "MEMWEIR_") || secretName.MatchString(name)
	})
}
