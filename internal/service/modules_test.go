package service_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

func gateSaying(verdict string) []byte {
	return wasmtest.Gate(`{"verdict":"` + verdict + `","reason":"by rule"}`)
}

func (c client) deploy(candidate api.Candidate) {
	c.Helper()
	must(c, api.DeployModule, api.DeployRequest{Candidate: candidate})
}

// moduleCalls takes "" for all modules.
func (c client) moduleCalls(name string, limit int) ([]api.ModuleCall, error) {
	if name == "" {
		logs, err := try(c, api.GetAllModuleLogs, api.LogsRequest{Limit: limit})
		return logs.Calls, err
	}
	logs, err := try(c, api.GetModuleLogs, api.ModuleLogsRequest{Name: name, LogsRequest: api.LogsRequest{Limit: limit}})
	return logs.Calls, err
}

func TestWhatModulesMakeOfAPair(t *testing.T) {
	type modules = []api.Candidate
	approver := api.Candidate{Name: "a", Code: gateSaying("approve"), MayApprove: true}
	for name, tc := range map[string]struct {
		judged    judge.Verdict
		modules   modules
		live      []int64
		conflicts int
		told      string
	}{
		"pass":              {judge.Replaces, modules{{Name: "a", Code: gateSaying("pass")}}, []int64{2}, 0, "supersedes"},
		"veto":              {judge.Replaces, modules{{Name: "a", Code: gateSaying("veto")}}, []int64{2, 1}, 0, "module a vetoes: by rule"},
		"shadow":            {judge.Replaces, modules{{Name: "a", Code: gateSaying("veto"), Shadow: true}}, []int64{2}, 0, "supersedes"},
		"approval":          {judge.Unrelated, modules{approver}, []int64{2}, 0, "module a approves"},
		"no right":          {judge.Unrelated, modules{{Name: "a", Code: gateSaying("approve")}}, []int64{2, 1}, 0, "related"},
		"veto over approve": {judge.Unrelated, modules{approver, {Name: "b", Code: gateSaying("veto")}}, []int64{2, 1}, 0, "related"},
	} {
		t.Run(name, func(t *testing.T) {
			c := judgedClient(t, always(tc.judged))
			for _, module := range tc.modules {
				c.deploy(module)
			}
			if told := c.remember("", oldPort, newPort).Decisions[1].Reason; !strings.Contains(told, tc.told) {
				t.Errorf("the caller is told %q", told)
			}
			c.wantLive(tc.live...)
			c.wantConflicts(tc.conflicts)
			calls, err := c.moduleCalls("a", 10)
			if err != nil || len(calls) != 1 || calls[0].Old != 1 {
				t.Errorf("the log has %+v, %v", calls, err)
			}
		})
	}
}

func TestAVetoHoldsOnEveryPathUnlessForced(t *testing.T) {
	c := judgedClient(t, always(judge.Conflicts))
	c.deploy(api.Candidate{Name: "keep", Code: gateSaying("veto")})
	c.remember("", oldPort, newPort)
	c.remember(`{"supersedes":1}`, "Bananas are yellow")
	_, editErr := c.update(api.UpdateRequest{ID: 1, Content: new("edited")})
	_, resolveErr := try(c, api.Resolve, api.ResolveRequest{ID: 1, Keep: api.KeepNew})
	_, forceErr := c.as("ada").update(api.UpdateRequest{ID: 1, Content: new("edited"), Force: true})
	if api.CodeOf(editErr) != "conflict" || api.CodeOf(resolveErr) != "conflict" || api.CodeOf(forceErr) != "store_forbidden" {
		t.Errorf("got %v; %v; %v", editErr, resolveErr, forceErr)
	}
	c.wantLive(3, 2, 1)
	c.changed(c.update(api.UpdateRequest{ID: 1, Content: new("edited"), Force: true}))
	c.wantLive(4, 3, 2)
}

