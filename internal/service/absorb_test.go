package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
)

func TestProjectResolutionOrder(t *testing.T) {
	declared := []string{"shop", "blog", "home", "todos"}
	for _, tc := range []struct {
		declared                           []string
		fallback, explicit, metadata, tags string
		want                               string
	}{
		{declared, "home", "shop", `{"project":"blog"}`, "blog", "shop"},
		{declared, "home", "", `{"project":"blog"}`, "shop", "blog"},
		{declared, "home", "", "", "shop/db shop misc", "shop"},
		{declared, "home", "", "", "shop blog", "home"},
		{declared, "home", "", "", "shop/issues todos shopping", "home"},
		{declared, "undeclared", "", "", "", ""},
		{nil, "any", "", "", "shop", "any"},
		{nil, "", "", "", "shop", ""},
	} {
		c := newClient(t, host.Options{DefaultProject: tc.fallback, Stores: []host.StoreOptions{{Name: "default", Projects: tc.declared}}})
		result := c.absorb(api.AbsorbRequest{
			Facts: []string{"The blog is slow"}, Filing: api.Filing{Project: tc.explicit, Metadata: memory.StoredMetadata(tc.metadata), Tags: strings.Fields(tc.tags)},
		})
		got, err := try(c, api.Get, api.GetRequest{ID: 1})
		if c.check(err); string(got.Project) != tc.want || string(result.Decisions[0].Project) != tc.want {
			t.Errorf("%+v: filed under %q, reported as %q", tc, got.Project, result.Decisions[0].Project)
		}
	}
}

func TestABadAbsorbNamesItsFieldAndStoresNothing(t *testing.T) {
	tags, _ := memory.ParseTagPolicy("ops")
	c := newClient(t, host.Options{Tags: tags, Stores: []host.StoreOptions{{Name: "default", Projects: []string{"shop"}}}})
	facts := []string{"fine"}
	for _, tc := range []struct {
		field   string
		request api.AbsorbRequest
	}{
		{"facts", api.AbsorbRequest{}},
		{"facts[1]", api.AbsorbRequest{Facts: []string{"fine", "\xff"}}},
		{"project", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Project: "blog"}}},
		{"tags[1]", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Tags: []string{"ops", "dev"}}}},
		{"source", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Source: strings.Repeat("s", memory.MaxSourceChars+1)}}},
		{"metadata.project", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"project":"blog"}`)}}},
		{"metadata.project", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"project":["shop"]}`)}}},
		{"metadata.supersedes", api.AbsorbRequest{Facts: facts, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"supersedes":1}`)}}},
	} {
		if _, err := try(c, api.Absorb, tc.request); blamedField(err) != tc.field {
			t.Errorf("got %v, want a refusal of %s", err, tc.field)
		}
	}
	c.wantLive()
}

func TestSimilarFactsAreLinkedAndNeverLost(t *testing.T) {
	c := newClient(t, host.Options{Embedder: modeltest.Embedder(t)})
	for _, pair := range [][2]string{
		{"Billing runs on PostgreSQL 16", "Billing runs on PostgreSQL 18"},
		{"I love olives", "I hate olives"},
		{"Staging listens on 8080", "Production listens on 9090"},
	} {
		old := c.remember("", pair[0]).Decisions[0]
		if got := c.remember("", pair[1]).Decisions[0]; got.Action != api.ActionLinked || got.RelatedTo != int64(old.MemoryID) {
			t.Errorf("%q: %+v", pair, got)
		}
	}
	c.remember(`{"type":"todo"}`, "Rotate the signing key")
	c.remember(`{"supersedes":7}`, " ", "Rotate the signing key")
	c.wantLive(8, 7, 6, 5, 4, 3, 2, 1)
}

func TestBoilerplateIsStoredOnce(t *testing.T) {
	c := newClient(t, host.Options{})
	for range 10 {
		c.remember("", "Always run the tests. Then open a pull request.")
	}
	c.wantLive(1)
}

func TestGoingBackLeavesAThreeStepHistoryWithItsDecisions(t *testing.T) {
	c := newClient(t, host.Options{}).as("ann")
	for _, fact := range []string{"The editor is vim", "The editor is emacs", "The editor is vim"} {
		c.absorb(api.AbsorbRequest{Facts: []string{fact}, Filing: api.Filing{Context: "set-up", Metadata: memory.StoredMetadata(`{"claim_key":"editor"}`)}})
	}
	c.wantLive(3)
	history, err := try(c, api.GetHistory, api.HistoryRequest{ID: 1})
	if c.check(err); !slices.Equal(idsOf(history.Versions), []int64{1, 2, 3}) || len(history.Decisions) != 2 {
		t.Fatalf("got %+v", history)
	}
	for i, d := range history.Decisions {
		if d.Old != int64(i+1) || d.New != d.Old+1 || d.Outcome != memory.OutcomeSuperseded || d.Caller != "ann" || d.Context != "set-up" || len(d.Gates) != 4 {
			t.Errorf("decision %d: %+v", i, d)
		}
	}
}
