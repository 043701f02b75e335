package cli

import "testing"

func TestTheStopHookBlocksOnlyForCodex(t *testing.T) {
	for input, want := range map[string][2]string{
		`{"session_id": "a"}`: {`"additionalContext":"Before`, "decision\""}, `{"session_id": "a", "turn_id": "t"}`: {`"decision":"block"`, "hookSpecificOutput"},
	} {
		m, output := newMachine(t), ""
		m.stdin = input
		for range captureTurns {
			output = m.ok("hook", "stop")
		}
		contains(t, output, want[0])
		lacks(t, output, want[1])
	}
}
