package cli

import "testing"

func TestForeignExpiryImportsWhereExpiryIsOff(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		contains(t, m.ok("import", importFixtures+"mem0-page.json", "--strategy", "merge"), "Imported 3", "3 of 250", "marked stale")
		live := m.ok("list")
		contains(t, live, "season ticket", "Likes tea")
		lacks(t, live, "Lisbon")
		contains(t, m.ok("import", importFixtures+"mem0-page.json", "--strategy", "merge"), "Imported 0")
	})
}
