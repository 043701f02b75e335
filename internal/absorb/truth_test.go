package absorb_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

// judging answers by "old>new", and calls every other pair unrelated.
func judging(answers map[string]judge.Answer, call absorb.Call) absorb.Call {
	call.Judge = func(p judge.Pair) judge.Answer {
		if answer, scripted := answers[p.Old+">"+p.New]; scripted {
			return answer
		}
		return judge.Answer{Verdict: judge.Unrelated}
	}
	return call
}

func verdicts(verdict judge.Verdict, pairs ...string) map[string]judge.Answer {
	answers := map[string]judge.Answer{}
	for _, pair := range pairs {
		answers[pair] = judge.Answer{Verdict: verdict, Reason: "scripted", Confidence: 0.95}
	}
	return answers
}

func (w *world) wantSuccessor(id, want int64) {
	w.Helper()
	if got := w.snapshot.Get(id).Successor(); got != want {
		w.Errorf("#%d is behind #%d, want #%d", id, got, want)
	}
}

func TestASkippedRestatementIsKeptInHistoryOnce(t *testing.T) {
	w, same := newWorld(t), verdicts(judge.Duplicate, "full>vague")
	w.absorb(at(say("", "full"), 0), "created #1")
	w.absorb(judging(same, at(say("", "vague"), 10)), "skipped #1")
	w.wantLive(1)
	w.wantSuccessor(2, 1)
	if d := w.last.Decisions[0]; d.New != 1 || d.Old != 2 || d.Gates[len(d.Gates)-1].Confidence != 0.95 {
		t.Errorf("the decision is %+v", d)
	}
	if w.absorb(judging(same, at(say("", "vague"), 10)), "skipped #1"); w.last.Len() != 0 {
		t.Errorf("saying it again wrote %+v", w.last)
	}
}

func TestAFullerRestatementSupersedesAndKeepsTheTags(t *testing.T) {
	w, tagged := newWorld(t), at(say("", "vague"), 0)
	tagged.Labels.Tags = []string{"ops"}
	w.absorb(tagged, "created #1")
	w.absorb(judging(verdicts(judge.Restates, "vague>full"), at(say("", "full"), 10)), "superseded #2 retires [1]")
	if tags := w.snapshot.Get(2).Tags; !slices.Equal(tags, []string{"ops"}) {
		t.Errorf("its tags are %q", tags)
	}
}

func TestTheWordingThatStaysHasTheLabelsOfBoth(t *testing.T) {
	for verdict, want := range map[judge.Verdict]string{judge.Restates: "superseded #2 retires [1]", judge.Duplicate: "skipped #1"} {
		w, first, second := newWorld(t), at(say(`{"ticket":"F1"}`, "a"), 0), at(say(`{"team":"pay"}`, "b"), 10)
		first.Labels.Tags, second.Labels.Tags = []string{"ops"}, []string{"finance"}
		w.absorb(first, "created #1")
		w.absorb(judging(verdicts(verdict, "a>b"), second), want)
		if live := w.snapshot.Latest(w.snapshot.Get(1)); len(live.Tags) != 2 || live.Metadata.String() != `{"team":"pay","ticket":"F1"}` {
			t.Errorf("after %s it has %+v", verdict, live.Labels)
		}
	}
}

func TestARuleForDuplicatesSkipsNoFactThatNamesItsTarget(t *testing.T) {
	for _, metadata := range []string{`{"claim_key":"k"}`, `{"supersedes":1}`} {
		w, call := newWorld(t), at(say(metadata, "b"), 1)
		w.absorb(at(say(strings.Replace(metadata, "supersedes", "n", 1), "a"), 0), "created #1")
		call.Similarity.Dedup = new(true)
		w.absorb(call, "superseded #2 retires [1]")
		w.wantLive(2)
	}
}

func TestARepeatOutranksTheFactsFromBeforeIt(t *testing.T) {
	for _, repeat := range []string{`{"occurred_at":"2000-09-01"}`, ``} {
		w := newWorld(t)
		w.absorb(at(say(`{"occurred_at":"2000-01-01"}`, "a"), 0), "created #1")
		w.absorb(at(say(repeat, "a"), 0), "skipped #1")
		w.absorb(judging(verdicts(judge.Replaces, "a>b", "b>a"), at(say(`{"occurred_at":"2000-05-01"}`, "b"), 10)), "linked #2")
		w.wantLive(1)
	}
}

func TestTheNewSideOfANearPairIsTheFactThatWasAbsorbed(t *testing.T) {
	w, doubt := newWorld(t), map[string]judge.Answer{"b>a": {Verdict: judge.Unrelated, Doubt: 0.2}}
	w.absorb(at(say("", "a"), 0), "created #1")
	w.absorb(judging(doubt, at(say(`{"occurred_at":"1999-02-01"}`, "b"), 10)), "linked #2 near #1")
	if near, open := w.snapshot.Near(1, 2); !open || near.New.ID != 2 {
		t.Errorf("got %+v, %v", near, open)
	}
}

