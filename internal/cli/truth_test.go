package cli

import "testing"

func TestAnOlderFactToldLaterGoesIntoHistory(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel()
		m.ok("absorb", "Billing runs on PostgreSQL 18")
		contains(t, m.ok("absorb", "--at", "2021-02-01", "Billing runs on PostgreSQL 12"), "goes into history behind #1")
		lacks(t, m.ok("list"), "PostgreSQL 12")
		contains(t, m.ok("list", "--all", "--to", "2021-12-31"), "PostgreSQL 12")
		contains(t, m.ok("history", "1"), "PostgreSQL 12", "replaces", "% sure")
		m.fails(exitUsage, "bad_request", "--at", "absorb", "--at", "01/02/2021", "A fact")
	})
}

func TestDuplicatesComeWithTheCommandThatMergesThem(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel()
		m.env["MEMWEIR_JUDGE"] = "none"
		m.ok("absorb", "Backups go to cold storage every night", "Every night the backups go to cold storage")
		contains(t, m.ok("absorb", "--dedup-threshold", "0.9", "The backups go to cold storage each night"), "skipped")
		contains(t, m.ok("duplicates"), "memweir merge 1 2")
		contains(t, m.ok("merge", "1", "2", "--text", "Backups go to cold storage nightly"), "#3", "supersedes #1, #2")
		lacks(t, m.ok("duplicates"), "merge")
	})
}

func TestAMergeOfDifferentClaimsIsRefused(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "--claim-key", "db", "Billing runs on PostgreSQL")
	m.ok("absorb", "--claim-key", "cache", "Billing caches in Redis")
	m.fails(exitFailure, "conflict", "claim_key", "merge", "1", "2")
}

func TestAPackAndADigestDateAFactByWhenItOccurred(t *testing.T) {
	m := newMachine(t)
	m.ok("absorb", "--at", "2023-05-08", "The kiln was fired")
	m.ok("absorb", "--at", "9999-12-31T23:59:59-12:00", "A kiln cools at last")
	contains(t, m.ok("context", "kiln", "--json"), "cools")
	contains(t, m.ok("context", "kiln"), "2023-05-08")
	contains(t, m.ok("digest", "kiln"), "2023-05-08")
}
