package cli

import "testing"

func TestMinutesAndMonthsWorkEverywhere(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for _, age := range []string{"3min", "3mo"} {
			m := m.another()
			m.env["MEMWEIR_ALLOW_TTL"], m.env["MEMWEIR_MAX_STALENESS"], m.env["MEMWEIR_LLM_TIMEOUT"] = "1", age, age
			m.ok("absorb", "--ttl", age, "A passing fact")
			m.ok("sweep", "--older-than", age, "--undo-window", age)
			contains(t, m.ok("list", "--from", age), "A passing fact")
		}
	})
}

func TestAChangeOfLifetimeSurvivesAnExport(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_ALLOW_TTL"] = "1"
		m.ok("absorb", "--ttl", "1h", "A passing fact")
		m.ok("absorb", "--ttl", "2h", "A passing fact")
		m.stdin = m.ok("export")
		m.ok("import", "-", "--strategy", "replace")
		contains(t, m.ok("history", "1"), "its lifetime changed", "and now expires at")
	})
}
