package cli

import (
	"testing"

	"github.com/memweir/memweir/internal/hook"
)

func TestTheStopHookBlocksOnlyForCodex(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for input, want := range map[string][2]string{
			`{"session_id": "a"}`: {`"additionalContext":"Before`, "decision\""}, `{"session_id": "a", "turn_id": "t"}`: {`"decision":"block"`, "hookSpecificOutput"},
		} {
			m, output := m.another(), ""
			m.stdin = input
			for range hook.CaptureTurns {
				output = m.ok("hook", "stop")
			}
			contains(t, output, want[0])
			lacks(t, output, want[1])
		}
	})
}
