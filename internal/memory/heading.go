package memory

import "strings"

// SourceMarkdown is the source of the memories that an import makes of Markdown.
const SourceMarkdown = "markdown"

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

// Heading says where in a file the memory stood, as in "Runbook > Staging", or who said a turn, or is "".
func (m Metadata) Heading() string {
	if m.keys == nil {
		return ""
	}
	return m.keys.heading
}

// HeadingsDiffer reports whether both memories have a heading, and not the same.
func HeadingsDiffer(a, b *Memory) bool {
	x, y := a.Metadata.Heading(), b.Metadata.Heading()
	return x != y && x != "" && y != ""
}

// SameFile reports whether one import made both memories of one Markdown file. Their ids then say nothing about their age.
func SameFile(a, b *Memory) bool {
	return a.Source == SourceMarkdown && b.Source == SourceMarkdown && a.CreatedAt.Equal(b.CreatedAt)
}

// Headed returns a text after its heading, to be shown. Of a heading with more than that many characters it keeps the end, which is the nearest.
func Headed(heading, text string, headingChars int) string {
	if runes := []rune(heading); len(runes) > headingChars {
		heading = "…" + string(runes[len(runes)-max(headingChars-1, 0):])
	}
	if heading == "" {
		return text
	}
	return strings.TrimSuffix(heading, ":") + ": " + text
}

// Passage is the text that is searched, embedded and judged: the content, under its heading.
// It is "" for a purged memory and for a document's root, which no search finds, and for a session or an observation.
func (m *Memory) Passage() string {
	if m.Content == "" || m.IsRoot() || m.IsActivity() {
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
