package cli

import "testing"

func TestWorkingFromTheCommandLine(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Billing runs on 16", "--metadata", `{"section": "Ops\u001b[2J", "subsection": "Databases"}`)
		m.ok("update", "1", "Billing runs on 17")
		m.ok("absorb", "--type", "todo", "Tune billing")
		contains(t, m.ok("section", "Law"), "created     #4  Law")
		contains(t, m.ok("section", "Law"), "unchanged   #4")

		contains(t, m.ok("digest", "billing"), "memory      #2", "history     #1", "the live version is #2", "todo        #3", "[open] Tune billing")
		lacks(t, m.ok("digest", "billing", "--no-lineage", "--hops", "0"), "history")
		tree, note := m.exits(exitOK, "hierarchy")
		contains(t, tree+note, "Law (1)\n  #4  Law\nOps\\x1b[2J (1)\n  Databases (1)\n    #2  Billing runs on 17\n", "1 memory without a place")
		lacks(t, m.ok("hierarchy", "Law"), "Ops")

		contains(t, m.ok("close", "3", "--reason", "done"), "closed      #3", "close 3 --reopen")
		contains(t, m.ok("close", "3"), "it is already closed")
		contains(t, m.ok("list", "--type", "todo"), "closed")
		contains(t, m.ok("close", "3", "--reopen"), "reopened    #3")
		m.fails(exitUsage, "bad_request", "no todo or issue", "close", "2")

		contains(t, m.ok("boost", "2"), "its boost is 0.5")
		contains(t, m.ok("list", "-n", "1"), "#2 is boosted by 0.5")
		contains(t, m.ok("boost", "2", "--by", "-0.5"), "lowered", "its boost is 0\n")
		contains(t, m.ok("history", "2"), "#2 had its boost changed from 0.5 to 0")
		m.fails(exitUsage, "bad_request", "from -100 to 100", "boost", "2", "--by", "NaN")
	})
}
