package connect

import (
	"path/filepath"
	"slices"
)

// TrustNotes say what the agent ignores of the changes until the user trusts it.
func (r Request) TrustNotes(changes []Change) (notes []string) {
	a, err := findAgent(r.Agent)
	switch {
	case err != nil || r.Remove:
		return nil
	case a.name == "gemini":
		notes = append(notes, "Where folder trust is on, gemini starts no MCP server in an untrusted folder: trust each one that you work in.")
	case a.name == codex && r.ProjectDir != "":
		notes = append(notes, "codex reads a project's .codex folder only once you trust the project.")
	}
	if slices.ContainsFunc(changes, func(c Change) bool { return filepath.Base(c.Path) == codexHooks && c.Needed() }) {
		notes = append(notes, "codex skips a new or changed hook until you trust it: start codex, and review them under /hooks.")
	}
	return notes
}
