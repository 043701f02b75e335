package service_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/store"
)

func packIDs(items []api.PackItem) (ids []int64) {
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	slices.Sort(ids)
	return ids
}

func (c client) pack(request api.ContextRequest) api.Pack {
	c.Helper()
	return must(c, api.GetContext, request)
}

func TestAContextPackHasFourTiersWithinItsBudget(t *testing.T) {
	c := judgedClient(t, judge.Judges{})
	c.importLines(store.Replace,
		`{"id":1,"content":"Billing runs on PostgreSQL 16","superseded_by":2}`,
		`{"id":2,"content":"Billing runs on PostgreSQL 18","metadata":{"stale_after":"2020-01-01"}}`,
		`{"id":3,"content":"Green apples were counted twice","metadata":{"type":"evidence","verified_by":"ci"}}`,
		`{"id":4,"content":"Moving the billing database to MongoDB failed","metadata":{"type":"dead_end"}}`,
		`{"id":5,"content":"The cat sleeps on the sofa"}`,
		`{"id":6,"content":"Tulips bloom in spring"}`,
		`{"kind":"link","from":3,"to":2,"type":"supports"}`, `{"kind":"link","from":6,"to":2,"type":"contradicts"}`)
	request := api.ContextRequest{Query: "which database does billing run on"}
	p := c.pack(request)
	if got := fmt.Sprint(packIDs(p.Hits), packIDs(p.Supporting), packIDs(p.History), packIDs(p.Warnings), p.Truncated); got != "[2 5 6] [3] [1] [2 2 4] false" {
		t.Errorf("got %s", got)
	}
	for request.BudgetChars = 1; request.BudgetChars < p.BudgetUsed-60; request.BudgetChars += 7 {
		small := c.pack(request)
		used := small.Used["hits"] + small.Used["supporting"] + small.Used["history"] + small.Used["warnings"]
		if used != small.BudgetUsed || used > request.BudgetChars || len(small.Omitted) == 0 {
			t.Errorf("a budget of %d gives %+v", request.BudgetChars, small)
		}
	}
}

func TestAContextPackReadsDates(t *testing.T) {
	c := judgedClient(t, judge.Judges{})
	for _, age := range []int{60, 7} {
		c.importLines(store.Append, fmt.Sprintf(`{"content":"We decided on plan %d","created_at":%q}`, age, time.Now().AddDate(0, 0, -age).Format(time.RFC3339)))
	}
	if p := c.pack(api.ContextRequest{Query: "what did we decide last week"}); !slices.Equal(packIDs(p.Hits), []int64{2}) || p.Dates == nil {
		t.Errorf("got %+v", p)
	}
	c.importLines(store.Append, `{"content":"We decided on lunch"}`)
	if p := c.pack(api.ContextRequest{Query: "today I carry out the plan that we decided on"}); len(p.Hits) != 3 || p.Hits[0].ID != 3 {
		t.Errorf("a task for today gets %v", packIDs(p.Hits))
	}
}
