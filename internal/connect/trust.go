package connect

// TrustNote says where the agent ignores the entry until the user trusts the folder, or is "".
func (r Request) TrustNote() string {
	a, err := findAgent(r.Agent)
	switch {
	case err != nil || r.Remove:
	case a.name == "gemini":
		return "Where folder trust is on, gemini starts no MCP server in an untrusted folder: trust each one that you work in."
	case a.name == "codex" && r.ProjectDir != "":
		return "codex reads a project's .codex folder only once you trust the project."
	}
	return ""
}
