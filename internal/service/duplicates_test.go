package service_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

func (c client) createAll(request service.AbsorbRequest, texts ...string) {
	c.Helper()
	for _, text := range texts {
		_, err := c.svc.Create(c.Context(), c.caller, "default", service.CreateRequest{Content: text, AbsorbRequest: request})
		c.check(err)
	}
}

func (c client) wantClusters(request service.DuplicatesRequest, want string) {
	c.Helper()
	request.Limit = 10
	found, err := c.svc.Duplicates(c.Context(), c.caller, "default", request)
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
	c.createAll(service.AbsorbRequest{}, "Backups go to cold storage every night", "Every night the backups go to cold storage",
		"The firewall allows port 2000", "The firewall allows port 2001")
	c.as("scout").createAll(service.AbsorbRequest{}, "Backups go to cold storage every night")
	c.wantClusters(service.DuplicatesRequest{}, "[[1 2]]")
	c.wantClusters(service.DuplicatesRequest{Unjudged: true}, "[[1 2] [3 4]]")
}

func TestDuplicatesWithoutVectorsAreThoseOfOneWording(t *testing.T) {
	c := newClient(t, service.Options{}).as("scout")
	c.createAll(service.AbsorbRequest{}, "Tea is served cold", "Tea is served hot", "tea is served cold.")
	c.wantClusters(service.DuplicatesRequest{}, "[[1 3]]")
	c.as("other").wantClusters(service.DuplicatesRequest{}, "[]")
}

func TestAMergeIsWholeOrNothing(t *testing.T) {
	c := newClient(t, service.Options{AllowTTL: true})
	c.createAll(service.AbsorbRequest{Lifetime: service.Lifetime{TTLSeconds: new(int64(3600))}}, "one")
	c.createAll(service.AbsorbRequest{}, "two")
	c.createAll(service.AbsorbRequest{Project: "web"}, "of another project")
	c.createAll(service.AbsorbRequest{Metadata: memory.StoredMetadata(`{"user_id":"a"}`)}, "of a user")
	c.as("scout").createAll(service.AbsorbRequest{}, "private")
	merge := func(ids ...int64) (service.Changed, error) {
		return c.svc.Merge(t.Context(), c.caller, "default", service.MergeRequest{IDs: ids, Strategy: service.MergePrepend})
	}
	for _, stranger := range []int64{3, 4, 5} {
		if _, err := merge(1, 2, stranger); !errors.Is(err, service.ErrConflict) {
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
