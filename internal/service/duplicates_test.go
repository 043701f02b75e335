package service_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func (c client) createAll(filing api.Filing, texts ...string) {
	c.Helper()
	for _, text := range texts {
		must(c, api.Create, api.CreateRequest{Content: text, Filing: filing})
	}
}

func (c client) wantClusters(request api.DuplicatesRequest, want string) {
	c.Helper()
	request.Limit = 10
	found, err := try(c, api.FindDuplicates, request)
	c.check(err)
	var got [][]int64
	for _, cluster := range found.Clusters {
		got = append(got, idsOf(cluster.Memories))
	}
	if fmt.Sprint(got) != want {
		c.Errorf("the clusters are %v, want %s", got, want)
	}
}

func TestTheJudgeTellsDuplicatesFromLookalikes(t *testing.T) {
	c, _ := learnedClient(t)
	c.createAll(api.Filing{}, "Backups go to cold storage every night", "Every night the backups go to cold storage",
		"The firewall allows port 2000", "The firewall allows port 2001")
	c.as("scout").createAll(api.Filing{}, "Backups go to cold storage every night")
	c.wantClusters(api.DuplicatesRequest{}, "[[1 2]]")
	c.wantClusters(api.DuplicatesRequest{Judge: new(false)}, "[[1 2] [3 4]]")
}

func TestDuplicatesWithoutVectorsAreThoseOfOneWording(t *testing.T) {
	c := newClient(t, host.Options{}).as("scout")
	c.createAll(api.Filing{}, "Tea is served cold", "Tea is served hot", "tea is served cold.")
	c.wantClusters(api.DuplicatesRequest{}, "[[1 3]]")
	c.as("other").wantClusters(api.DuplicatesRequest{}, "[]")
}

func TestAMergeIsWholeOrNothing(t *testing.T) {
	c := newClient(t, host.Options{AllowTTL: true})
	c.createAll(api.Filing{Lifetime: api.Lifetime{TTLSeconds: new(3600)}}, "one")
	c.createAll(api.Filing{}, "two")
	c.createAll(api.Filing{Project: "web"}, "of another project")
	c.createAll(api.Filing{Metadata: memory.StoredMetadata(`{"user_id":"a"}`)}, "of a user")
	c.as("scout").createAll(api.Filing{}, "private")
	merge := func(ids ...int64) (api.Change, error) {
		return try(c, api.Merge, api.MergeRequest{IDs: ids, Strategy: api.MergePrepend})
	}
	for _, stranger := range []int64{3, 4, 5} {
		if _, err := merge(1, 2, stranger); !errors.Is(err, api.ErrConflict) {
			t.Errorf("with #%d: %v", stranger, err)
		}
	}
	c.wantLive(5, 4, 3, 2, 1)
	if m := c.changed(merge(1, 2)).Memory; m.Content != "two\n\n---\n\none" || !m.ExpiresAt.IsZero() {
		t.Errorf("got %+v", m)
	}
	c.restore(2)
	c.wantLive(6, 5, 4, 3, 2)
}
