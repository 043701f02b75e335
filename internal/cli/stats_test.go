package cli

import (
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

func TestStats(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.inConflict()
		m.ok("absorb", "--type", "todo", "-t", "ops,evil\x1b[2J", "Water the tulips")
		m.ok("update", "3", "Water the roses")
		m.ok("absorb", "The lift is broken", "Tea is at four")
		m.ok("delete", "5")
		m.ok("purge", "6")
		contains(t, m.ok("stats"), "active      3 (0 stale, 3 without a vector)\nsuperseded  1\ndeleted     1 (0 expired)\npurged      1\nconflicts   1\n",
			"projects    team 2, (none) 1\n", "todo 1", `tags        evil\x1b[2J 1, ops 1`)
		if got := decode[api.Stats](t, m.ok("stats", "--json")); got.Store != "default" || got.Active != 3 || got.Projects["team"] != 2 || got.Ages["day"] != 3 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestStatsShowOnlyTheCommonestNames(t *testing.T) {
	counts := map[string]int{}
	for i := range 12 {
		counts[fmt.Sprint("tag", i)] = i
	}
	contains(t, commonest(counts), "tag11 11, tag10 10, ", "tag2 2, and 2 more")
}

func TestReadsFilterByAuthor(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Tulips need water")
		m.callTool("memory_absorb", `{"facts":["Tulips bloom in spring"]}`, m.asAgent("scout")...)
		for _, command := range [][]string{{"list"}, {"search", "tulips"}, {"context", "tulips"}} {
			scouts, mine := m.ok(append(command, "--author", "scout")...), m.ok(append(command, "--author", m.author())...)
			contains(t, scouts, "bloom")
			lacks(t, scouts, "water")
			contains(t, mine, "water")
			lacks(t, mine, "bloom")
		}
		if n := m.total("--author", "nobody"); n != 0 {
			t.Errorf("nobody has written %d memories", n)
		}
	})
}
