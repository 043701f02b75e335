package memory

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The types of a document's memories. Without Memory.Document they are plain metadata.
const (
	TypeDocumentRoot     = "document_root"
	TypeDocumentFragment = "document_fragment"
)

// ReasonWikiLink marks a references link that a fragment's text makes.
const ReasonWikiLink = "a wiki link"

// IsRoot reports whether the memory stands for a whole document, whose text is its attachment.
func (m *Memory) IsRoot() bool { return m.Document != "" && m.Type() == TypeDocumentRoot }

// IsFragment reports whether the memory is a passage of a document.
func (m *Memory) IsFragment() bool { return m.Document != "" && !m.IsRoot() }

// Place says where a text stood: its heading, after the name of its document's file unless the heading has that.
func Place(documentKey, heading string) string {
	name := strings.TrimSuffix(path.Base(documentKey), path.Ext(documentKey))
	switch {
	case documentKey == "" || strings.Contains(strings.ToLower(heading), strings.ToLower(name)):
		return heading
	case heading == "":
		return name
	}
	return name + " > " + heading
}

// DocumentWarnings tells a caller who gives a memory one of a document's types that this makes it no part of one.
func (m Metadata) DocumentWarnings() []string {
	if m.Type() != TypeDocumentRoot && m.Type() != TypeDocumentFragment {
		return nil
	}
	return []string{"this metadata.type is kept as plain data; only storing a document makes a root or a fragment"}
}

// fileName returns a line with the name of a fragment's file, unless its heading has that. It is many a note's only title.
func (m *Memory) fileName() string {
	if !m.IsFragment() {
		return ""
	}
	if name := path.Base(NotePath(m.Document)); !strings.Contains(strings.ToLower(m.Metadata.Heading()), name) {
		return "\n" + name
	}
	return ""
}

// WikiLinks returns the notes that a fragment links to, as NotePath spells them.
func (m *Memory) WikiLinks() (paths []string) {
	if !m.IsFragment() || !strings.Contains(m.Metadata.text, `"wiki_links":`) {
		return nil
	}
	names, _ := m.Metadata.Fields()["wiki_links"].([]any)
	for _, name := range names {
		paths = append(paths, NotePath(asText(name)))
	}
	return paths
}

// NotePath returns a document's key, or a wiki link's target, without its letter case, Unicode form and extension.
func NotePath(key string) string {
	key = strings.ToLower(norm.NFC.String(strings.TrimSpace(key)))
	if extension := path.Ext(key); extension == ".md" || extension == ".markdown" {
		return strings.TrimSuffix(key, extension)
	}
	return key
}
