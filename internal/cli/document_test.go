package cli

import (
	"encoding/json"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

func TestDocumentsAreListedReadAndDeleted(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		const first, second = "\ufeff# Tea\r\n\r\nIt is at four. \x1b[2J", "# Tea\n\nIt is at five.\n"
		m.env["MEMWEIR_TOOL_PROFILE"] = "full"
		for _, text := range []string{first, second} {
			arguments, _ := json.Marshal(map[string]string{"document_key": "tea.md", "content": text, "project": "house"})
			m.callTool("memory_store_document", string(arguments))
		}
		contains(t, m.ok("document"), "#1 ", "house", "tea.md")
		if latest, earlier := m.ok("document", "get", "tea.md"), m.ok("document", "get", "tea.md", "--version", "1"); latest != second || earlier != first {
			t.Errorf("got %q and %q", latest, earlier)
		}
		contains(t, m.ok("stats"), "documents   1\n")
		m.fails(1, "protected_fragment", "change the file", "delete", "3")
		contains(t, m.ok("document", "delete", "tea.md"), "its 1 fragment", "restore 1")
		m.fails(1, "not_found", "tea.md", "document", "get", "tea.md")
		m.ok("restore", "1")
		if listed := decode[api.Documents](t, m.ok("document", "list", "-p", "house", "--json")); listed.Total != 1 || listed.Documents[0].Version != 2 {
			t.Errorf("got %+v", listed)
		}
		contains(t, m.ok("purge", "1"), "2 fragments went with it")
	})
}
