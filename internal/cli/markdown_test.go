package cli

import (
	"strings"
	"testing"
)

func (m *machine) merge(markdown string) string {
	m.t.Helper()
	return m.ok("import", m.file("note.md", []byte(markdown)), "--strategy", "merge")
}

func TestHeadingsAndLeadInsAreSearchedAndShown(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel()
		m.merge("## Staging\n\n- Restarts every night\n\n## Production\n\n- Restarts every Sunday")
		m.merge("# Rules\n\nNever do these:\n\n- Push to main\n- Skip the tests")
		for _, command := range []string{"search", "context"} {
			contains(t, m.ok(command, "-n", "1", "when does staging restart"), "Staging: Restarts every night")
			contains(t, m.ok(command, "-n", "1", "push to main"), "Rules: Never do these: Push to main")
			contains(t, m.ok(command, "-n", "2", "what should I never do"), "Push to main", "Skip the tests")
		}
		contains(t, m.ok("list"), "Production: Restarts every Sunday")
		contains(t, m.ok("get", "1"), "heading   Staging")
	})
}

func TestScrapsAndFrontMatter(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		contains(t, m.merge("# Trips\n\n**Places:**\n\n- Lisbon in May\n\n![[Map.base]]"), "Imported 1 memory")
		m.merge("---\ntitle: Boiler service\ntags: [home, heating]\ncreated: 2024-02-10\nfirm: Hale\n---\n\nThe engineer replaced the valve.")
		for _, command := range []string{"list -t heating", "list --to 2024-12-31", `list --metadata {"firm":"Hale"}`, "search boiler"} {
			shown := m.ok(strings.Fields(command)...)
			contains(t, shown, "Boiler service: The engineer replaced the valve.")
			lacks(t, shown, "Lisbon")
		}
		contains(t, m.merge("---\ntitle: Porto\nrating: 7\ntags: [places]\n---"), "Imported 1 memory")
		contains(t, m.ok("list", "-t", "places"), "rating: 7")
		contains(t, m.merge("---\ntitle: [Broken\n---\n\nThe roof leaks."), "Imported 1 memory", "cannot be parsed")
		contains(t, m.merge("---\n\n![[Map.base]]"), "Imported 0 memories", "no text to remember")
	})
}
