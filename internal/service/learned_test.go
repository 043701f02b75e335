package service_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/store"
)

// A lateModel is the real judge's model, which a test can hold back.
type lateModel struct {
	*model.Judge
	missing atomic.Bool
}

func (m *lateModel) Await(ctx context.Context) error {
	if m.missing.Load() {
		return model.ErrUnavailable
	}
	return m.Judge.Await(ctx)
}

func learnedClient(t *testing.T) (client, *lateModel) {
	m := &lateModel{Judge: modeltest.Judge(t)}
	return judgedClient(t, judge.Judges{Learned: local.Learned{Model: m}}), m
}

func (c client) recheck() api.Reviewed {
	c.Helper()
	reviewed, err := c.svc.Recheck(c.Context(), "default")
	c.check(err)
	return reviewed
}

func TestTheLearnedJudgeKeepsAStoreTrue(t *testing.T) {
	c, _ := learnedClient(t)
	c.remember("", "The nightly export is written to an FTP server", "The user likes jazz", "The user likes techno", "The team holds no meetings on Wednesdays")
	c.remember("", "The nightly export goes to an S3 bucket; the FTP server is gone")
	skipped := c.remember("", "Wednesday is the team's meeting-free day").Decisions[0]
	c.wantLive(5, 4, 3, 2)
	c.wantConflicts(0)

	history, err := try(c, api.GetHistory, api.HistoryRequest{ID: 1})
	c.check(err)
	gates := history.Decisions[slices.IndexFunc(history.Decisions, func(d memory.Decision) bool { return d.New == 5 && d.Old == 1 })].Gates
	if last := gates[len(gates)-1]; last.Verdict != "replaces" || last.Confidence < 0.5 || last.Confidence > 1 {
		t.Errorf("the judge's verdict is recorded as %+v", last)
	}
	copied := newClient(t, host.Options{})
	copied.importLines(store.Replace, c.export(false))
	if copiedHistory, err := try(c, api.GetHistory, api.HistoryRequest{ID: 1}); err != nil || !reflect.DeepEqual(copiedHistory.Decisions, history.Decisions) {
		t.Errorf("an export brings back %+v, %v", copiedHistory.Decisions, err)
	}
	c.restore(skipped.WordingID)
	c.wantLive(6, 5, 4, 3, 2)
}

func TestFactsAreJudgedAgainWhenTheModelArrives(t *testing.T) {
	c, m := learnedClient(t)
	m.missing.Store(true)
	result := c.remember("", oldPort, newPort, "The user likes jazz", "The user likes techno")
	if !result.Decisions[1].Provisional || c.recheck() != (api.Reviewed{}) {
		t.Errorf("without the model: %+v", result.Decisions)
	}
	c.wantLive(4, 3, 2, 1)
	c.wantConflicts(2)

	m.missing.Store(false)
	if got := c.recheck(); got != (api.Reviewed{Superseded: 1}) {
		t.Errorf("with it: %+v", got)
	}
	c.wantLive(4, 3, 2)
	c.wantConflicts(0)
	snapshot, err := c.store().Snapshot(c.Context())
	if c.check(err); len(snapshot.Rechecks()) > 0 {
		t.Error("a fact would be judged a third time")
	}
}

func TestOneCallSettlesANearMemory(t *testing.T) {
	unsure := judge.Judges{Local: func(judge.Pair) judge.Answer { return judge.Answer{Verdict: judge.Unrelated, Doubt: 0.1} }}
	for keep, live := range map[api.Keep][]int64{api.KeepNew: {3, 2}, api.KeepOld: {3, 1}, api.KeepBoth: {3, 2, 1}} {
		c := judgedClient(t, unsure)
		if near := c.remember("", oldPort, newPort, "Bananas ripen faster in a paper bag").Decisions[1].Near; !slices.Equal(near, []api.Side{{ID: 1, Content: oldPort}}) {
			t.Fatalf("near: %v", near)
		}
		c.wantConflicts(0)
		resolve := func(other int64) (api.Change, error) {
			return try(c, api.Resolve, api.ResolveRequest{ID: 2, OtherID: other, Keep: keep})
		}
		c.changed(resolve(1))
		c.wantLive(live...)
		for _, other := range []int64{1, 3} { // one is settled, and the other was never near
			if _, err := resolve(other); !errors.Is(err, api.ErrNotFound) {
				t.Errorf("keep %s, with #%d: %v", keep, other, err)
			}
		}
	}
}

func TestDatesGoByWhenAThingOccurred(t *testing.T) {
	c := judgedClient(t, always(judge.Conflicts))
	c.remember("", newPort)
	c.remember(`{"occurred_at":"2021-02-01"}`, oldPort)
	if odd := c.remember(`{"occurred_at":"last spring"}`, "Bananas ripen faster in a paper bag").Decisions[0]; len(odd.Warnings) != 1 {
		t.Errorf("a time that cannot be read gives the warnings %q", odd.Warnings)
	}
	c.wantFirst("which port does billing listen on", newPort)
	year := time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)
	c.wantListed(api.ListRequest{Limit: 10, Filter: api.Filter{To: year}}, 1, 2)
	c.wantListed(api.ListRequest{Limit: 10, Filter: api.Filter{From: year}}, 2, 3, 1)
	c.wantListed(api.ListRequest{Limit: 10, Filter: api.Filter{AsOf: year}}, 0)
	must(c, api.Resolve, api.ResolveRequest{ID: 1, OtherID: 2, Keep: api.KeepNew})
	c.wantLive(3, 1)
}
