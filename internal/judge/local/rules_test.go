package local

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model"
)

func TestRules(t *testing.T) {
	long := strings.Repeat("The port is 80. ", 200)
	for _, c := range []struct {
		old, new string
		want     judge.Verdict
	}{
		{"Billing runs on PostgreSQL 16", "Billing runs on PostgreSQL 18", judge.Conflicts},
		{"The user lives in Oslo", "The user lives in Buenos Aires", judge.Conflicts},
		{"Staging listens on port 8080", "Staging now listens on port 8443", judge.Conflicts},
		{"The cache is enabled", "The cache is not enabled", judge.Conflicts},
		{"Порт сервера: 8080", "Порт сервера: 9090", judge.Conflicts},
		{"数据库端口是 5432", "数据库端口是 5433", judge.Conflicts},
		{"The user prefers dark mode.", "the user prefers dark mode", judge.Duplicate},
		{"Staging listens on 8080", "Production listens on 9090", judge.Unrelated},
		{"Server 1 is healthy.", "Server 2 is healthy.", judge.Unrelated},
		{"Backups run nightly", "Backups run nightly in Frankfurt", judge.Unrelated},
		{long + "It is open.", long + "It is shut.", judge.Unrelated},
	} {
		if got := Rules(judge.Pair{Old: c.old, New: c.new}); got.Verdict != c.want {
			t.Errorf("%.50q, then %.50q: %+v, want %s", c.old, c.new, got, c.want)
		}
	}
}

func TestTheGuardsOverruleAModelThatIsSure(t *testing.T) {
	replaces, same := model.Relation{Replaces: 1}, model.Relation{Same: 1}
	for _, c := range []struct {
		old, new string
		relation model.Relation
		want     judge.Verdict
	}{
		{"The port is 80", "It listens on 90", replaces, judge.Replaces},
		{"The port is 80", "Is the port 90?", replaces, judge.Conflicts},
		{"The port is 80", "It listens on 90", model.Relation{Replaces: 1, Partial: true}, judge.Conflicts},
		{"mail-worker has 2 replicas", "The sync-worker has 6 replicas", replaces, judge.Unrelated},
		{"mail-worker sends the digest", "sync-worker sends it in place of mail-worker", replaces, judge.Replaces},
		{"node-18 is the runtime", "node-20 is the runtime", replaces, judge.Replaces},
		{"golang-migrate runs the migrations", "atlas-cli runs the migrations", replaces, judge.Replaces},
		{"Rotated the keys on 2 March", "Rotated the keys on 9 May", replaces, judge.Unrelated},
		{"Moved the launch from 2 March", "Moved the launch from 2 March to 9 May", replaces, judge.Replaces},
		{"The launch is on 2 March", "The launch is on 9 May", replaces, judge.Replaces},
		{"Der Port ist 80", "Der Port ist 90", model.Relation{Replaces: 1, Foreign: true}, judge.Conflicts},
		{"Anke mag Jazz", "Anke hört gern Jazz", model.Relation{Same: 1, Foreign: true}, judge.Unrelated},
		{"Анна любит джаз", "Анна любит рок", replaces, judge.Conflicts},
		{"There are 2 replicas of 1,500 GB", "Two replicas hold 1500GB", same, judge.Duplicate},
		{"No deploys on Friday at 17:00", "Fridays at 17 are closed to Ana's deploys", same, judge.Restates},
		{"Logs are kept", "Logs are kept for 30 days", same, judge.Restates},
		{"The config is in a file", "The config is in app/config.yml", same, judge.Restates},
		{"Logs are kept 14 days", "Logs stay for 41 days", same, judge.Unrelated},
		{"The offset is -5", "The offset equals 5", same, judge.Unrelated},
		{"It is written in C++", "The language is C#", same, judge.Unrelated},
		{"Reviews go to Hanna", "Anna gets the reviews from Hal", same, judge.Unrelated},
		{"Hanna likes jazz a lot", "Anna likes jazz", same, judge.Unrelated},
		{"Anna reports to Bob", "Bob reports to Anna", same, judge.Unrelated},
		{"Logs are kept", "Logs stay", model.Relation{Same: 1, Partial: true}, judge.Unrelated},
		{"Logs are kept", "Logs are kept for good", model.Relation{Fuller: 1}, judge.Restates},
	} {
		got := verdict(judge.Pair{Old: c.old, New: c.new}, c.relation)
		if got.Verdict != c.want || got.Verdict == judge.Unrelated && got.Doubt == 0 {
			t.Errorf("%q, then %q: %+v, want %s", c.old, c.new, got, c.want)
		}
	}
}

func TestAFactWithANewNumberIsNeverSkipped(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("the port is 80 v1.2 Ana 5% 3pm, of. two")), 1, 8)
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`[v$#(]?[1-9][0-9]{3,5}(ms|%|\.|,)?`).Draw(t, "number")
		old := strings.Join(words.Draw(t, "old"), " ")
		pair := judge.Pair{Old: old, New: old + " " + number + " " + strings.Join(words.Draw(t, "more"), " ")}
		if got := verdict(pair, model.Relation{Same: 1}); got.Verdict == judge.Duplicate {
			t.Fatalf("%+v: %+v", pair, got)
		}
	})
}

// A tiring model answers one pass, and then fails.
type tiring struct{ passes *int }

func (tiring) Await(context.Context) error { return nil }

func (m tiring) Relate(_ context.Context, pairs []model.Notes) ([]model.Relation, error) {
	if *m.passes++; *m.passes > 1 {
		return nil, errors.New("out of time")
	}
	return make([]model.Relation, len(pairs)), nil
}

func TestWhatTheModelDidNotReadIsProvisional(t *testing.T) {
	pairs := make([]judge.Pair, pairsPerPass+1)
	for i := range pairs {
		pairs[i] = judge.Pair{Old: "The port is 80", New: "The port is 90"}
	}
	answers, calls := Learned{tiring{new(int)}}.Judge(t.Context(), pairs)
	if read, left := answers[pairsPerPass-1], answers[pairsPerPass]; calls != 1 || read.Provisional || !left.Provisional || left.Verdict != judge.Conflicts {
		t.Errorf("%d calls; the last that it read: %+v; the next: %+v", calls, read, left)
	}
}

func FuzzRules(f *testing.F) {
	f.Add("The user's port is 1,500.25", "I'm at 10:00 in C++ 数据")
	f.Fuzz(func(t *testing.T, old, new string) {
		pair := judge.Pair{Old: old, New: new}
		if got := Rules(pair); got.Reason == "" || got.Verdict == judge.Replaces || got.Verdict == judge.Restates {
			t.Errorf("the rules say %+v", got)
		}
		if got := verdict(pair, model.Relation{Same: 1}); got.Reason == "" {
			t.Errorf("the guards say %+v", got)
		}
	})
}
