package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service"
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
		c := newClient(t, service.Options{DefaultProject: tc.fallback, Stores: []service.StoreOptions{{Name: "default", Projects: tc.declared}}})
		result := c.absorb(service.AbsorbRequest{Facts: []string{"The blog is slow"},
			Project: tc.explicit, Metadata: memory.StoredMetadata(tc.metadata), Tags: strings.Fields(tc.tags)})
		got, err := c.svc.Get(t.Context(), c.caller, "default", 1)
		if c.check(err); got.Memory.Project != tc.want || result.Project != tc.want {
			t.Errorf("%+v: filed under %q, reported as %q", tc, got.Memory.Project, result.Project)
		}
	}
}

func TestABadAbsorbNamesItsFieldAndStoresNothing(t *testing.T) {
	tags, _ := memory.ParseTagPolicy("ops")
	c := newClient(t, service.Options{Tags: tags, Stores: []service.StoreOptions{{Name: "default", Projects: []string{"shop"}}}})
	facts := []string{"fine"}
	for _, tc := range []struct {
		field   string
		request service.AbsorbRequest
	}{
		{"facts", service.AbsorbRequest{}},
		{"facts[1]", service.AbsorbRequest{Facts: []string{"fine", "\xff"}}},
		{"project", service.AbsorbRequest{Facts: facts, Project: "blog"}},
		{"tags[1]", service.AbsorbRequest{Facts: facts, Tags: []string{"ops", "dev"}}},
		{"source", service.AbsorbRequest{Facts: facts, Source: strings.Repeat("s", memory.MaxSourceChars+1)}},
		{"metadata.project", service.AbsorbRequest{Facts: facts, Metadata: memory.StoredMetadata(`{"project":"blog"}`)}},
		{"metadata.project", service.AbsorbRequest{Facts: facts, Metadata: memory.StoredMetadata(`{"project":["shop"]}`)}},
		{"metadata.supersedes", service.AbsorbRequest{Facts: facts, Metadata: memory.StoredMetadata(`{"supersedes":1}`)}},
	} {
		if _, err := c.svc.Absorb(t.Context(), c.caller, "default", tc.request); blamedField(err) != tc.field {
			t.Errorf("got %v, want a refusal of %s", err, tc.field)
		}
	}
	c.wantLive()
}

func TestSimilarFactsAreLinkedAndNeverLost(t *testing.T) {
	c := newClient(t, service.Options{Embedder: modeltest.Embedder(t)})
	for _, pair := range [][2]string{
		{"Billing runs on PostgreSQL 16", "Billing runs on PostgreSQL 18"},
		{"I love olives", "I hate olives"},
		{"Staging listens on 8080", "Production listens on 9090"},
	} {
		old := c.remember("", pair[0]).Outcomes[0]
		if got := c.remember("", pair[1]).Outcomes[0]; got.Action != absorb.Linked || got.RelatedTo != old.MemoryID {
			t.Errorf("%q: %+v", pair, got)
		}
	}
	c.remember(`{"type":"todo"}`, "Rotate the signing key")
	c.remember(`{"supersedes":7}`, " ", "Rotate the signing key")
	c.wantLive(8, 7, 6, 5, 4, 3, 2, 1)
}

func TestBoilerplateIsStoredOnce(t *testing.T) {
	c := newClient(t, service.Options{})
	for range 10 {
		c.remember("", "Always run the tests. Then open a pull request.")
	}
	c.wantLive(1)
}

func TestGoingBackLeavesAThreeStepHistoryWithItsDecisions(t *testing.T) {
	c := newClient(t, service.Options{}).as("ann")
	for _, fact := range []string{"The editor is vim", "The editor is emacs", "The editor is vim"} {
		c.absorb(service.AbsorbRequest{Facts: []string{fact}, Context: "set-up", Metadata: memory.StoredMetadata(`{"claim_key":"editor"}`)})
	}
	c.wantLive(3)
	history, err := c.svc.History(t.Context(), c.caller, "default", 1)
	if c.check(err); !slices.Equal(idsOf(history.Versions), []int64{1, 2, 3}) || len(history.Decisions) != 2 {
		t.Fatalf("got %+v", history)
	}
	for i, d := range history.Decisions {
		if d.Old != int64(i+1) || d.New != d.Old+1 || d.Outcome != memory.OutcomeSuperseded || d.Caller != "ann" || d.Context != "set-up" || len(d.Gates) != 4 {
			t.Errorf("decision %d: %+v", i, d)
		}
	}
}