func TestADeployReachesOtherWorkersAndSurvivesARestore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c, other := clientOn(t, location, nil), clientAt(t, location, nil)
		other.remember(`{"claim_key":"k"}`, "one")
		c.deploy(api.Candidate{Name: "keep", Code: gateSaying("veto"), Config: []byte(`{"n": 1}`)})
		c.deploy(api.Candidate{Name: "keep", Code: gateSaying("pass")})
		if _, err := try(c, api.DeployModule, api.DeployRequest{Candidate: api.Candidate{Name: "keep", Code: []byte("text")}}); blamedField(err) != "module" {
			t.Errorf("a bad module gave %v", err)
		}
		module, err := try(c, api.RollbackModule, api.ModuleRequest{Name: "keep"})
		if err != nil || string(module.Current().Config) != `{"n":1}` {
			t.Fatalf("the rollback gave %+v, %v", module, err)
		}
		other.remember(`{"claim_key":"k"}`, "two")
		other.wantLive(2, 1)

		restored := newClient(t, host.Options{})
		if restored.importLines(store.Replace, c.export(false)); restored.export(false) != c.export(false) {
			t.Error("the second export differs")
		}
		restored.importLines(store.Replace, `{"id":7,"content":"from another tool"}`)
		restored.remember(`{"supersedes":7}`, "vetoed")
		restored.wantLive(8, 7)

		_, err = try(c, api.RemoveModule, api.ModuleRequest{Name: "keep"})
		c.check(err)
		other.remember(`{"claim_key":"k"}`, "three")
		other.wantLive(3)
		c.wantSound()
	})
}

func TestProjectRules(t *testing.T) {
	c := newClient(t, host.Options{DefaultProject: "home", Stores: []host.StoreOptions{{Name: "default", Projects: []string{"web", "home"}}}})
	c.deploy(api.Candidate{Name: "a", Code: wasmtest.Project(`{"project":null,"reason":""}`)})
	if got := c.remember("", "one").Decisions[0].Project; got != "home" {
		t.Errorf("with no answer the project is %q", got)
	}
	c.deploy(api.Candidate{Name: "b", Code: wasmtest.Project(`{"project":"web","reason":""}`)})
	c.deploy(api.Candidate{Name: "c", Code: wasmtest.Project(`{"project":"undeclared","reason":""}`)})
	c.remember("", "two")
	c.importLines(store.Append, `{"content":"three"}`)
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Project: "web"}}, 2, 3, 2)

	must(c, api.RemoveModule, api.ModuleRequest{Name: "b"})
	if _, err := try(c, api.Absorb, api.AbsorbRequest{Facts: []string{"four"}}); api.CodeOf(err) != "module_failed" {
		t.Errorf("an undeclared project gave %v", err)
	}
	c.absorb(api.AbsorbRequest{Facts: []string{"four"}, Filing: api.Filing{Project: "home"}})
}

func TestReplayShowsWhatWouldChange(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	c.remember("", oldPort, newPort, "Bananas are yellow")
	before := c.export(false)
	replay, err := try(c, api.ReplayModule, api.Candidate{Name: "keep", Code: gateSaying("veto")})
	if err != nil || replay.Replayed != 1 || len(replay.Changes) != 1 || replay.Changes[0].WouldBe != memory.OutcomeKept || c.export(false) != before {
		t.Errorf("got %+v, %v", replay, err)
	}
}

func TestModuleLogsReadOnlyTheLastCalls(t *testing.T) {
	call := func(kind, ids, list, module, at string) string {
		return `{"kind":"` + kind + `",` + ids + `,"at":"2026-01-01T00:00:` + at + `Z","` + list + `":[{"gate":"module","module":"` + module + `","verdict":"pass","log":"` + at + `"}]}`
	}
	lines := []string{
		call("decision", `"new":2,"old":1,"outcome":"kept"`, "gates", "a", "05.5"),
		call("filing", `"id":3`, "rules", "a", "06"),
		call("decision", `"new":5,"old":4,"outcome":"kept"`, "gates", "a", "05"),
		call("decision", `"new":7,"old":6,"outcome":"kept"`, "gates", "ab", "07"),
	}
	for id := range 50 {
		lines = append(lines, fmt.Sprintf(`{"id":%d,"content":"fact"}`, id+1))
	}
	storetest.Each(t, func(t *testing.T, location string) {
		storetest.Init(t, location)
		var rows atomic.Int64
		st := servicetest.Open(t, location, func(conn store.Conn) store.Conn { return rowCounter{conn, &rows} })
		c := newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}})
		c.importLines(store.Append, lines...)
		c.deploy(api.Candidate{Name: "a", Code: gateSaying("pass")})
		for name, want := range map[string][]string{"a": {"05.5", "06"}, "": {"06", "07"}} {
			rows.Store(0)
			calls, err := c.moduleCalls(name, 2)
			if err != nil || len(calls) != 2 || calls[0].Log != want[0] || calls[1].Log != want[1] || rows.Load() > 20 {
				t.Errorf("the calls of %q are %+v, %v, from %d rows", name, calls, err, rows.Load())
			}
		}
	})
}

type rowCounter struct {
	store.Conn
	rows *atomic.Int64
}

func (c rowCounter) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	rows, err := c.Conn.Run(ctx, statement)
	c.rows.Add(int64(len(rows)))
	return rows, err
}
