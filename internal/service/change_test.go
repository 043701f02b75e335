package service_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	batches "github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const (
	oldPort = "The billing service listens on port 8080"
	newPort = "The billing service listens on port 9090"
)

func always(verdict judge.Verdict) judge.Judges {
	return judge.Judges{Local: func(judge.Pair) judge.Answer { return judge.Answer{Verdict: verdict, Reason: "scripted"} }}
}

func judgedClient(t *testing.T, judges judge.Judges) client {
	return newClient(t, host.Options{Embedder: modeltest.Embedder(t), Judges: judges})
}

func (c client) changed(result api.Change, err error) api.Change {
	c.Helper()
	c.check(err)
	return result
}

func (c client) update(request api.UpdateRequest) (api.Change, error) {
	return try(c, api.Update, request)
}

func (c client) delete(id int64) {
	c.Helper()
	must(c, api.Delete, api.DeleteRequest{ID: id})
}

func (c client) restore(id int64) {
	c.Helper()
	must(c, api.Restore, api.RestoreRequest{ID: id})
}

func (c client) wantConflicts(want int) {
	c.Helper()
	if list, err := try(c, api.ListConflicts, api.ConflictsRequest{Limit: 100}); err != nil || list.Total != want {
		c.Errorf("%d conflicts, %v; want %d", list.Total, err, want)
	}
}

func (c client) scan(request api.ScanRequest) api.Scanned {
	c.Helper()
	return must(c, api.Scan, request)
}

func TestEachWayToSettleAConflict(t *testing.T) {
	for keep, live := range map[api.Keep][]int64{api.KeepNew: {2}, api.KeepOld: {1}, api.KeepBoth: {2, 1}} {
		c := judgedClient(t, always(judge.Conflicts))
		c.remember("", oldPort, newPort)
		c.wantConflicts(1)
		c.wantFirst("which port does the billing service listen on", newPort)
		c.wantFirst(oldPort, oldPort)
		must(c, api.Resolve, api.ResolveRequest{ID: 1, Keep: keep})
		c.wantLive(live...)
		c.scan(api.ScanRequest{Auto: true})
		c.wantConflicts(0)
		c.wantSound()
	}
}

func TestAScanPassesOverAFrameworksItems(t *testing.T) {
	for typ, wantScanned := range map[string]int{"langgraph_item": 0, "agent_session_item": 0, "note": 2} {
		c := judgedClient(t, always(judge.Replaces))
		for _, text := range []string{oldPort, newPort} {
			must(c, api.Create, api.CreateRequest{Content: text, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"type":"` + typ + `"}`)}})
		}
		if got := c.scan(api.ScanRequest{Auto: true}); got.Scanned != wantScanned || got.Superseded != wantScanned/2 {
			t.Errorf("%s: got %+v", typ, got)
		}
	}
}

func TestAnUndoneSupersessionIsNotRaisedAgain(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	c.remember("", oldPort, newPort)
	c.delete(2)
	c.wantLive()
	if outcome := c.remember("", newPort).Decisions[0]; outcome.Stored || !strings.Contains(outcome.Reason, "deleted") {
		t.Errorf("absorbing deleted text gave %+v", outcome)
	}
	c.restore(2)
	c.restore(1)
	c.scan(api.ScanRequest{Auto: true})
	c.wantLive(2, 1)
	c.wantConflicts(0)
	c.wantSound()
}

func TestAScanNeverRetiresARestoredMemory(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	c.remember("", oldPort, newPort, newPort+"1")
	c.restore(1)
	c.scan(api.ScanRequest{Auto: true})
	c.wantLive(3, 1)
}

func TestWithoutVectorsTheJudgeOnlyFlagsUntilTheyArrive(t *testing.T) {
	embedder := &switchedEmbedder{Embedder: modeltest.Embedder(t)}
	embedder.off.Store(true)
	c := newClient(t, host.Options{Embedder: embedder, Judges: always(judge.Replaces)})
	c.remember("", oldPort, newPort)
	c.wantLive(2, 1)
	c.wantConflicts(1)
	embedder.off.Store(false)
	_, err := c.svc.FillVectors(t.Context(), "default")
	c.check(err)
	c.recheck()
	c.wantLive(2)
	c.wantSound()
}

func TestAScanMarksUnlessAutoAndResumes(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := judgedClient(t, judge.Judges{Local: func(pair judge.Pair) judge.Answer {
		interrupt() // in the first batch, which still lands
		return always(judge.Replaces).Local(pair)
	}})
	for _, project := range []string{"a", "b"} {
		c.importLines(store.Append, `{"project":"`+project+`","content":"`+oldPort+`"}`, `{"project":"`+project+`","content":"`+newPort+`"}`)
	}
	if _, err := batches.ScanAll(ctx, c.svc.As(c.caller, "default"), api.ScanRequest{}, func(int, int) {}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted scan gave %v", err)
	}
	if result := c.scan(api.ScanRequest{}); result.Resumed != 2 || result.Scanned != 2 || result.Flagged != 1 {
		t.Errorf("the resumed scan gave %+v", result)
	}
	c.wantLive(4, 3, 2, 1)
	c.wantConflicts(2)
	if result := c.scan(api.ScanRequest{Auto: true}); result.Superseded != 2 {
		t.Errorf("with auto it gave %+v", result)
	}
	c.wantLive(4, 2)
	c.wantSound()
}

func TestUpdateAndTimeTravel(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"a":1,"b":2}`, oldPort)
	patch := memory.StoredMetadata(`{"a":null,"c":3}`)
	if m := c.changed(c.update(api.UpdateRequest{ID: 1, Metadata: &patch})).Memory; m.ID != 1 || m.Metadata.String() != `{"b":2,"c":3}` {
		t.Errorf("the patch gave %+v", m)
	}
	before := time.Now()
	time.Sleep(time.Millisecond)
	if m := c.changed(c.update(api.UpdateRequest{ID: 1, Content: new(newPort)})).Memory; m.ID != 2 || m.Metadata.String() != `{"b":2,"c":3}` {
		t.Errorf("the edit gave %+v", m)
	}
	if _, err := c.update(api.UpdateRequest{ID: 1, Content: new("again")}); api.CodeOf(err) != "conflict" {
		t.Errorf("editing an old version gave %v", err)
	}
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{AsOf: before}}, 1, 1)
	if then, err := try(c, api.Get, api.GetRequest{ID: 2, AsOf: before}); err != nil || then.ID != 1 {
		t.Errorf("as of before the edit: %+v, %v", then, err)
	}
	history, err := try(c, api.GetHistory, api.HistoryRequest{ID: 2})
	if err != nil || len(history.Edits) != 1 || history.Edits[0].Metadata.String() != `{"a":1,"b":2}` || history.Decisions[0].OldRevision != 1 {
		t.Errorf("history is %+v, %v", history, err)
	}
	restored := newClient(t, host.Options{})
	if restored.importLines(store.Replace, c.export(false)); restored.export(false) != c.export(false) {
		t.Error("edits do not survive an export")
	}
}

