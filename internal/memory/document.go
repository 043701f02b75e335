package memory

// The types of a document's memories. Without Memory.Document they are plain metadata.
const (
	TypeDocumentRoot     = "document_root"
	TypeDocumentFragment = "document_fragment"
)

// IsRoot reports whether the memory stands for a whole document, whose text is its attachment.
func (m *Memory) IsRoot() bool { return m.Document != "" && m.Type() == TypeDocumentRoot }

// IsFragment reports whether the memory is a passage of a document.
func (m *Memory) IsFragment() bool { return m.Document != "" && !m.IsRoot() }
