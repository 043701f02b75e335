package service_test

import (
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store/storetest"
)

// disputed gives the client the memories 1 to 3, of which 1 is in conflict with each of the others.
func disputed(c client) client {
	c.createAll(api.Filing{}, "The port is 1", "The port is 2", "The port is 3")
	for _, id := range []int64{2, 3} {
		must(c, api.Link, api.LinkRequest{From: id, To: 1, Type: memory.LinkContradicts})
	}
	return c
}

// settle settles the conflict between 1 and 2, and returns its undo.
func (c client) settle(keep api.Keep) api.ReopenRequest {
	c.Helper()
	return api.ReopenRequest{ID: 2, OtherID: 1, SettledAt: must(c, api.Resolve, api.ResolveRequest{ID: 1, OtherID: 2, Keep: keep}).Settlement.At}
}

func TestAnUndoBringsBackTheQueueAsItWas(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c := disputed(clientOn(t, location, nil))
		queue := func() [][]any {
			return api.Each(must(c, api.ListConflicts, api.ConflictsRequest{}).Conflicts, func(p api.Conflict) []any { return []any{p.New.ID, p.Old.ID, p.RaisedAt} })
		}
		before := queue()
		for _, keep := range []api.Keep{api.KeepNew, api.KeepOld, api.KeepBoth} {
			undo := c.settle(keep)
			undo.Key = string(keep)
			must(c, api.Reopen, undo)
			must(c, api.Reopen, undo)
			c.wantSame("the queue", queue(), before)
			c.wantLive(3, 2, 1)
		}
		c.wantSound()
	})
}

func TestAnUndoIsRefusedOnceThingsHaveChanged(t *testing.T) {
	purge := func(id int64) func(client, api.ReopenRequest) {
		return func(c client, _ api.ReopenRequest) { must(c.admin(), api.Purge, api.MemoryRequest{ID: id}) }
	}
	for _, test := range []struct {
		keep   api.Keep
		since  func(c client, undo api.ReopenRequest)
		reason string
	}{
		{api.KeepNew, func(c client, _ api.ReopenRequest) { c.delete(1) }, "1 has been deleted"},
		{api.KeepNew, func(c client, _ api.ReopenRequest) { c.delete(2) }, "2 has been deleted"},
		{api.KeepBoth, func(c client, _ api.ReopenRequest) { c.delete(2) }, "2 has been deleted"},
		{api.KeepOld, purge(1), "1 has been purged"},
		{api.KeepOld, purge(2), "2 has been purged"},
		{api.KeepNew, func(c client, _ api.ReopenRequest) { must(c, api.Update, api.UpdateRequest{ID: 2, Content: new("x")}) }, "2 has been superseded"},
		{api.KeepNew, func(c client, _ api.ReopenRequest) { must(c, api.Restore, api.RestoreRequest{ID: 1}) }, "1 has been restored"},
		{api.KeepNew, func(c client, undo api.ReopenRequest) { must(c, api.Reopen, undo) }, "opened again"},
		{api.KeepNew, func(c client, undo api.ReopenRequest) { must(c, api.Reopen, undo); c.settle(api.KeepNew) }, "settled again"},
	} {
		c := disputed(newClient(t, host.Options{}))
		undo := c.settle(test.keep)
		test.since(c, undo)
		before := c.export(false)
		c.refusal(api.StateConflict, test.reason)(try(c, api.Reopen, undo))
		c.wantSame("the store", c.export(false), before)
	}
}

func TestOnlyAWriterOfTheRetiredSideUndoes(t *testing.T) {
	c := newClient(t, host.Options{})
	for _, agent := range []string{"ada", "bob"} {
		must(c.as(agent), api.Create, api.CreateRequest{Content: "The port is " + agent, Filing: api.Filing{Sharing: api.Sharing{Readers: []string{"*"}}}})
	}
	must(c.as("bob"), api.Link, api.LinkRequest{From: 2, To: 1, Type: memory.LinkContradicts})
	undo := c.as("ada").settle(api.KeepNew)
	c.refusal(api.Forbidden, "memory 1")(try(c.as("bob"), api.Reopen, undo))
	must(c.as("ada"), api.Reopen, undo)
}

func TestASettlementAndARestoreSayWhatElseTheyDo(t *testing.T) {
	c := disputed(newClient(t, host.Options{}))
	c.wantSame("also closed", must(c, api.Resolve, api.ResolveRequest{ID: 2, Keep: api.KeepNew}).Settlement.AlsoClosed, []int64{3})
	c.wantWarned(must(c, api.Restore, api.RestoreRequest{ID: 1}).Warnings, "memory 2, which replaced it, is live too")
}

func TestAVetoedSettlementIsLoggedAndTheLogIsPaged(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c := disputed(clientOn(t, location, nil))
		c.deploy(api.Candidate{Name: "allow", Code: gateSaying("pass")})
		c.deploy(api.Candidate{Name: "keep", Code: gateSaying("veto")})
		for _, id := range []int64{2, 3} {
			c.refusal(api.StateConflict, "vetoes")(try(c, api.Resolve, api.ResolveRequest{Key: "unused", ID: id, Keep: api.KeepNew}))
		}
		c.wantConflicts(2)
		c.wantSound()
		log := func(r api.LogsRequest) (calls [][]any) {
			for more := true; more; more = r.Cursor != "" {
				page := must(c.admin(), api.GetAllModuleLogs, r)
				calls, r.Cursor = append(api.Each(page.Calls, func(m api.ModuleCall) []any { return []any{m.New, m.Verdict} }), calls...), page.NextCursor
			}
			return calls
		}
		for _, limit := range []int{1, 3, 50} {
			c.wantSame("all calls", log(api.LogsRequest{Limit: limit}), [][]any{{int64(2), "pass"}, {int64(2), "veto"}, {int64(3), "pass"}, {int64(3), "veto"}})
			c.wantSame("the vetoes", log(api.LogsRequest{Limit: limit, Verdict: "veto"}), [][]any{{int64(2), "veto"}, {int64(3), "veto"}})
		}
	})
}
