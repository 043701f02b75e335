package service_test

import (
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
)

func TestEachCountListsWhatItCounts(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append,
		`{"id":1,"content":"one","project":"shop","tags":["Ops"],"author":"ada","created_at":"2020-01-05T00:00:00Z","metadata":{"occurred_at":"2019-03-01"}}`,
		`{"id":2,"content":"two","tags":["ops","shop/api"],"metadata":{"type":"todo","stale_after":"2020-01-01"}}`,
		`{"id":3,"content":"three","project":"shop","tags":["ops"],"superseded_by":1}`,
		`{"id":4,"content":"four","project":"shop","state":"deleted"}`)
	c.storeDocument("faq.md", "Cards are kept in Oslo.")
	stats := must(c, api.GetStats, api.None{})
	counts := map[string]int{"stale": stats.Stale, "unscored": stats.Unscored}
	for name, group := range map[string]map[string]int{
		"projects": stats.Projects, "types": stats.Types, "tags": stats.Tags, "authors": stats.Authors, "months": stats.Months, "ages": stats.Ages,
	} {
		for key, count := range group {
			counts[name+":"+key] = count
		}
	}
	for name, count := range counts {
		c.wantSame(name, must(c, api.List, api.ListRequest{Counted: name}).Total, count)
	}
	for state, count := range map[string]int{"active": stats.Active, "superseded": 1, "deleted": 1} {
		c.wantSame(state, must(c, api.List, api.ListRequest{State: state}).Total, count)
	}
	c.wantSame("hits among the deleted", must(c, api.Search, api.SearchRequest{Query: "one three four", State: "deleted"}).Count, 1)
	c.refusal(api.BadRequest, "counted")(try(c, api.List, api.ListRequest{Counted: "colours:red"}))
}

func TestAListOfTasksImagesOrThreads(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append, `{"id":1,"content":"one","metadata":{"type":"issue"}}`, `{"id":2,"content":"two","metadata":{"type":"todo"}}`, `{"id":3,"content":"three"}`)
	c.wantListed(api.ListRequest{Task: api.AnyTask}, 2, 2, 1)
	c.wantListed(api.ListRequest{Task: "todo"}, 1, 2)
	must(c, api.AddImage, api.AddImageRequest{ID: 1, Data: thumbnail})
	c.wantListed(api.ListRequest{WithImages: true}, 1, 1)

	for _, project := range []string{"shop", ""} {
		must(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "Main", Project: project, Messages: []byte(`[{"role":"user","content":"a"},{"role":"user","content":"b"}]`)})
	}
	c.wantListed(api.ListRequest{PerThread: true, Containing: "main"}, 2, 7, 5)
	thread := must(c, api.GetConversation, api.ConversationRequest{Thread: "Main", TurnID: 5})
	c.wantSame("the thread", []any{thread.Thread, thread.Project, thread.Total}, []any{"Main", api.NullString("shop"), 2})
	c.refusal(api.BadRequest, "is not in that thread")(try(c, api.GetConversation, api.ConversationRequest{Thread: "Main", TurnID: 1}))
}
