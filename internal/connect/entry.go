package connect

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
)

// reference is ${NAME} or ${NAME:-default}, which Claude Code fills in from its own environment.
var reference = regexp.MustCompile(`\$\{\w+(:-[^}]*)?\}`)

// EntryEnv returns the environment that a file of Claude Code or Codex gives the server, so that the hooks share its settings.
func EntryEnv(path string, getenv func(string) string) (map[string]string, error) {
	given, err := givenEnv(path)
	env := map[string]string{}
	for name, value := range given {
		if env[name], _ = value.(string); filepath.Ext(path) == ".toml" {
			continue
		}
		env[name] = reference.ReplaceAllStringFunc(env[name], func(found string) string {
			variable, fallback, _ := strings.Cut(found[2:len(found)-1], ":-")
			return cmp.Or(getenv(variable), fallback)
		})
	}
	return env, err
}

func givenEnv(path string) (env map[string]any, _ error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	// Claude Code's file can have megabytes of other things, which this skips. Every tool call waits for it.
	var file struct {
		Servers map[string]struct{ Env map[string]any } `json:"mcpServers"`
	}
	if json.Unmarshal([]byte(text), &file) == nil {
		return file.Servers[serverName].Env, nil
	}
	section := "mcpServers"
	if filepath.Ext(path) == ".toml" {
		section = "mcp_servers"
	}
	_, err = newChange(path, func(string) (string, error) { return text, nil }, func(d *document) {
		env, _ = d.get([]string{section, serverName, "env"}).(map[string]any)
	})
	return env, err
}
