package cli

import "testing"

func TestEntitiesAreListedAndWalked(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Ana Lima owns PAY-123\x1b[2J")
		m.ok("absorb", "The cause of PAY-123 is in src/tax.go")
		contains(t, m.ok("entities"), "ticket", "PAY-123", "Ana Lima", "src/tax.go")
		contains(t, m.ok("entities", "-n", "1", "--cursor", "1"), "Ana Lima")
		found := m.ok("entities", "ana", "lima")
		contains(t, found, "Ana Lima (name, 1 memory)", "#1  Ana Lima owns")
		lacks(t, found, "\x1b", "tax.go")
		contains(t, m.ok("entities", "--name", "pay-123"), "#1", "#2")
		contains(t, m.ok("graph", "Ana", "Lima", "--depth", "4"), "mentions src/tax.go")
		lacks(t, m.ok("graph", "--memory", "#1", "--depth", "1"), "tax.go", "\x1b")
		contains(t, m.ok("graph", "-n", "2", "--json"), `"truncated"`)
		m.fails(exitUsage, "bad_request", "depth", "graph", "--depth", "0")
		m.fails(exitUsage, "bad_request", "kind", "entities", "--kind", "person")
	})
}
