package service_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/store"
)

// withEachJudge runs a test under the learned judge, and under the rules that stand in for it.
func withEachJudge(t *testing.T, test func(c client)) {
	t.Run("learned", func(t *testing.T) {
		c, _ := learnedClient(t)
		test(c)
	})
	t.Run("rules", func(t *testing.T) { test(judgedClient(t, judge.Judges{Local: local.Rules})) })
}

func (c client) scanAll(auto bool) {
	c.Helper()
	for c.scan(api.ScanRequest{Auto: auto}).Remaining > 0 {
		continue
	}
}

func TestAScanLeavesASoundFileAlone(t *testing.T) {
	for name, text := range map[string]string{
		"two headings":       "## Staging\n\n- The database runs on PostgreSQL 15\n\n## Production\n\n- The database runs on PostgreSQL 17",
		"one line twice":     "## Redis\n\n- Good, because it is simple\n\n## Files\n\n- Good, because it is simple",
		"newest entry first": "## 2026-05-02\n\n- The cache holds 4 GB\n\n## 2025-01-10\n\n- The cache holds 1 GB",
		"rows":               "| Service | Port |\n|-|-|\n| Billing | 8080 |\n| Search | 8081 |",
		"a guide": "# Build\n\n1. Load the config (line 12)\n2. Check the config (lines 14-30)\n3. Write the config cache (lines 32-40)\n\n" +
			"# Commands\n\n- Run unit tests: make test\n- Run unit tests with coverage: make cover\n- Unit tests do not need Docker",
	} {
		t.Run(name, func(t *testing.T) {
			withEachJudge(t, func(c client) {
				written := c.importLines(store.Merge, text).Written
				for _, auto := range []bool{false, true} {
					c.scanAll(auto)
					c.wantConflicts(0)
				}
				if live := must(c, api.List, api.ListRequest{Limit: 10}).Total; live != written || live < 2 {
					c.Errorf("%d of %d are live", live, written)
				}
			})
		})
	}
}

func TestAFileThatContradictsItselfIsFlaggedWhateverItsOrder(t *testing.T) {
	for _, text := range []string{
		"# Database\n\n- The database runs on PostgreSQL 17\n- The database runs on PostgreSQL 15",
		"# Setup\n\n- Unit tests need Docker\n\n# Commands\n\n- Unit tests do not need Docker",
	} {
		c, _ := learnedClient(t)
		c.importLines(store.Merge, text)
		c.scanAll(true)
		c.wantConflicts(1)
		c.wantLive(2, 1)
	}
}

func TestALaterMergeOfASectionIsNews(t *testing.T) {
	c, _ := learnedClient(t)
	c.importLines(store.Merge, "## Staging\n\n- The database runs on PostgreSQL 15")
	c.importLines(store.Merge, "## Production\n\n- The database runs on PostgreSQL 16")
	c.importLines(store.Merge, "## Staging\n\n- The database runs on PostgreSQL 17")
	c.scanAll(true)
	c.wantLive(3, 2)
	c.wantConflicts(0)
}

func TestOnlyAnotherHeadingMakesTheSameLineAnotherFact(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember("", "Closed on Sundays")
	for _, step := range []struct {
		text    string
		written int
	}{{"## Redis\n- It is simple", 1}, {"## Files\n- It is simple", 1}, {"## Files\n- It is simple.", 0}, {"- It is simple", 0}, {"# Shop\n- Closed on Sundays", 0}} {
		if written := c.importLines(store.Merge, step.text).Written; written != step.written {
			t.Errorf("%q wrote %d", step.text, written)
		}
	}
	c.remember("", "It is simple")
	c.remember(`{"heading_path":["Files"]}`, "It is simple")
	c.remember(`{"heading_path":["Paper"]}`, "It is simple")
	c.wantLive(4, 3, 2, 1)

	copied := newClient(t, host.Options{})
	copied.importLines(store.Merge, c.export(false))
	copied.wantLive(4, 3, 2, 1)
}

func TestEveryWriteEmbedsTheHeading(t *testing.T) {
	c := newClient(t, host.Options{Embedder: modeltest.Embedder(t)})
	c.importLines(store.Merge, "# Staging\n- Restarts nightly\n- One\n- Two\n- Three")
	c.changed(c.update(api.UpdateRequest{ID: 2, Content: new("Restarts nightly")}))
	c.changed(try(c, api.Merge, api.MergeRequest{IDs: []int64{3, 4}, Content: new("Restarts nightly")}))
	c.absorb(api.AbsorbRequest{Facts: []string{"Restarts nightly"}, Filing: api.Filing{Project: "web", Metadata: memory.StoredMetadata(`{"heading_path":["Staging"]}`)}})
	hits := c.search("Staging: Restarts nightly", api.Filter{}).Results
	for _, hit := range hits {
		if *hit.Cosine < 0.99 || len(hits) != 4 {
			t.Errorf("of %d hits, #%d has the cosine %v", len(hits), hit.ID, *hit.Cosine)
		}
	}
}

func TestANotesTagsAndFieldsStopNoImport(t *testing.T) {
	allowed, _ := memory.ParseTagPolicy("home")
	c := newClient(t, host.Options{Tags: allowed})
	report := c.importLines(store.Merge, "---\ntags: [home, heating]\nproject: No Name\nimport_attempt: 1\n---\nThe valve is new. #diy")
	if page := must(c, api.List, api.ListRequest{Limit: 1}); strings.Join(page.Memories[0].Tags, " ") != "home" || page.Memories[0].Project != "" ||
		!strings.Contains(strings.Join(report.Notes, "\n"), "allowlist lacks, which are left out: 2") {
		t.Errorf("got %+v, with the notes %q", page.Memories[0], report.Notes)
	}
}
