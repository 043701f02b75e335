package cli

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCommandsShowTheMatchAndSayWhenThereIsNone(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		long := strings.Repeat("The team went over the open tickets and nothing stood out. ", 20) + "The spare key is in the blue locker."
		m.ok("absorb", long)
		for _, command := range []string{"search", "context"} {
			contains(t, m.ok(command, "where is the spare key"), "blue locker")
			_, stderr := m.exits(exitOK, command, "team banana bread recipe flour oven")
			contains(t, stderr, "Nothing clearly matches")
			stdout, stderr := m.exits(exitOK, command, "--only-relevant", "team banana bread recipe flour oven")
			contains(t, stderr, "No memory matches")
			lacks(t, stdout, "tickets")
		}
		text := m.ok("context", "spare key", "--format", "text", "--budget", "400", "--budget-tokens", "5000")
		if contains(t, text, "blue locker", "Cut: #1."); utf8.RuneCountInString(strings.TrimSpace(text)) > 400 {
			t.Error(text)
		}
		_, stderr := m.exits(exitOK, "context", "spare key", "--format", "text", "--budget-tokens", "3")
		contains(t, stderr, "too small")
		m.fails(exitUsage, "bad_request", "format", "context", "--format", "yaml")
		contains(t, m.ok("list", "--ids", "1,2"), long)

		m.env["MEMWEIR_TOOL_OUTPUT"] = "compact"
		reply := m.callTool("memory_hybrid_search", `{"query":"spare key"}`)
		contains(t, reply, "blue locker", "Cut: #1.")
		lacks(t, reply, "structuredContent")
	})
}