func TestARestatementStaysBesideWhatItCannotStandInFor(t *testing.T) {
	veto := func(memory.Decision, *memory.Memory, *memory.Memory) []memory.GateVerdict {
		return []memory.GateVerdict{{Gate: "module", Module: "m", Verdict: absorb.VerdictVeto}}
	}
	for name, c := range map[string]struct {
		verdict judge.Verdict
		change  func(*absorb.Call)
	}{
		"it expires sooner":          {judge.Restates, func(c *absorb.Call) { c.ExpiresAt = c.Now.Add(time.Hour) }},
		"it has a claim key":         {judge.Duplicate, func(c *absorb.Call) { c.Labels.Metadata = memory.StoredMetadata(`{"claim_key":"k"}`) }},
		"a module vetoes a skip":     {judge.Duplicate, func(c *absorb.Call) { c.Modules = veto }},
		"a module vetoes the fuller": {judge.Restates, func(c *absorb.Call) { c.Modules = veto }},
	} {
		t.Run(name, func(t *testing.T) {
			w, call := newWorld(t), judging(verdicts(c.verdict, "a>b"), at(say("", "b"), 10))
			w.absorb(at(say("", "a"), 0), "created #1")
			c.change(&call)
			w.absorb(call, "linked #2 near #1")
			w.wantLive(1, 2)
		})
	}
}

func TestAFactThatReplacesOneMemoryIsNewsThoughItRepeatsAnother(t *testing.T) {
	w, answers := newWorld(t), verdicts(judge.Duplicate, "a>c")
	answers["b>c"] = judge.Answer{Verdict: judge.Replaces}
	w.absorb(at(say("", "a", "b"), 0, 5), "created #1; linked #2 near #1")
	w.absorb(judging(answers, at(say("", "c"), 10)), "superseded #3 retires [2]")
	w.wantLive(1, 3)
}

func TestWhichFactIsTheNewerGoesByWhenItOccurred(t *testing.T) {
	// Every call is made on 2001-09-09 at 01:46:40.
	for _, c := range []struct {
		first, second string
		live          int64
	}{
		{``, `{"occurred_at":"1999-02-01"}`, 1},
		{`{"occurred_at":"1999-02-01"}`, ``, 2},
		{`{"occurred_at":"2000-05-01T10:00:00Z"}`, `{"occurred_at":"2000-05-01T11:00:00+02:00"}`, 1},
		{`{"occurred_at":"1998-01-01"}`, `{"occurred_at":"1999-01-01"}`, 2},
		{`{"occurred_at":"1999-01-01"}`, `{"occurred_at":"1999-01-01"}`, 2},
		{``, `{"occurred_at":"2001-09-09"}`, 2}, // today
		{`{"occurred_at":"2030-01-01"}`, ``, 2}, // a plan does not outrank what is told later
		{``, `{"occurred_at":"last spring"}`, 2},
		{`{"claim_key":"k"}`, `{"claim_key":"k","occurred_at":"1999-02-01"}`, 1},
		{``, `{"occurred_at":"1999-02-01","supersedes":1}`, 2}, // the caller said so
	} {
		w, either := newWorld(t), verdicts(judge.Replaces, "a>b", "b>a")
		w.absorb(at(say(c.first, "a"), 0), "created #1")
		w.absorb(judging(either, at(say(c.second, "b"), 10)), map[int64]string{1: "linked #2", 2: "superseded #2 retires [1]"}[c.live])
		w.wantLive(c.live)
		w.wantSuccessor(3-c.live, c.live)
	}
}

func TestAnOlderFactIsJudgedAsTheOldOneAndToldOnce(t *testing.T) {
	w := newWorld(t)
	w.absorb(at(say("", "now", "other"), 0, 5), "created #1; linked #2 near #1")
	answers := verdicts(judge.Replaces, "then>now")
	answers["then>other"] = judge.Answer{Verdict: judge.Conflicts}
	late := judging(answers, at(say(`{"occurred_at":"1999-02-01"}`, "then"), 10))
	w.absorb(late, "linked #3")
	w.absorb(late, "skipped #3")
	w.wantLive(1, 2)
}

func TestTheThreeLikeliestDoubtsAreShown(t *testing.T) {
	w, answers := newWorld(t), map[string]judge.Answer{}
	w.absorb(at(say("", "a", "b", "c", "d"), 0, 0, 0, 0), "created #1; linked #2 near #1; linked #3 near #2; linked #4 near #3")
	for old, doubt := range map[string]float64{"a": 0.2, "b": 0.1, "c": 0.4, "d": 0.3} {
		answers[old+">e"] = judge.Answer{Verdict: judge.Unrelated, Doubt: doubt}
	}
	_, outcomes, err := absorb.Plan(w.snapshot, judging(answers, at(say("", "e"), 10)))
	if err != nil || !slices.Equal(outcomes[0].Near, []int64{3, 4, 1}) {
		t.Errorf("got %+v, %v", outcomes, err)
	}
}
