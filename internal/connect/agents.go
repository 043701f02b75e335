package connect

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

const claudeCode, codex = "claude-code", "codex"

// A Machine says where a user's files are.
type Machine struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
}

// An agent is an application that starts MCP servers, and how it lists them.
type agent struct {
	name        string
	userFile    func(Machine) string
	projectFile string // "" if it has none
	section     string
	kind        string // the entry's "type", if it has one
	envKey      string
	oneCommand  bool // the arguments go in "command"
}

var agents = []agent{
	{name: claudeCode, section: "mcpServers", kind: "stdio", envKey: "env", projectFile: ".mcp.json",
		userFile: func(m Machine) string { return filepath.Join(m.dir("CLAUDE_CONFIG_DIR", ""), ".claude.json") }},
	{name: claudeDesktop, section: "mcpServers", envKey: "env", userFile: desktopFile},
	{name: codex, section: "mcp_servers", envKey: "env", projectFile: ".codex/config.toml",
		userFile: func(m Machine) string { return filepath.Join(m.dir("CODEX_HOME", ".codex"), "config.toml") }},
	{name: "cursor", section: "mcpServers", envKey: "env", projectFile: ".cursor/mcp.json",
		userFile: func(m Machine) string { return filepath.Join(m.Home, ".cursor", "mcp.json") }},
	{name: "gemini", section: "mcpServers", envKey: "env", projectFile: ".gemini/settings.json",
		userFile: func(m Machine) string { return filepath.Join(m.dir("GEMINI_CLI_HOME", ""), ".gemini", "settings.json") }},
	{name: "opencode", section: "mcp", kind: "local", envKey: "environment", oneCommand: true, projectFile: "opencode.json",
		userFile: func(m Machine) string {
			return filepath.Join(m.dir("XDG_CONFIG_HOME", ".config"), "opencode", "opencode.json")
		}},
	{name: "vscode", section: "servers", kind: "stdio", envKey: "env", projectFile: ".vscode/mcp.json",
		userFile: func(m Machine) string { return filepath.Join(m.configDir(), "Code", "User", "mcp.json") }},
}

var aliases = map[string]string{"claude": claudeCode, "gemini-cli": "gemini", "vs-code": "vscode"}

func findAgent(name string) (agent, error) {
	var names []string
	wanted := strings.ToLower(name)
	for _, a := range agents {
		if a.name == cmp.Or(aliases[wanted], wanted) {
			return a, nil
		}
		names = append(names, a.name)
	}
	return agent{}, memory.Invalid("agent", "must be one of %s, not %q", strings.Join(names, ", "), name)
}

// dir is the folder that a variable names, or else one in the home directory.
func (m Machine) dir(variable, inHome string) string {
	if dir := m.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(m.Home, inHome)
}

func (m Machine) configDir() string {
	switch m.OS {
	case "windows":
		return m.dir("APPDATA", "AppData/Roaming")
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	}
	return m.dir("XDG_CONFIG_HOME", ".config")
}

// file returns where the agent lists its servers: for one project, or for the user if that is "".
func (a agent) file(m Machine, projectDir string) (string, error) {
	path := a.userFile(m)
	if projectDir != "" {
		if a.projectFile == "" {
			return "", memory.Invalid("--project-file", "%s has only a file for the user", a.name)
		}
		path = filepath.Join(projectDir, filepath.FromSlash(a.projectFile))
	}
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("cannot find the settings of %s, because this user has no home directory", a.name)
	}
	if _, err := os.Stat(path + "c"); err == nil && a.name == "opencode" {
		path += "c"
	}
	return path, nil
}

// entry returns the fields that start the server, but for its environment.
func (a agent) entry(binary string, args []string) (entry fields) {
	if a.kind != "" {
		entry = fields{{"type", a.kind}}
	}
	if a.oneCommand {
		return append(entry, field{"command", append([]string{binary}, args...)})
	}
	return append(entry, field{"command", binary}, field{"args", args})
}
