package service_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model/modeltest"
)

const nightlyDump = "The nightly dump of the orders database is written to cold storage"

var unrelatedFacts = []string{
	"The payment service is written in Go",
	"We go to lunch at noon on Fridays",
	"Invoices go to the finance team",
	"Maria prefers dark mode in her editor",
	"The office plants are watered on Mondays",
	"Staging listens on port 8080",
	"The logo must be blue",
}

func TestSearchFindsByMeaning(t *testing.T) {
	embedder := modeltest.Embedder(t)
	c := newClient(t, host.Options{Embedder: embedder})
	c.remember("", nightlyDump)
	c.remember("", unrelatedFacts...)
	c.wantFirst("where do backups go", nightlyDump)
	c.wantFirst("8080", "Staging listens on port 8080")
	result := c.search("where do backups go", api.Filter{})
	if result.EmbeddingModel != embedder.Name() || result.Unscored != 0 || result.Results[0].Cosine == nil {
		t.Errorf("got %+v", result)
	}
}

func TestSearchFindsTheEndOfALongMemory(t *testing.T) {
	c := newClient(t, host.Options{Embedder: modeltest.Embedder(t)})
	long := strings.Repeat("The committee reviewed the quarterly budget and approved the minutes. ", 28) +
		"Our dog was taken to the veterinarian because he had a broken leg."
	c.remember("", long)
	c.remember("", unrelatedFacts...)
	c.wantFirst("injured puppy at an animal clinic", long)
}

func TestAQueryIsWordsInAnyScript(t *testing.T) {
	c := newClient(t, host.Options{})
	found := map[string]string{
		"cache:warm": "Run cache:warm first", `say "hi`: "Bots say hi", "(draft": "The plan is a draft", "retry OR": "Retry twice",
		"don't": "Don't panic", "docs/setup": "See docs/setup", "pre-commit": "Install pre-commit",
		"deploy rollback friday unicorn": "The deploy had a rollback on Friday",
		"备份":                             "数据库备份每天运行", "пароль": "Пароль сменён", "cafe": "Meet at the cafe\u0301", "resume": "Send the résumé",
		"nul": "A NUL \x00 stays",
	}
	for _, content := range found {
		c.remember("", content)
	}
	for query, content := range found {
		c.wantFirst(query, content)
	}
}

func TestHiddenMemoriesDoNotShortenAPage(t *testing.T) {
	c := newClient(t, host.Options{})
	series := func(form string, n int) (facts []string) {
		for i := range n {
			facts = append(facts, fmt.Sprintf(form, i))
		}
		return facts
	}
	c.absorb(api.AbsorbRequest{Facts: series("a deploy among many other words %d", 10), Filing: api.Filing{Project: "shop", Tags: []string{"ops"}}})
	c.as("ann").absorb(api.AbsorbRequest{Facts: series("deploy %d", 60), Filing: api.Filing{Project: "shop", Tags: []string{"ops"}}})
	c.absorb(api.AbsorbRequest{Facts: series("deploy %d", 60), Filing: api.Filing{Project: "blog"}})
	for _, filter := range []api.Filter{{Project: "shop"}, {Project: "ops"}, {TagsAny: []string{"dev", "ops"}}} {
		result := c.as("bob").search("deploy", filter)
		if len(result.Results) != 10 || result.Unscored != 70 {
			t.Fatalf("%+v: %d hits, %d unscored", filter, len(result.Results), result.Unscored)
		}
		for i, hit := range result.Results {
			if hit.ID != int64(10-i) {
				t.Errorf("%+v: hit %d is #%d", filter, i, hit.ID)
			}
		}
	}
}

func TestQueryVectorsAreCachedButFailuresAreNot(t *testing.T) {
	embedder := &switchedEmbedder{Embedder: modeltest.Embedder(t)}
	c := newClient(t, host.Options{Embedder: embedder})
	for i, step := range []struct {
		off     bool
		model   string
		queries int64
	}{{true, "none", 1}, {false, embedder.Name(), 2}, {true, embedder.Name(), 2}} {
		embedder.off.Store(step.off)
		if got := c.search("backups", api.Filter{}); got.EmbeddingModel != step.model || embedder.queries.Load() != step.queries {
			t.Errorf("step %d: model %s after %d queries", i, got.EmbeddingModel, embedder.queries.Load())
		}
	}
}

func TestABadSearchNamesItsField(t *testing.T) {
	c := newClient(t, host.Options{})
	for field, request := range map[string]api.SearchRequest{
		"query":   {Query: " \n", Limit: 1},
		"limit":   {Query: "a", Limit: -1},
		"project": {Query: "a", Limit: 1, Filter: api.Filter{Project: "Not Valid"}},
	} {
		if _, err := try(c, api.Search, request); blamedField(err) != field {
			t.Errorf("got %v, want a refusal of %s", err, field)
		}
	}
}

func TestASemanticWeightMustBeANumber(t *testing.T) {
	c := newClient(t, host.Options{})
	_, err := try(c, api.Search, api.SearchRequest{Query: "port", Limit: 1, SemanticWeight: new(math.NaN())})
	if blamedField(err) != "semantic_weight" {
		t.Errorf("got %v", err)
	}
}
