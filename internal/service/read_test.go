package service_test

import (
	"errors"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestListPagesNewestFirstAcrossProcesses(t *testing.T) {
	path := servicetest.Database(t)
	writer, reader := clientAt(t, path, nil), clientAt(t, path, nil)
	reader.wantLive()
	writer.remember("", "one", "two", "three")
	writer.remember(`{"supersedes":2}`, "four")
	reader.wantListed(api.ListRequest{Limit: 2}, 3, 4, 3)
	reader.wantListed(api.ListRequest{Limit: 2, Offset: 2}, 3, 1)
	reader.wantListed(api.ListRequest{Limit: 2, Offset: 9}, 3)
	reader.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{AllStates: true}}, 4, 4, 3, 2, 1)
	if hits := reader.search("two", api.Filter{}).Results; len(hits) > 0 {
		t.Errorf("a superseded memory was found: %+v", hits)
	}
}

func TestAPrivateMemoryLeavesNoTraceForOthers(t *testing.T) {
	c := newClient(t, host.Options{})
	ann, bob := c.as("ann"), c.as("bob")
	c.remember("", "open to all")
	ann.remember(`{"supersedes":1}`, "private")
	bob.wantLive(1)
	_, getErr := try(bob, api.Get, api.GetRequest{ID: 2})
	_, historyErr := try(bob, api.GetHistory, api.HistoryRequest{ID: 2})
	if !errors.Is(getErr, api.ErrNotFound) || !errors.Is(historyErr, api.ErrNotFound) {
		t.Errorf("got %v and %v", getErr, historyErr)
	}
	for agent, want := range map[string]int{"ann": 1, "bob": 0} {
		history, err := try(c.as(agent), api.GetHistory, api.HistoryRequest{ID: 1})
		if c.check(err); len(history.Decisions) != want {
			t.Errorf("%s sees %+v", agent, history.Decisions)
		}
	}
}
