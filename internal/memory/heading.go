package memory

import "strings"

// headingOf joins metadata.heading_path, if that is a list of texts.
func headingOf(fields map[string]any) string {
	path, _ := fields["heading_path"].([]any)
	var titles []string
	for _, entry := range path {
		title, isText := entry.(string)
		if !isText {
			return ""
		}
		titles = append(titles, title)
	}
	return strings.Join(titles, " > ")
}

// Heading says where in a file the memory stood, as in "Runbook > Staging", or is "".
func (m Metadata) Heading() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.heading
}

// Passage is the text that is searched, embedded and judged: the content, under its heading.
// It is "" for a purged memory and for a document's root, which no search finds.
func (m *Memory) Passage() string {
	if m.Content == "" || m.IsRoot() {
		return ""
	}
	return m.Metadata.Passage(m.Content)
}

// Passage returns that of a memory with this metadata and that content.
func (m Metadata) Passage(content string) string {
	if heading := m.Heading(); heading != "" {
		return heading + ": " + content
	}
	return content
}
