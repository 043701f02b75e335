package cli

import "testing"

func TestReadsTakeOperatorsAndNameANearProject(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "-p", "shop-web", "--metadata", `{"priority": 5}`, "Fix the login page")
		for _, command := range [][]string{{"search", "login"}, {"context", "login"}, {"list"}} {
			_, stderr := m.exits(exitOK, append(command, "-p", "shop_web")...)
			contains(t, stderr, "Did you mean shop-web?")
			contains(t, m.ok(append(command, "-p", "shop_web", "--json")...), `"note"`, "Did you mean shop-web?")
			contains(t, m.ok(append(command, "--metadata", `{"priority": {"gte": 3}}`)...), "login page")
		}
	})
}
