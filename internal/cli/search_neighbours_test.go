package cli

import (
	"fmt"
	"testing"
)

func TestAHitComesWithItsNeighbours(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for i, text := range []string{"Good morning", "My kettle leaks", "Since when?"} {
			m.ok("absorb", text, "--metadata", fmt.Sprintf(`{"type":"turn","thread":"chat","role":"user","name":"Ana","turn_position":%d}`, i+1))
		}
		contains(t, m.ok("search", "-n", "1", "--neighbours", "1", "My kettle leaks"), "before", "Ana: Good morning", "after", "Ana: Since when?")
		contains(t, fmt.Sprint(m.callTool("memory_hybrid_search", `{"query":"My kettle leaks","limit":1,"neighbours":1}`)), "before", "Good morning", "after", "Since when?")
	})
}
