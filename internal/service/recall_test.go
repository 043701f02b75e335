package service_test

import (
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
)

func TestATurnIsFoundByItsNeighboursWithinItsAudience(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append,
		`{"content":"Where did you spend the holidays?","metadata":{"thread":"a"}}`,
		`{"content":"In Lisbon","metadata":{"thread":"a"}}`,
		`{"content":"In Oslo","metadata":{"thread":"b"}}`,
		`{"content":"In secret","metadata":{"thread":"a"},"owner":"ada"}`)
	for query, want := range map[string]int{"holidays": 2, "secret": 1} {
		if hits := c.search(query, api.Filter{}).Results; len(hits) != want {
			t.Errorf("%q has %d hits, want %d", query, len(hits), want)
		}
	}
	if hits := c.as("bob").search("secret", api.Filter{}).Results; len(hits) > 0 {
		t.Errorf("a private turn lent its words to %+v", hits[0].Memory)
	}
	c.wantFirst("holidays", "Where did you spend the holidays?")
}

func TestADateInTheQueryFavoursThatTime(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append,
		`{"content":"We painted the hall","created_at":"2023-05-08T10:00:00Z"}`,
		`{"content":"We painted the shed","created_at":"2024-02-01T10:00:00Z"}`)
	c.wantFirst("what was painted in May 2023", "We painted the hall")
	c.wantFirst("what was painted", "We painted the shed")
}
