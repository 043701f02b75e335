package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/store"
)

func withAndWithoutAModel(t *testing.T, test func(c client)) {
	t.Run("model", func(t *testing.T) { test(newClient(t, host.Options{Embedder: modeltest.Embedder(t)})) })
	t.Run("none", func(t *testing.T) { test(newClient(t, host.Options{})) })
}

// importRivals stores texts, oldest first, each in open conflict with the three before it.
func (c client) importRivals(texts ...string) {
	var lines []string
	for i, text := range texts {
		lines = append(lines, fmt.Sprintf(`{"id":%d,"content":%q,"created_at":%q}`, i+1, text, time.Date(2024, 1, i+1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)))
		for old := max(1, i-2); old <= i; old++ {
			lines = append(lines, fmt.Sprintf(`{"kind":"link","from":%d,"to":%d,"type":"contradicts"}`, i+1, old))
		}
	}
	c.importLines(store.Replace, lines...)
}

func TestEachOfManyFlaggedFactsIsFirstForItsOwnQuery(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		var facts []string
		for i := range 100 {
			facts = append(facts, fmt.Sprint("The firewall allows port ", 2000+i))
		}
		c.importRivals(facts...)
		for i, fact := range facts {
			c.wantFirst(fmt.Sprint("port ", 2000+i), fact)
		}
		c.wantFirst("which port does the firewall allow", facts[99])
	})
}

func TestTheNewerRivalIsFirstUnlessTheQueryChooses(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		for _, pair := range [][4]string{ // the older, the newer, and a query for each
			{"The SDK supports version 3.11", "The SDK supports version 3.12", "version 3.11", "supported version"},
			{"The staging cache is in eu-west", "The production cache is in us-east", "staging cache", "where is the cache"},
			{"Maria lives in Oslo", "Maria has moved to Lima", "who is in oslo", "where does Maria live"},
			{"The cache is enabled", "The cache is not enabled", "The cache is enabled", "is the cache enabled"},
			{"The fare is 4 euros", "The fare is 5 euros", "the fare on 2024-01-01", "the fare"},
		} {
			c.importRivals(pair[0], pair[1])
			c.wantFirst(pair[2], pair[0])
			c.wantFirst(pair[3], pair[1])
		}
	})
}

func TestAHashIsFoundByItsStart(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		const leak, crash = "The leak was fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8", "The crash came with 4815162a42e598e95dc970b74767f19372d61af8"
		c.remember("", leak, crash, "Reverted c0ffee1", "The retry commit is 71d03aa5c2e84b19f6a0d7c3e9b5f1a2c4d8e6b0")
		for start, want := range map[string]string{
			"9fceb0": leak, "9fceb02": leak, "9FCEB02D0A": leak, "9fceb02d0ae598e95d": leak, "4815162": crash,
		} {
			c.wantFirst("commit "+start, want)
		}
		c.wantFirst("c0ffee1d0ae5", "Reverted c0ffee1")
	})
}

func TestTagsAreSearchedAndMatchInAnyCase(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		const tagged = "Ask Priya before changing the limits"
		c.absorb(api.AbsorbRequest{Facts: []string{tagged}, Filing: api.Filing{Tags: []string{"Zephyr"}}})
		c.remember("", "The mobile app is written in Kotlin")
		c.wantFirst("zephyr", tagged)
		if hits := c.pack(api.ContextRequest{Query: "zephyr"}).Hits; len(hits) == 0 || hits[0].ID != 1 {
			c.Errorf("got %+v", hits)
		}
		for _, filter := range []api.Filter{{TagsAny: []string{"zephyr"}}, {TagsAll: []string{"ZEPHYR"}}, {Project: "zephyr"}} {
			c.wantListed(api.ListRequest{Limit: 9, Filter: filter}, 1, 1)
		}
		c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{TagsNone: []string{"zephyr"}}}, 1, 2)
		c.changed(c.update(api.UpdateRequest{ID: 1, Tags: &[]string{"team/quota"}}))
		c.changed(c.update(api.UpdateRequest{ID: 2, Tags: &[]string{"zephyr"}}))
		c.wantFirst("quota", tagged)
		if hits := c.pack(api.ContextRequest{Query: "zephyr", OnlyRelevant: true}).Hits; !slices.Equal(packIDs(hits), []int64{2}) {
			c.Errorf("after the tag moved: %+v", hits)
		}
	})
}

