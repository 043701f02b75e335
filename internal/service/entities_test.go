package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func (c client) createEach(texts ...string) {
	c.Helper()
	for _, text := range texts {
		must(c, api.Create, api.CreateRequest{Content: text})
	}
}

// wantEntities compares a page, as "name [ids]" for each entity, and returns its cursor.
func (c client) wantEntities(request api.EntitiesRequest, want string) string {
	c.Helper()
	page := must(c, api.ListEntities, request)
	got := api.Each(page.Entities, func(e api.Entity) string {
		return fmt.Sprint(e.Name, " ", api.Each(e.Memories, func(m api.EntityMemory) int64 { return m.ID }))
	})
	if strings.Join(got, "; ") != want {
		c.Errorf("%q %q gives %q, want %s", request.Query, request.Name, got, want)
	}
	return string(page.NextCursor)
}

func TestEntitiesAreFoundAndPaged(t *testing.T) {
	c := newClient(t, host.Options{})
	c.createEach("José Lima owns PAY-1", "Fixed PAY-12 in src/tax.go", "PAY-12 is Jose Lima's", "We reopened PAY-12")
	next := c.wantEntities(api.EntitiesRequest{Limit: 2}, "PAY-12 [4 3 2]; José Lima [3 1]")
	if c.wantEntities(api.EntitiesRequest{Limit: 2, Cursor: next}, "PAY-1 [1]; src/tax.go [2]") != "" {
		t.Error("the last page has a cursor")
	}
	c.wantEntities(api.EntitiesRequest{Query: "pay-1", Memories: new(1)}, "PAY-1 [1]; PAY-12 [4]")
	c.wantEntities(api.EntitiesRequest{Query: "who changed src/tax.go?"}, "src/tax.go [2]")
	c.wantEntities(api.EntitiesRequest{Kind: "name"}, "José Lima [3 1]")
	c.wantEntities(api.EntitiesRequest{Name: "Lima"}, "")
	next = c.wantEntities(api.EntitiesRequest{Name: "pay-12", Limit: 2}, "PAY-12 [4 3]")
	c.createEach("Closed PAY-12")
	c.wantEntities(api.EntitiesRequest{Name: "pay-12", Limit: 2, Cursor: next}, "PAY-12 [2]")
	if _, err := try(c, api.ListEntities, api.EntitiesRequest{Name: "a", Query: "b"}); blamedField(err) != "name" {
		t.Errorf("a name with a query gives %v", err)
	}
}

func TestEntitiesGoOnlyByWhatTheCallerReadsAndWhatIsLive(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	ada.createEach("We chat on Signal about GITHUB.COM/a/b.go")
	c.createEach("Signal is down", "See github.com/a/b.go")
	both := func(c client, name, want string) {
		t.Helper()
		c.wantEntities(api.EntitiesRequest{Query: name}, want)
		c.wantEntities(api.EntitiesRequest{Name: name}, want)
	}
	both(ada, "signal", "Signal [2 1]")
	both(bob, "signal", "")
	both(bob, "github.com/a/b.go", "github.com/a/b.go [3]")
	must(ada, api.Delete, api.DeleteRequest{ID: 1})
	both(ada, "signal", "")
	must(ada, api.Restore, api.RestoreRequest{ID: 1})
	must(c, api.Update, api.UpdateRequest{ID: 2, Content: new("Signal is up")})
	both(ada, "signal", "Signal [4 1]")
	must(c, api.Purge, api.MemoryRequest{ID: 1})
	c.wantEntities(api.EntitiesRequest{Filter: api.Filter{AllStates: true}}, "github.com/a/b.go [3]")
}

func TestTheGraphIsWalkedToADepth(t *testing.T) {
	c := newClient(t, host.Options{})
	c.createEach("Ana Lima owns PAY-1", "PAY-1 is in src/tax.go", "It rounds down", "It rains")
	must(c, api.Link, api.LinkRequest{From: 3, To: 2, Type: memory.LinkSupports})
	c.as("ada").createEach("PAY-1 is a secret")
	must(c.as("ada"), api.Link, api.LinkRequest{From: 5, To: 1})
	must(c, api.Delete, api.DeleteRequest{ID: 4})
	for want, request := range map[string]api.GraphRequest{
		"entity:ana lima/1 memory:1/2 entity:pay-1/2; 2 edges":                                           {Entity: "ANA LIMA"},
		"entity:ana lima/1 memory:1/2 entity:pay-1/2 memory:2/3 memory:3/1 entity:src/tax.go/1; 5 edges": {Query: "lima", Depth: 4},
		"memory:3/1 memory:2/3; 1 edges":                                                                 {MemoryID: 3, Depth: 1, Limit: 2},
		"memory:3/1 memory:2/3; 1 edges, cut":                                                            {MemoryID: 3, Limit: 2},
		"entity:pay-1/2 entity:ana lima/1 memory:2/3 memory:1/2 memory:3/1 entity:src/tax.go/1; 5 edges": {Limit: 6},
		"; 0 edges Memory 4 is deleted.":                                                                 {MemoryID: 4},
		"; 0 edges No entity matches the query.":                                                         {Query: "bob"},
	} {
		g := must(c.as("bob"), api.GetGraph, request)
		got := fmt.Sprintf("%s; %d edges", strings.Join(api.Each(g.Nodes, func(n api.GraphNode) string { return fmt.Sprint(n.ID, "/", n.Degree) }), " "), len(g.Edges))
		if g.Truncated {
			got += ", cut"
		}
		if got = strings.TrimSpace(got + " " + g.Note); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAFanOutBoundsWhatAHubAdds(t *testing.T) {
	c := newClient(t, host.Options{})
	c.createAll(api.Filing{}, "PAY-1 is slow", "PAY-1 is late", "PAY-1 is big")
	for fanOut, want := range map[int]string{2: "[3 true]", 3: "[4 false]"} {
		g := must(c, api.GetGraph, api.GraphRequest{Entity: "PAY-1", FanOut: fanOut})
		c.wantSame("nodes, and truncated", []any{len(g.Nodes), g.Truncated}, want)
	}
}

func TestADenseGraphIsCutAndStaysJoined(t *testing.T) {
	c := newClient(t, host.Options{})
	var tickets strings.Builder
	for i := range 20 {
		fmt.Fprintf(&tickets, " PAY-%d", i)
	}
	c.createEach(slices.Repeat([]string{tickets.String()}, 20)...)
	g := must(c, api.GetGraph, api.GraphRequest{MemoryID: 1, Limit: 40})
	reached := map[string]bool{"memory:1": true}
	for _, edge := range g.Edges {
		if reached[edge.From] || reached[edge.To] {
			reached[edge.From], reached[edge.To] = true, true
		}
	}
	if len(g.Nodes) != 40 || len(reached) != 40 || len(g.Edges) != 200 || !g.Truncated {
		t.Errorf("%d nodes, %d reached, %d edges, truncated %v", len(g.Nodes), len(reached), len(g.Edges), g.Truncated)
	}
}
