// Package memweir has the types that both hooks of a module share. The hooks are in packages gate and project;
// a module exports those it imports. What it prints to stdout or stderr is its log.
package memweir

// Memory is a stored memory, or one about to be stored.
type Memory struct {
	Content   string         `json:"content"`
	Project   string         `json:"project"`
	Type      string         `json:"type"`
	Tags      []string       `json:"tags"`
	Metadata  map[string]any `json:"metadata"`
	Source    string         `json:"source"`
	CreatedAt string         `json:"created_at"` // RFC 3339
}