func TestDryRunWritesNothing(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	c.remember("", oldPort)
	before := c.export(true)
	result := c.absorb(api.AbsorbRequest{Facts: []string{newPort}, DryRun: true, Profile: true})
	if !slices.Equal(result.Decisions[0].Supersedes, []int64{1}) || c.export(true) != before || len(result.Profile) == 0 {
		t.Errorf("got %+v", result)
	}
}

func TestPurgeLeavesTheTextNowhere(t *testing.T) {
	const secret = "hunter2zebra"
	quoting := judge.Judges{Local: func(p judge.Pair) judge.Answer {
		return judge.Answer{Verdict: judge.Replaces, Reason: p.Old + " / " + p.New}
	}}
	storetest.Each(t, func(t *testing.T, location string) {
		_, conn := storetest.Init(t, location)
		c := newClient(t, host.Options{Embedder: modeltest.Embedder(t), Judges: quoting,
			Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, location, nil)}}})
		other := clientAt(t, location, nil)
		c.remember("", "The admin password is unset")
		c.absorb(api.AbsorbRequest{Key: "k", Facts: []string{"The admin password is " + secret}, Filing: api.Filing{Context: secret, Tags: []string{secret}}})
		c.changed(c.update(api.UpdateRequest{ID: 2, Tags: &[]string{}}))
		c.remember("", "The admin password is in the vault")
		c.importLines(store.Replace, c.export(true))
		other.wantLive(3)

		must(c, api.Purge, api.MemoryRequest{ID: 2})
		rows, err := conn.Run(t.Context(), store.Statement{Args: []string{secret}, SQL: `SELECT kind, body FROM memweir_records WHERE instr(common || body, ?1) > 0
			UNION ALL SELECT 'receipt', response FROM memweir_receipts WHERE instr(response, ?1) > 0`})
		if err != nil || len(rows) > 0 {
			t.Errorf("left behind: %q, %v", rows, err)
		}
		files, _ := filepath.Glob(location + "*")
		for _, file := range files {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s still holds the text", file)
			}
		}
		if hits := other.search(secret, api.Filter{AllStates: true}).Results; len(hits) > 0 {
			t.Errorf("another worker still finds %+v", hits[0].Memory)
		}
		c.wantSound()
		_, err = try(c, api.UndoImport, api.UndoRequest{Force: true})
		c.check(err)
		if m := c.get(2); m.State != memory.Purged {
			t.Errorf("the earlier generation has %+v", m)
		}
		c.wantSound()
	})
}