func TestAPackAboutADayHasThatDay(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		c.importLines(store.Replace,
			`{"id":1,"content":"Swapped the office router","created_at":"2026-03-18"}`,
			`{"id":2,"content":"The team's newsletter went out on March 8","created_at":"2026-03-08"}`,
			fmt.Sprintf(`{"id":3,"content":"Repotted the ferns","created_at":%q}`, time.Now().AddDate(0, 0, -2).Format(time.RFC3339)),
			`{"id":4,"content":"We did nothing yesterday","created_at":"2025-01-01"}`)
		for query, want := range map[string]int64{"What happened on 18 March 2026?": 1, "2026-03-18": 1, "what did we do 2 days ago": 3, "recap the last 5 days": 3} {
			if hits := c.pack(api.ContextRequest{Query: query}).Hits; len(hits) == 0 || hits[0].ID != want {
				c.Errorf("%q: %+v", query, hits)
			}
		}
		if ids := packIDs(c.pack(api.ContextRequest{Query: "the team's newsletter of 18 March 2026"}).Hits); !slices.Contains(ids, 1) || !slices.Contains(ids, 2) {
			c.Errorf("got %v", ids)
		}
	})
}

func TestAQueryWithoutWordsGivesTheNewest(t *testing.T) {
	withAndWithoutAModel(t, func(c client) {
		c.importLines(store.Replace, `{"id":1,"content":"one","created_at":"2026-03-03"}`, `{"id":2,"content":"two","created_at":"2026-03-01"}`,
			`{"id":3,"content":"three","created_at":"2026-03-02"}`)
		for _, query := range []string{"*", ".*", "%"} {
			c.wantFirst(query, "one")
			if ids := packIDs(c.pack(api.ContextRequest{Query: query, Limit: 2}).Hits); !slices.Equal(ids, []int64{1, 3}) {
				c.Errorf("%q: %v", query, ids)
			}
		}
	})
}

func TestAMissingProjectIsNamedWithOnlyReadableNeighbours(t *testing.T) {
	c := newClient(t, host.Options{})
	c.as("ann").absorb(api.AbsorbRequest{Facts: []string{"Fix the login page"}, Filing: api.Filing{Project: "shop-web"}})
	for _, test := range [][3]string{
		{"ann", "shop_web", "There is no project shop_web. Did you mean shop-web?"}, {"ann", "shop-web", ""},
		{"bob", "shop_web", "There is no project shop_web."}, {"bob", "shop-web", "There is no project shop-web."},
	} {
		agent, filter := c.as(test[0]), api.Filter{Project: test[1], Type: "todo"}
		page, err := try(agent, api.List, api.ListRequest{Limit: 1, Filter: filter})
		c.check(err)
		for _, note := range []string{page.Note, agent.search("login", filter).Note, strings.TrimPrefix(agent.pack(api.ContextRequest{Filter: filter}).Note, api.NoMatch)} {
			if note != test[2] {
				t.Errorf("%q: got %q", test, note)
			}
		}
	}
}

func TestStoredKeysThatLookLikeOperatorsStillMatch(t *testing.T) {
	c := newClient(t, host.Options{})
	const stored = `{"$schema":"v1","rule":{"regex":"a+"}}`
	c.as("ann").remember(stored, "Names start with a")
	request := api.ListRequest{Limit: 9, Filter: api.Filter{Metadata: memory.StoredMetadata(stored)}}
	c.as("ann").wantListed(request, 1, 1)
	if _, err := try(c.as("bob"), api.List, request); blamedField(err) != "metadata" {
		t.Errorf("one who cannot read it got %v", err)
	}
}
